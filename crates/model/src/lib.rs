//! Traces, recordings and scenes: the plain values that substep reads and replays.
//!
//! `substep-import` makes them from files, and `substep-analysis` works on them.

mod recording;
mod scene;
mod script;
mod trace;

pub use recording::{Column, ContactKind, Recording, Track};
pub use scene::body::{Body, BodyKind, Impulse};
pub use scene::collider::{Collider, Shape};
pub use scene::geometry::{Geometry, Id, Mesh, Terrain};
pub use scene::joint::{Freedom, Joint, JointKind, Motor};
pub use scene::polygon::Polygon;
pub use scene::whole::{Omission, Scene};
pub use script::{Push, ScriptAction, ScriptFinding, StepLength};
pub use trace::{Action, Event, Trace};
