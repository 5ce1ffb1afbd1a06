//! What an engine did with a trace.

pub(crate) mod file;

use substep_base::Value;

use crate::{Scene, Trace};

/// What an engine did with a trace. Each list that is there has one entry a frame.
///
/// With serde it reads and writes the JSON of recordings and traces.
///
/// ```
/// use substep_model::{Recording, Trace};
///
/// let mut recording = Recording::new(Trace::new("two frames", vec![0.01, 0.01]));
/// recording.steps = Some(vec![0, 1]);
/// assert!(recording.bodies.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// The frames and the events.
    pub trace: Trace,
    /// The built-in preset that should reproduce it.
    pub preset: Option<String>,
    /// The settings at the start that differ from the engine's defaults.
    pub settings: Vec<(String, Value)>,
    /// The steps of each frame's automatic update.
    pub steps: Option<Vec<u32>>,
    /// Their length in seconds; 0 where there were none.
    pub step_dt: Option<Vec<f64>>,
    /// The backlog after each frame, in seconds.
    pub accumulator: Option<Vec<f64>>,
    /// The delta that scripts saw; 0 where they did not run.
    pub frame_dt: Option<Vec<f64>>,
    /// The scene, where the recording is a trajectory.
    pub scene: Option<Scene>,
    /// Where its bodies were.
    pub bodies: Vec<Track>,
    /// What a trajectory shows. It chooses the measures to judge by.
    pub kind: Option<ContactKind>,
    /// The engine's own result changes much with a tiny change at the start, so no port can match it.
    pub chaotic: bool,
}

impl Recording {
    /// A recording of `trace` with nothing measured yet.
    pub fn new(trace: Trace) -> Self {
        Self { trace, ..Self::default() }
    }
}

/// What the bodies of a trajectory do.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ContactKind {
    /// A body is dropped, and bounces.
    Bounce,
    /// A body slides until friction stops it.
    Slide,
    /// A round body rolls.
    Roll,
    /// A body starts at rest on a slope.
    Slope,
    /// A moving platform carries a body.
    Carry,
    /// A body spins on the spot.
    Spin,
    /// A character walks and jumps.
    Walk,
    /// One ball hits another.
    Hit,
    /// Boxes lie at rest.
    Rest,
    /// Bodies are judged by where they pass.
    Path,
    /// Bodies touch nothing.
    Flight,
}

/// One of a recording's lists with a number for each frame.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Steps,
    StepDt,
    Accumulator,
    FrameDt,
}

/// One body at the end of each frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The body's name.
    pub name: String,
    /// Metres.
    pub position: Vec<[f64; 3]>,
    /// Metres a second.
    pub velocity: Vec<[f64; 3]>,
    /// Quaternions, as x, y, z, w; empty where they were not recorded.
    pub rotation: Vec<[f64; 4]>,
    /// Radians a second, about the world's axes; empty where they were not recorded.
    pub angular_velocity: Vec<[f64; 3]>,
    /// The position that was drawn, where the engine draws another than the body's.
    pub shown: Option<Vec<[f64; 3]>>,
}

impl Track {
    /// A track with no frame yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
