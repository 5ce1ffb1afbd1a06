//! One setup on one trace, frame by frame.

use substep_compat::{Error, Frame, Origin, Profile};
use substep_model::{Action, Recording, Scene, Trace};

use crate::player::{Player, step_dt};
use crate::simulate::{lacking, simulate};
use crate::timeline::{Timeline, refuse_unknown_settings};
use crate::words;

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
pub fn replay(profile: &Profile, trace: Trace, scene: Option<&Scene>) -> Result<Replay, Error> {
    let mut frames = Columns::default();
    let Run { mut recording, notes, .. } = Run::new(profile, trace, scene, |it| frames.push(it))?;
    let Columns { steps, step_dt, accumulator, frame_dt, alpha, dropped, skipped, invalid } =
        frames;
    recording.steps = Some(steps);
    recording.step_dt = Some(step_dt);
    recording.accumulator = Some(accumulator);
    recording.frame_dt = Some(frame_dt);
    Ok(Replay { recording, alpha, dropped, skipped, invalid, notes })
}

#[derive(Default)]
struct Columns {
    steps: Vec<u32>,
    step_dt: Vec<f64>,
    accumulator: Vec<f64>,
    frame_dt: Vec<f64>,
    alpha: Vec<f64>,
    dropped: Vec<f64>,
    skipped: Vec<usize>,
    invalid: Vec<usize>,
}

impl Columns {
    fn push(&mut self, frame: &Frame) {
        let index = self.steps.len();
        self.steps.push(frame.steps);
        self.step_dt.push(step_dt(frame));
        self.accumulator.push(frame.backlog);
        self.frame_dt.push(frame.script_delta);
        self.alpha.push(frame.alpha);
        self.dropped.push(frame.dropped);
        self.skipped.extend(frame.skipped.then_some(index));
        self.invalid.extend(frame.invalid.then_some(index));
    }
}

/// A replay that keeps no result of its frames, and plays them again whenever they are wanted.
/// So a capture of any length costs only the memory of its frame times.
pub struct Run {
    /// As [`Replay::recording`], without the lists of steps and times.
    pub recording: Recording,
    /// As [`Replay::notes`].
    pub notes: Vec<String>,
    timeline: Timeline,
}

impl Run {
    /// Plays `trace` once, and gives each frame to `each`.
    pub fn new(
        profile: &Profile,
        mut trace: Trace,
        scene: Option<&Scene>,
        mut each: impl FnMut(&Frame),
    ) -> Result<Self, Error> {
        refuse_unknown_settings(&[profile], &trace)?;
        trace.events.sort_by_key(|event| event.frame);
        let timeline = Timeline::new(profile, &trace)?;
        let mut player = Player::new(&timeline, trace.dt.len())?;
        for dt in &trace.dt {
            each(&player.advance(*dt)?);
        }
        let mut manual = player.manual.iter();
        for event in &mut trace.events {
            if let Action::Step { ran, .. } = &mut event.action {
                *ran = manual.next().map(|frame| frame.steps);
            }
        }
        let engine = &profile.engine().name;
        let mut notes = words::notes::ignored_events(&timeline, engine);
        let mut recording = Recording::new(trace);
        if let Some(scene) = scene {
            recording.bodies = simulate(&timeline, &recording.trace.dt, scene)?;
            recording.scene = Some(scene.clone());
            notes.extend(words::notes::body_evidence(profile, engine));
            notes
                .extend(lacking(profile, scene).iter().map(|it| words::notes::lacking(it, engine)));
        }
        let changed = profile.settings().iter().filter(|setting| setting.origin != Origin::Default);
        recording.settings =
            changed.map(|setting| (setting.name.clone(), setting.value.clone())).collect();
        recording.preset = profile.base().map(str::to_owned);
        Ok(Self { recording, notes, timeline })
    }

    /// The frames again. As in a recording, `step` is 0 in a frame that ran none.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        const SOUND: &str = "the same frames played when the run was made";
        let dt = &self.recording.trace.dt;
        let mut player = Player::new(&self.timeline, dt.len()).expect(SOUND);
        dt.iter().map(move |dt| {
            let mut frame = player.advance(*dt).expect(SOUND);
            frame.step = step_dt(&frame);
            frame
        })
    }
}
