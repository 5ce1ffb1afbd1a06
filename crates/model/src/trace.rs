//! Frame times, and what a game does between frames.

pub(crate) mod events;
pub(crate) mod numbers;

use substep_base::Value;

/// The frames of one run of a game, and what the game did between them.
///
/// ```
/// use substep_model::{Action, Event, Trace};
///
/// let mut trace = Trace::new("menu", vec![1.0 / 60.0; 120]);
/// trace.events.push(Event::new(60, Action::Set(vec![("paused".into(), true.into())])));
/// assert_eq!(trace.dt.len(), 120);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// What reports call it: a built-in name, or a file's name without its folder.
    pub name: String,
    /// Each frame's duration in seconds, before any limit or scale.
    pub dt: Vec<f64>,
    /// In the order of their frames.
    pub events: Vec<Event>,
}

impl Trace {
    /// The most frames that a reader accepts: over two days at 240 Hz.
    pub const MAX_FRAMES: usize = 50_000_000;

    /// A trace without events.
    pub fn new(name: impl Into<String>, dt: Vec<f64>) -> Self {
        Self { name: name.into(), dt, events: Vec::new() }
    }
}

/// Something that the game did just before a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Counted from 0.
    pub frame: usize,
    /// What it did.
    pub action: Action,
}

impl Event {
    /// `action`, just before `frame`.
    pub fn new(frame: usize, action: Action) -> Self {
        Self { frame, action }
    }
}

/// What a game can do to its stepping.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[non_exhaustive]
pub enum Action {
    /// Changes the engine's settings, or the controls `paused`, `time_scale` and `physics_scale`.
    Set(Vec<(String, Value)>),
    /// Calls the engine's manual step.
    Step {
        /// Seconds.
        delta: f64,
        /// In a recording, the number of steps that the call ran.
        ran: Option<u32>,
    },
    /// Clears the backlog.
    Reset,
}

impl Action {
    /// One of each variant, for the tests that walk them through another crate's `match`.
    #[doc(hidden)]
    pub fn samples() -> Vec<Self> {
        vec![
            Self::Set(vec![("time_scale".into(), 0.5.into())]),
            Self::Step { delta: 0.05, ran: None },
            Self::Reset,
        ]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use strum::EnumCount;

    use super::Action;

    #[test]
    fn every_action_has_a_sample() {
        let variants: HashSet<_> = Action::samples().iter().map(std::mem::discriminant).collect();
        assert_eq!(variants.len(), Action::COUNT);
    }
}
