//! Rows that are no frame of the game's: frames that a driver generates, and presents that are
//! shown again. Neither runs any game code.

use super::head::Head;
use super::row::Row;
use crate::trace::names;
use crate::trace::notation::{Notation, is_missing};

/// The columns that tell the game's frames from other rows.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    /// PresentMon's `FrameType`. With it, PresentMon writes a row for each time that a present
    /// reaches the screen, and calls a repeated one `Application` too.
    Kind {
        kind: usize,
        /// When the present was made, which is the same in all of its rows.
        clock: Option<usize>,
        /// The times run from one present to the next, so a generated one has a share of its frame.
        is_shared: bool,
    },
    /// FrameView's `Frame Gen Multiplier`: so many presents make one frame of the game.
    Multiplier(usize),
}

/// The presents since a process's last own frame.
#[derive(Default)]
pub(super) struct Pending {
    time: f64,
    rows: u32,
    /// The time and the clock of the row before.
    last_time: f64,
    last_clock: Vec<u8>,
    /// All rows so far that were no frame of their own.
    pub(super) generated: usize,
    pub(super) repeated: usize,
}

impl Marker {
    /// The marker for the times in the column `time`.
    pub(super) fn find(head: &Head, time: usize) -> Option<Self> {
        let name = names::fold(head.names.get(time)?);
        let is_shared = name.starts_with("msbetween") && name != "msbetweenappstart";
        let clock = head.find(&["timeinms", "timeinseconds", "timeinqpc", "timeindatetime"]);
        match (head.find(&["frametype"]), head.find(&["framegenmultiplier"])) {
            (Some(kind), _) if is_shared || head.find(&["swapchainaddress"]).is_some() => {
                Some(Self::Kind { kind, clock, is_shared })
            }
            (None, Some(at)) if is_shared => Some(Self::Multiplier(at)),
            _ => None,
        }
    }

    /// Whether the row says outright that it is generated.
    #[inline]
    pub(super) fn is_generated(self, row: &Row<'_>) -> bool {
        let Self::Kind { kind, .. } = self else { return false };
        let cell = row.cell(kind).unwrap_or_default();
        let own = ["Application", "NotSet", "Repeated", "Unknown"];
        let is = |kind: &&str| {
            cell.get(..kind.len()).is_some_and(|start| start.eq_ignore_ascii_case(kind.as_bytes()))
        };
        !(own.iter().any(is) || is_missing(cell))
    }

    /// The time of the game's frame that ends with this row, if one does.
    #[inline]
    pub(super) fn frame(self, row: &Row<'_>, time: f64, pending: &mut Pending) -> Option<f64> {
        let (share, is_generated) = match self {
            Self::Multiplier(at) => {
                let multiplier = row.cell(at).and_then(|cell| Notation::default().parse(cell));
                (
                    time,
                    multiplier.is_some_and(|it| it.is_finite() && f64::from(pending.rows + 1) < it),
                )
            }
            Self::Kind { clock, is_shared, .. } => {
                let is_generated = self.is_generated(row);
                let clock = clock.and_then(|at| row.cell(at));
                // Each row of one present has all of its time, or none.
                let repeats = time == pending.last_time
                    && clock.map_or(is_shared && pending.rows > 0, |it| it == pending.last_clock);
                let counts = !repeats && (is_shared || !is_generated);
                pending.last_time = if is_shared || !is_generated { time } else { 0.0 };
                clock.unwrap_or_default().clone_into(&mut pending.last_clock);
                (if counts { time } else { 0.0 }, is_generated)
            }
        };
        pending.time += share;
        if is_generated {
            pending.rows += 1;
            pending.generated += 1;
            return None;
        }
        pending.rows = 0;
        pending.repeated += usize::from(pending.time == 0.0);
        Some(std::mem::take(&mut pending.time)).filter(|time| *time != 0.0)
    }
}
