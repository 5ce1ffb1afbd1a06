//! A replay in the format of an engine's recording.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, json};
use substep_analysis::{Replay, value_json};
use substep_compat::Value;
use substep_import::scene;
use substep_model::{Action, Event, Track};

#[derive(Serialize)]
struct RecordingFile<'a> {
    preset: &'a Option<String>,
    settings: Map<String, serde_json::Value>,
    events: Vec<serde_json::Value>,
    dt: &'a [f64],
    steps: &'a [u32],
    step_dt: &'a [f64],
    accumulator: &'a [f64],
    frame_dt: &'a [f64],
    alpha: &'a [f64],
    dropped: &'a [f64],
    skipped: &'a [usize],
    invalid: &'a [usize],
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "by_name")]
    bodies: &'a [Track],
}

#[derive(Serialize)]
struct TrackFile<'a> {
    position: &'a [[f64; 3]],
    velocity: &'a [[f64; 3]],
    rotation: &'a [[f64; 4]],
    angular_velocity: &'a [[f64; 3]],
    #[serde(skip_serializing_if = "Option::is_none")]
    shown: &'a Option<Vec<[f64; 3]>>,
}

pub(super) fn write(out: &mut dyn Write, run: &Replay) -> io::Result<()> {
    let recording = &run.recording;
    let file = RecordingFile {
        preset: &recording.preset,
        settings: object(&recording.settings),
        events: recording.trace.events.iter().map(event).collect(),
        dt: &recording.trace.dt,
        steps: recording.steps.as_deref().unwrap_or_default(),
        step_dt: recording.step_dt.as_deref().unwrap_or_default(),
        accumulator: recording.accumulator.as_deref().unwrap_or_default(),
        frame_dt: recording.frame_dt.as_deref().unwrap_or_default(),
        alpha: &run.alpha,
        dropped: &run.dropped,
        skipped: &run.skipped,
        invalid: &run.invalid,
        notes: &run.notes,
        scene: recording.scene.as_ref().map(scene::to_json),
        bodies: &recording.bodies,
    };
    serde_json::to_writer(&mut *out, &file)?;
    writeln!(out)
}

fn by_name<S: Serializer>(tracks: &[Track], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(tracks.iter().map(|track| {
        let Track { name, position, velocity, rotation, angular_velocity, shown, .. } = track;
        (name, TrackFile { position, velocity, rotation, angular_velocity, shown })
    }))
}

fn object(settings: &[(String, Value)]) -> Map<String, serde_json::Value> {
    settings.iter().map(|(name, value)| (name.clone(), value_json(value))).collect()
}

fn event(event: &Event) -> serde_json::Value {
    let frame = event.frame;
    match &event.action {
        Action::Set(settings) => json!({ "frame": frame, "set": object(settings) }),
        Action::Step { delta, ran: Some(ran) } => {
            json!({ "frame": frame, "step": delta, "ran": ran })
        }
        Action::Step { delta, .. } => json!({ "frame": frame, "step": delta }),
        _ => json!({ "frame": frame, "reset": true }),
    }
}
