//! Holds a preset against a recording of a real engine.

use serde::Serialize;
use substep_compat::{Error, Origin, Profile};
use substep_model::{Action, Recording, Track};

use crate::replay;

/// How far a body may be from its recorded position, in metres, and velocity, in metres a second.
const POSITION_TOLERANCE: f64 = 0.002;
const VELOCITY_TOLERANCE: f64 = 0.001;
/// A further share of the value, since engines and rapier count in `f32`.
const RELATIVE_TOLERANCE: f64 = 1e-5;

/// The first place where a replay leaves a recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Counted from 0.
    pub frame: usize,
    /// The recording's key, such as `steps` or `ball.position.y`.
    pub field: String,
    /// What the engine did.
    pub recorded: f64,
    /// What the preset does.
    pub replayed: f64,
}

/// Replays `recording` under `profile` with the recording's settings on top. Stepping must be
/// equal bit for bit, and bodies within 2 mm and 0.001 m/s. `None` means that it all holds.
///
/// ```
/// use substep_compat::Profile;
/// use substep_model::{Recording, Trace};
///
/// let mut recording = Recording::new(Trace::new("slow", vec![0.04, 0.04]));
/// recording.steps = Some(vec![2, 2]);
/// assert_eq!(substep_analysis::verify(&Profile::builtin("unity")?, &recording)?, None);
/// # Ok::<(), substep_compat::Error>(())
/// ```
pub fn verify(profile: &Profile, recording: &Recording) -> Result<Option<Mismatch>, Error> {
    let name = &recording.trace.name;
    let Recording { steps, step_dt, accumulator, bodies, .. } = recording;
    if steps.is_none() && step_dt.is_none() && accumulator.is_none() && bodies.is_empty() {
        return Err(Error::new("this is a trace, not a recording: it has no `steps` to compare")
            .in_file(name)
            .with_help("add what the engine did, or replay it with `run --trace`"));
    }
    let mut profile = profile.clone();
    let settings: Vec<_> =
        recording.settings.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    profile
        .update(&settings, &Origin::File(name.clone()))
        .map_err(|error| error.prefixed("in `settings`").in_file(name))?;
    let scene = recording.scene.as_ref().filter(|_| !bodies.is_empty());
    let ours = replay(&profile, recording.trace.clone(), scene)?.recording;

    let counts =
        |steps: &Option<Vec<u32>>| Some(steps.as_ref()?.iter().map(|&n| n.into()).collect());
    let mut found: Vec<Mismatch> = manual_steps(recording, &ours).into_iter().collect();
    for (field, recorded, replayed) in [
        ("steps", &counts(steps), &counts(&ours.steps)),
        ("step_dt", step_dt, &ours.step_dt),
        ("accumulator", accumulator, &ours.accumulator),
    ] {
        let pairs = recorded.iter().flatten().copied().zip(replayed.iter().flatten().copied());
        found.extend(first_apart(field, pairs, |_| 0.0));
    }
    for recorded in bodies {
        let Some(replayed) = ours.bodies.iter().find(|track| track.name == recorded.name) else {
            return Err(Error::new(format!(
                "`bodies` has `{}`, and `scene` does not",
                recorded.name
            ))
            .in_file(name)
            .with_help("add the body to `scene`, or remove its track"));
        };
        found.extend(body(recorded, replayed));
    }
    Ok(found.into_iter().min_by_key(|mismatch| mismatch.frame))
}

fn first_apart(
    field: &str,
    pairs: impl Iterator<Item = (f64, f64)>,
    tolerance: impl Fn(f64) -> f64,
) -> Option<Mismatch> {
    let close =
        |(recorded, replayed): (f64, f64)| (recorded - replayed).abs() <= tolerance(recorded);
    let (frame, (recorded, replayed)) = pairs.enumerate().find(|(_, pair)| !close(*pair))?;
    Some(Mismatch { frame, field: field.to_owned(), recorded, replayed })
}

fn manual_steps(recorded: &Recording, replayed: &Recording) -> Option<Mismatch> {
    let mut events: Vec<_> = recorded.trace.events.iter().collect();
    events.sort_by_key(|event| event.frame);
    events.into_iter().zip(&replayed.trace.events).find_map(|(theirs, ours)| {
        match (&theirs.action, &ours.action) {
            (
                Action::Step { ran: Some(recorded), .. },
                Action::Step { ran: Some(replayed), .. },
            ) if recorded != replayed => {
                let (recorded, replayed) = ((*recorded).into(), (*replayed).into());
                Some(Mismatch { frame: theirs.frame, field: "ran".into(), recorded, replayed })
            }
            _ => None,
        }
    })
}

fn body(recorded: &Track, replayed: &Track) -> Vec<Mismatch> {
    let shown = replayed.shown.as_ref().unwrap_or(&replayed.position);
    let mut found = Vec::new();
    for (key, theirs, ours, tolerance) in [
        ("position", Some(&recorded.position), &replayed.position, POSITION_TOLERANCE),
        ("velocity", Some(&recorded.velocity), &replayed.velocity, VELOCITY_TOLERANCE),
        ("shown", recorded.shown.as_ref(), shown, POSITION_TOLERANCE),
    ] {
        for (axis, letter) in ['x', 'y', 'z'].into_iter().enumerate() {
            let pairs = theirs.into_iter().flatten().zip(ours).map(|(a, b)| (a[axis], b[axis]));
            let field = format!("{}.{key}.{letter}", recorded.name);
            found
                .extend(first_apart(&field, pairs, |at| tolerance + at.abs() * RELATIVE_TOLERANCE));
        }
    }
    found
}
