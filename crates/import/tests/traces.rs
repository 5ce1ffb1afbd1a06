//! JSON traces, recordings and trajectories.

use std::path::Path;

use serde_json::{Value as Json, json};
use substep_import::scene;
use substep_import::trace::read_recording;

#[test]
fn every_recording_reads_as_serde_json_reads_it() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data");
    let mut count = 0;
    for folder in ["recordings", "trajectories"] {
        for entry in walkdir::WalkDir::new(data.join(folder)).min_depth(2) {
            let path = entry.unwrap().into_path();
            let recording = read_recording(&path).unwrap();
            let file: Json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            let same = |ours: Json, theirs: &Json| {
                assert_eq!(floats(&ours), floats(theirs), "{}", path.display());
            };
            same(json!(recording.trace.dt), &file["dt"]);
            same(json!(recording.steps), &file["steps"]);
            same(json!(recording.step_dt), &file["step_dt"]);
            same(json!(recording.accumulator), &file["accumulator"]);
            same(json!(recording.frame_dt), &file["frame_dt"]);
            assert_eq!(recording.preset.as_deref(), file["preset"].as_str());
            assert_eq!(recording.settings.len(), file["settings"].as_object().unwrap().len());
            assert_eq!(recording.trace.events.len(), file["events"].as_array().unwrap().len());
            assert_eq!(recording.bodies.is_empty(), folder == "recordings");
            for track in &recording.bodies {
                same(json!(track.position), &file["bodies"][&track.name]["position"]);
                same(json!(track.velocity), &file["bodies"][&track.name]["velocity"]);
                same(json!(track.shown), &file["bodies"][&track.name]["shown"]);
                assert_eq!(recording.scene, Some(scene::read(&path).unwrap()));
            }
            count += 1;
        }
    }
    assert!(count > 150);
}

fn floats(json: &Json) -> Vec<f64> {
    match json {
        Json::Array(items) => items.iter().flat_map(floats).collect(),
        other => other.as_f64().into_iter().collect(),
    }
}
