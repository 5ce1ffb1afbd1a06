//! Frames that a driver generates between the game's own. They run no game code.

use super::head::Head;
use super::split::Row;
use crate::trace::notation::is_missing;
use crate::trace::{names, number};

/// The column that tells generated frames from the game's.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    /// PresentMon's `FrameType`, beside a time that only the game's own frames have.
    Kind(usize),
    /// The same, beside the time from one present to the next, of which each row has a share.
    KindOfPresent(usize),
    /// FrameView's `Frame Gen Multiplier`: so many presents make one frame of the game.
    Multiplier(usize),
}

/// The presents since a process's last own frame.
#[derive(Default)]
pub(super) struct Pending {
    time: f64,
    rows: u32,
    /// The last row's time.
    last: f64,
    /// All rows so far that were no frame of their own.
    pub(super) generated: usize,
}

impl Marker {
    /// The marker for the times in the column `time`.
    pub(super) fn find(head: &Head, time: usize) -> Option<Self> {
        let name = names::fold(head.names.get(time)?);
        let is_shared = name.starts_with("msbetween") && name != "msbetweenappstart";
        match (head.find(&["frametype"]), head.find(&["framegenmultiplier"])) {
            (Some(at), _) if is_shared => Some(Self::KindOfPresent(at)),
            (Some(at), _) if head.find(&["swapchainaddress"]).is_some() => Some(Self::Kind(at)),
            (None, Some(at)) if is_shared => Some(Self::Multiplier(at)),
            _ => None,
        }
    }

    pub(super) fn column(self) -> usize {
        let (Self::Kind(at) | Self::KindOfPresent(at) | Self::Multiplier(at)) = self;
        at
    }

    /// Whether the row says outright that it is generated.
    #[inline]
    pub(super) fn is_generated(self, row: &Row<'_>) -> bool {
        let cell = row.cell(self.column()).unwrap_or_default();
        let own = ["Application", "NotSet", "Repeated", "Unknown"];
        let is = |kind: &&str| {
            cell.get(..kind.len()).is_some_and(|start| start.eq_ignore_ascii_case(kind.as_bytes()))
        };
        !(matches!(self, Self::Multiplier(_))
            || cell == b"Application"
            || own.iter().any(is)
            || is_missing(cell))
    }

    /// The time of the game's frame that ends with this row, if one does.
    #[inline]
    pub(super) fn frame(self, row: &Row<'_>, time: f64, pending: &mut Pending) -> Option<f64> {
        let ends_frame = match self {
            Self::Multiplier(at) => {
                let multiplier = row.cell(at).and_then(number::parse).filter(|m| m.is_finite());
                f64::from(pending.rows + 1) >= multiplier.unwrap_or(1.0)
            }
            _ => !self.is_generated(row),
        };
        // A present that is shown twice has two rows, each with all of its time.
        let repeats = time == std::mem::replace(&mut pending.last, time);
        let share = match self {
            Self::Kind(_) if !ends_frame => 0.0,
            Self::KindOfPresent(_) if repeats && pending.rows > 0 => 0.0,
            _ => time,
        };
        (pending.time, pending.rows) = (pending.time + share, pending.rows + 1);
        if !ends_frame {
            pending.generated += 1;
            return None;
        }
        pending.rows = 0;
        Some(std::mem::take(&mut pending.time))
    }
}
