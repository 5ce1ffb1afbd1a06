//! How many steps a frame may run, and what becomes of the rest.

/// No frame runs more steps than this, whatever its [`Cap`]. The time beyond it is dropped.
///
/// It keeps a tiny step and a huge frame from hanging a game, and is far above any real frame.
pub const MAX_STEPS_PER_FRAME: u32 = 1 << 20;

/// The most steps that one frame runs.
///
/// Without a cap, a device on which a step takes longer than it simulates gets more steps in each
/// frame, and comes to a halt. With one, the game runs slowly there instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Cap {
    /// Every step that is due runs.
    Unlimited,
    /// At most this many. At 0 no step runs, and the [`Overflow`] decides about the time.
    Steps(u32),
    /// `floor(max_delta / step)`; unlimited where there is no `max_delta`.
    Derived,
}

choice! {
    /// What becomes of the steps that the [`Cap`] held back.
    pub enum Overflow {
        /// They stay in the backlog, and run in later frames. No time is lost, but a slow device
        /// builds up a backlog, and the game races once it has frames to spare.
        Keep,
        /// They are lost, so the game is late for good but never races. The part of a step that is
        /// left over stays.
        Drop,
    }
}
