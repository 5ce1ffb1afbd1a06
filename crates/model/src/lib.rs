//! Traces, recordings and scenes: the plain values that substep reads and replays.
//!
//! `substep-import` makes them from files, and `substep-analysis` works on them.

mod recording;
mod scene;
mod trace;

pub use recording::{Recording, Track};
pub use scene::{Body, BodyKind, Collider, Impulse, Scene, Shape};
pub use trace::{Action, Event, Trace};
