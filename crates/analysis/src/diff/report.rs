//! The value that every format of a diff renders. Its field names are those of the JSON.

use serde::Serialize;
use substep_compat::Value;
use substep_model::{Body, Track};

use crate::change::serialize_value;

/// How setups differ. Times are seconds and distances metres.
///
/// Its `Display` is the text of its [`Snapshot`](crate::Snapshot), so it can go straight into
/// `insta::assert_snapshot!`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Every setup behaves like the first, in every case.
    pub same: bool,
    /// What a game's developer would notice, a sentence each. The wording may change.
    pub verdict: Vec<String>,
    /// What was compared.
    pub setups: Vec<SetupSummary>,
    /// The scene's name.
    pub scene: Option<String>,
    /// One for each trace or display.
    pub cases: Vec<Case>,
    /// How the rules for bodies and the order of a frame differ. Only a scene shows the effect.
    pub other_differences: Vec<ParameterChange>,
    /// Limits of this comparison.
    pub notes: Vec<String>,
}

/// One of the setups in a report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SetupSummary {
    /// The setup's full name.
    pub name: String,
    /// What sentences call it.
    pub label: String,
    /// The built-in preset underneath.
    pub preset: Option<&'static str>,
    /// What that preset's stepping rests on.
    pub evidence: &'static str,
}

/// All the setups on one trace or display.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// The trace's name, or "144 Hz display".
    pub name: String,
    #[serde(skip)]
    pub(crate) occasion: String,
    /// Every setup behaves like the first.
    pub same: bool,
    /// The case in a sentence.
    pub verdict: String,
    /// One for each setup.
    pub runs: Vec<Outcome>,
    /// One for each setup after the first.
    pub comparisons: Vec<Comparison>,
    /// Events that an engine has no control for.
    pub notes: Vec<String>,
    /// The scene's motion, thinned out for drawing.
    #[serde(skip)]
    pub playback: Option<Playback>,
}

/// What one setup did in one case.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The frames that it ran.
    pub frames: usize,
    /// Those among them whose duration was NaN, infinite or negative.
    pub invalid_frames: usize,
    /// The duration of the others.
    pub real_time: f64,
    /// The part of that which the game asked to have simulated, after pauses and scales.
    pub wanted_time: f64,
    /// What was simulated, manual steps included.
    pub simulated_time: f64,
    /// All its steps, manual ones included.
    pub steps: u64,
    /// The most in one frame.
    pub most_steps: u32,
    /// The frames that ran no step.
    pub frames_without_step: usize,
    /// The frames that ran two or more.
    pub frames_with_several_steps: usize,
    /// The time owed at the end.
    pub backlog: f64,
    /// The most time that was ever owed.
    pub peak_backlog: f64,
    /// The time lost to limits and caps.
    pub dropped: f64,
    /// The effect of a force applied in every frame, where 1 is that force on every step. `None`
    /// where no step ran, or nothing is known of the engine's bodies.
    pub force_gain: Option<f64>,
    /// Each body's name and last position.
    pub end_positions: Vec<(String, [f64; 3])>,
    /// The run over time.
    #[serde(skip)]
    pub series: Series,
    #[serde(skip)]
    pub(crate) detail: Detail,
}

/// What sentences and snapshots need of a run besides.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    pub(crate) step: f64,
    pub(crate) frames_that_lose: usize,
    /// Real and simulated time of the frames that paid back what a cap had put off.
    pub(crate) racing: (f64, f64),
    pub(crate) lacking: Vec<String>,
    /// A hash of every frame's steps and their length.
    pub(crate) digest: u64,
    /// The first frames' steps, as pairs of a count and how many frames in a row had it.
    pub(crate) pattern: Vec<(u32, u32)>,
}

/// A run in at most 1,440 buckets of consecutive frames. Extremes are kept, so no spike is lost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Series {
    /// The frames in each bucket but the last.
    pub frames_per_bucket: usize,
    /// The real time at each bucket's end.
    pub real_time: Vec<f64>,
    /// The simulated time there.
    pub simulated_time: Vec<f64>,
    /// The fewest steps of a frame in the bucket.
    pub fewest_steps: Vec<u32>,
    /// The most.
    pub most_steps: Vec<u32>,
    /// The largest backlog.
    pub backlog: Vec<f64>,
}

/// One setup against the first, in one case.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Its index among the setups.
    pub setup: usize,
    /// `None` where every frame has the same steps, of the same length, and the same backlog to
    /// within a microsecond.
    pub first_difference: Option<FirstDifference>,
    /// The parameters that account for the difference in stepping, the weightiest first.
    pub causes: Vec<Cause>,
    /// One for each body that can move.
    pub bodies: Vec<BodyGap>,
    /// The parameters that account for the bodies' parting; looked for in the first case only.
    pub body_causes: Vec<Cause>,
}

impl Comparison {
    pub(crate) fn same(&self) -> bool {
        self.first_difference.is_none() && self.bodies.iter().all(|body| body.parts_at.is_none())
    }
}

/// The first frame in which two setups differ. Pairs hold the first setup's value, then the other's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FirstDifference {
    /// Counted from 0.
    pub frame: usize,
    /// The first setup's real time at the end of that frame.
    pub time: f64,
    /// `dt`, `steps`, `step_dt`, `backlog`, or `manual` for the time simulated by manual steps.
    pub field: &'static str,
    /// The two values of that field.
    pub values: [f64; 2],
}

/// A parameter in which a setup differs from the first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ParameterChange {
    /// The other setup's index.
    pub setup: usize,
    /// The parameter's name in preset files.
    pub parameter: &'static str,
    /// In the first setup.
    pub from: Side,
    /// In the other.
    pub to: Side,
}

/// A parameter in one setup.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// Its value at the start.
    #[serde(serialize_with = "serialize_value")]
    pub value: Value,
    /// The engine's own setting for it; `None` where it is built into the engine.
    pub setting: Option<String>,
    /// That setting's value.
    pub setting_value: Option<serde_json::Value>,
    /// The same in words: "maxSubSteps = 1", "no cap".
    pub text: String,
}

/// A parameter without which the first setup does not come to behave like the other.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The parameter.
    #[serde(flatten)]
    pub change: ParameterChange,
    /// The share of the difference, up to 1, that stays if all the others change and this does not.
    pub weight: f64,
}

/// How far one body strays between two setups.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BodyGap {
    /// The body.
    pub name: String,
    /// The distance between its two positions at the end.
    pub end_distance: f64,
    /// The largest such distance.
    pub max_distance: f64,
    /// The real time at which that first exceeds 1 mm.
    pub parts_at: Option<f64>,
    /// The first setup's frame at that time.
    pub parts_at_frame: Option<usize>,
}

/// A scene's motion at evenly spaced real times.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playback {
    /// The times.
    pub times: Vec<f64>,
    /// The bodies that are drawn; of a large scene, only some.
    pub bodies: Vec<Body>,
    /// For each setup, each body's drawn position and rotation. A fixed body has one entry.
    pub tracks: Vec<Vec<Track>>,
}
