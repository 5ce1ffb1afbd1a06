//! Rigid bodies, and what their scripts do to them.

use super::collider::{Collider, NO_ROTATION};

/// What moves a body.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum BodyKind {
    /// Forces and contacts.
    Dynamic,
    /// Nothing.
    Fixed,
    /// A script, which moves it by its velocity in every frame.
    Kinematic,
}

/// A rigid body, and what its script does to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its name in reports.
    pub name: String,
    /// What moves it.
    pub kind: BodyKind,
    /// Its shapes, in the order in which the engine adds them.
    pub colliders: Vec<Collider>,
    /// At the start.
    pub position: [f64; 3],
    /// At the start.
    pub rotation: [f64; 4],
    /// At the start.
    pub velocity: [f64; 3],
    /// At the start.
    pub angular_velocity: [f64; 3],
    /// Of all its colliders together.
    pub mass: f64,
    /// In the engine's own meaning.
    pub linear_damping: Option<f64>,
    /// In the engine's own meaning.
    pub angular_damping: Option<f64>,
    /// Whether gravity acts on it.
    pub gravity: bool,
    /// A factor on the world's gravity, where `gravity` is on.
    pub gravity_scale: f64,
    /// Whether it may sleep.
    pub can_sleep: bool,
    /// Whether it starts asleep.
    pub asleep: bool,
    /// Whether it is swept against other moving bodies, so that it cannot pass through them.
    pub ccd: bool,
    /// The world axes along which it cannot move.
    pub lock_position: [bool; 3],
    /// The world axes about which it cannot turn.
    pub lock_rotation: [bool; 3],
    /// A world-space force that its script applies in every frame's ordinary update.
    pub force: [f64; 3],
    /// A force that its script multiplies by the frame's time before it applies it likewise.
    pub force_per_second: [f64; 3],
    /// A world-space torque, applied like `force`.
    pub torque: [f64; 3],
    /// Impulses that its script applies.
    pub impulses: Vec<Impulse>,
}

impl Body {
    /// A dynamic body of 1 kg, at rest at the origin.
    pub fn new(name: impl Into<String>, collider: Collider) -> Self {
        Self {
            name: name.into(),
            kind: BodyKind::Dynamic,
            colliders: vec![collider],
            position: [0.0; 3],
            rotation: NO_ROTATION,
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            mass: 1.0,
            linear_damping: None,
            angular_damping: None,
            gravity: true,
            gravity_scale: 1.0,
            can_sleep: true,
            asleep: false,
            ccd: false,
            lock_position: [false; 3],
            lock_rotation: [false; 3],
            force: [0.0; 3],
            force_per_second: [0.0; 3],
            torque: [0.0; 3],
            impulses: Vec::new(),
        }
    }
}

/// An impulse that a script applies in one frame's ordinary update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// Counted from 0.
    pub frame: usize,
    /// In world space.
    pub impulse: [f64; 3],
}

impl Impulse {
    /// `impulse`, applied in `frame`.
    pub fn new(frame: usize, impulse: [f64; 3]) -> Self {
        Self { frame, impulse }
    }
}
