//! One setup on one trace, frame by frame.

use substep_compat::{Error, Frame, Origin, Profile};
use substep_model::{Action, Recording, Scene, Trace};

use crate::player::{Player, step_dt};
use crate::simulate::{lacking_notes, simulate};
use crate::timeline::{Timeline, refuse_unknown_settings};

/// What a profile did with a trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The run in the form of an engine's recording; with a scene, a trajectory.
    pub recording: Recording,
    /// Each frame's interpolation alpha.
    pub alpha: Vec<f64>,
    /// The seconds that each frame lost.
    pub dropped: Vec<f64>,
    /// The frames whose physics update was skipped.
    pub skipped: Vec<usize>,
    /// The frames whose duration was NaN, infinite or negative.
    pub invalid: Vec<usize>,
    /// What the trace or the scene asks for and the engine cannot do.
    pub notes: Vec<String>,
}

/// Runs `profile` on `trace`, and simulates `scene` where there is one.
///
/// ```
/// use substep_analysis::{builtin_trace, replay};
/// use substep_compat::Profile;
///
/// let run = replay(&Profile::builtin("galacean")?, builtin_trace("alternating").unwrap(), None)?;
/// assert_eq!(run.recording.steps.unwrap()[..4], [0, 2, 0, 2]);
/// # Ok::<(), substep_compat::Error>(())
/// ```
pub fn replay(profile: &Profile, mut trace: Trace, scene: Option<&Scene>) -> Result<Replay, Error> {
    refuse_unknown_settings(&[profile], &trace)?;
    trace.events.sort_by_key(|event| event.frame);
    let timeline = Timeline::new(profile, &trace)?;
    let mut replay = Replay {
        recording: Recording::default(),
        alpha: Vec::new(),
        dropped: Vec::new(),
        skipped: Vec::new(),
        invalid: Vec::new(),
        notes: timeline.notes(&profile.engine().name).collect(),
    };
    let mut player = Player::new(&timeline, trace.dt.len())?;
    for (index, dt) in trace.dt.iter().enumerate() {
        replay.push(index, &player.advance(*dt)?);
    }
    let mut manual = player.manual.iter();
    for event in &mut trace.events {
        if let Action::Step { ran, .. } = &mut event.action {
            *ran = manual.next().map(|frame| frame.steps);
        }
    }
    let recording = &mut replay.recording;
    if let Some(scene) = scene {
        recording.bodies = simulate(&timeline, &trace.dt, scene)?;
        recording.scene = Some(scene.clone());
        replay.notes.extend(body_note(profile, &profile.engine().name));
        replay.notes.extend(lacking_notes(profile, &profile.engine().name, scene));
    }
    let changed = profile.settings().iter().filter(|setting| setting.origin != Origin::Default);
    recording.settings =
        changed.map(|setting| (setting.name.clone(), setting.value.clone())).collect();
    recording.preset = profile.base().map(str::to_owned);
    recording.trace = trace;
    Ok(replay)
}

impl Replay {
    fn push(&mut self, index: usize, frame: &Frame) {
        self.recording.steps.get_or_insert_default().push(frame.steps);
        self.recording.step_dt.get_or_insert_default().push(step_dt(frame));
        self.recording.accumulator.get_or_insert_default().push(frame.backlog);
        self.recording.frame_dt.get_or_insert_default().push(frame.script_delta);
        self.alpha.push(frame.alpha);
        self.dropped.push(frame.dropped);
        self.skipped.extend(frame.skipped.then_some(index));
        self.invalid.extend(frame.invalid.then_some(index));
    }
}

/// What a user must know before trusting a scene under `profile`.
pub(crate) fn body_note(profile: &Profile, label: &str) -> Option<String> {
    if profile.rules().bodies.is_none() {
        Some(format!(
            "The preset of {label} gives stepping only, so the scene uses rapier's own rules for bodies."
        ))
    } else {
        (profile.engine().body_evidence == substep_compat::Evidence::Documented).then(|| {
            format!("The rules for bodies in {label} rest on its docs, not on a recording.")
        })
    }
}
