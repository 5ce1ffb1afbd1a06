const NO_ROTATION: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// Bodies to simulate. Units are metres, kilograms, seconds and radians; rotations are quaternions
/// as x, y, z, w. A value that is `None` takes the engine's default.
///
/// ```
/// use substep_model::{Body, Collider, Scene, Shape};
///
/// let mut ball = Body::new("ball", Collider::new(Shape::Ball(0.5)));
/// ball.position = [0.0, 10.0, 0.0];
/// assert_eq!(Scene::new("drop", vec![ball]).bodies.len(), 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// What reports call it: a built-in name, or a file's name without its folder.
    pub name: String,
    /// No two have the same name.
    pub bodies: Vec<Body>,
    /// What the scene's file holds and this value does not, a line each.
    pub left_out: Vec<String>,
}

impl Scene {
    /// The most bodies that a reader accepts.
    pub const MAX_BODIES: usize = 100_000;

    /// A scene from which nothing was left out.
    pub fn new(name: impl Into<String>, bodies: Vec<Body>) -> Self {
        Self { name: name.into(), bodies, left_out: Vec::new() }
    }
}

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
    /// Its shapes.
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
    /// Whether it may sleep.
    pub can_sleep: bool,
    /// The world axes along which it cannot move.
    pub lock_position: [bool; 3],
    /// The world axes about which it cannot turn.
    pub lock_rotation: [bool; 3],
    /// A world-space force that its script applies in every frame's ordinary update.
    pub force: [f64; 3],
    /// A world-space torque, applied likewise.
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
            can_sleep: true,
            lock_position: [false; 3],
            lock_rotation: [false; 3],
            force: [0.0; 3],
            torque: [0.0; 3],
            impulses: Vec::new(),
        }
    }
}

/// A shape on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Its form and size.
    pub shape: Shape,
    /// Its centre, in the body's frame.
    pub offset: [f64; 3],
    /// Its rotation, in the body's frame.
    pub rotation: [f64; 4],
    /// Its material's friction.
    pub friction: Option<f64>,
    /// Its material's restitution.
    pub restitution: Option<f64>,
    /// It reports overlaps, and nothing collides with it.
    pub trigger: bool,
}

impl Collider {
    /// A solid collider of the default material, centred on its body.
    pub fn new(shape: Shape) -> Self {
        let (friction, restitution) = (None, None);
        Self {
            shape,
            offset: [0.0; 3],
            rotation: NO_ROTATION,
            friction,
            restitution,
            trigger: false,
        }
    }
}

/// The form and size of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The radius.
    Ball(f64),
    /// Half of each edge.
    Box([f64; 3]),
    /// A capsule along the y axis.
    Capsule {
        /// Half the length of the straight part.
        half_height: f64,
        /// The radius.
        radius: f64,
    },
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
