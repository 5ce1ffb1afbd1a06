//! The ways in which time becomes a number of steps.

pub(crate) mod accumulate;
pub(crate) mod even;
pub(crate) mod per_frame;
mod period;
pub(crate) mod rhythm;

pub use accumulate::Arithmetic;

choice! {
    /// How a frame's time becomes a number of steps.
    pub enum Count {
        /// Time adds up in the backlog, and each fixed step takes its cost from there.
        Accumulate,
        /// One fixed step a frame, however long the frame is. The backlog is left alone.
        Once,
        /// One step as long as the frame. The backlog is left alone.
        Variable,
        /// As `Variable`, and the backlog is cleared.
        VariableClearing,
        /// As `Variable`, and the backlog is set to minus one step's cost. Milliseconds become
        /// seconds by `* 0.001` here, which can differ from `/ 1000` in the last bit.
        VariableCharged,
        /// The frame is cut into the fewest equal slices that are no longer than the step. Over
        /// the cap the slices grow. Nothing is carried over.
        Slices,
        /// An accumulator that keeps to the step counts of the last 12 frames while that is wrong
        /// by no more than the tolerance, and bends the scripts' delta to match.
        Rhythm,
        /// An accumulator fed with the display's estimated period instead of each noisy frame.
        /// It slips only when that has strayed from real time by the tolerance.
        Even,
    }
}

impl Count {
    /// Whether fixed steps are paid from a backlog that carries over between frames.
    pub fn has_backlog(self) -> bool {
        matches!(self, Self::Accumulate | Self::Rhythm | Self::Even)
    }
}

/// What a count made of one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counted {
    pub(crate) steps: u32,
    /// Seconds.
    pub(crate) length: f64,
    /// Ticks.
    pub(crate) backlog: f64,
    /// Ticks.
    pub(crate) dropped: f64,
    pub(crate) capped: bool,
}
