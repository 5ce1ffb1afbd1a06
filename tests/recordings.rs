//! The presets against what real engines did.

use serde_json::json;

use crate::support::{Folder, entries, quoted, read_json, repository, setup, substep};

/// It compares the numbers itself, so that a fault in `verify` cannot hide one in a preset.
#[test]
fn run_reproduces_every_recording_bit_for_bit() {
    for file in entries("tests/data/recordings").iter().flat_map(entries) {
        let recorded = read_json(&file);
        let setup = setup(recorded["preset"].as_str().unwrap(), &recorded["settings"]);
        let ours = substep(&format!("run {setup} --trace {} --format json", quoted(&file))).json();
        for key in ["steps", "step_dt", "accumulator"] {
            let numbers =
                |list: &Vec<_>| list.iter().map(serde_json::Value::as_f64).collect::<Vec<_>>();
            let theirs = recorded[key].as_array().map(numbers);
            assert!(
                theirs.is_none() || theirs == ours[key].as_array().map(numbers),
                "{key} of {file:?}"
            );
        }
    }
}

#[test]
fn verify_holds_every_recording_and_trajectory() {
    for folder in
        ["recordings", "trajectories"].iter().flat_map(|it| entries(format!("tests/data/{it}")))
    {
        let first = read_json(&entries(&folder)[0]);
        substep(&format!("verify {} {}", first["preset"], quoted(&folder))).exits(0);
    }
}

#[test]
fn every_preset_that_claims_recordings_has_them() {
    for preset in substep("presets --format json").json()["presets"].as_array().unwrap() {
        let folder =
            repository().join("tests/data/recordings").join(preset["name"].as_str().unwrap());
        assert!(preset["evidence"] != "recorded" || folder.is_dir(), "{preset}");
    }
}

#[test]
fn verify_names_the_first_frame_that_is_a_bit_or_3_mm_off() {
    let original = read_json(&entries("tests/data/trajectories/galacean-physx")[0]);
    let body = original["bodies"].as_object().unwrap().keys().next().unwrap();
    let one_bit: fn(f64) -> f64 = f64::next_up;
    for (pointer, change, field) in [
        ("/step_dt/7".to_owned(), one_bit, "step_dt".to_owned()),
        (format!("/bodies/{body}/position/7/0"), |x| x + 0.003, format!("{body}.position.x")),
    ] {
        let mut changed = original.clone();
        let value = changed.pointer_mut(&pointer).unwrap();
        *value = json!(change(value.as_f64().unwrap()));
        let ran = Folder::with(&[("a.json", &changed.to_string())])
            .run("verify galacean a.json --format json");
        assert_eq!(ran.status, 1);
        let mismatch = &ran.json()["recordings"][0]["mismatch"];
        assert_eq!((&mismatch["frame"], &mismatch["field"]), (&json!(7), &json!(field)));
    }
}

#[test]
fn a_run_is_a_recording_that_verify_reads() {
    let folder = Folder::new();
    let line =
        "run playcanvas,rigidbody.maxSubSteps=2 --trace slow-motion --scene jump --format json";
    folder.write("run.json", folder.run(line).exits(0));
    folder.run("verify playcanvas run.json").exits(0);
    folder.run("verify playcanvas,app.timeScale=0.5 run.json").exits(1);
}

#[test]
fn a_negative_frame_is_flagged_with_a_warning() {
    let folder = Folder::with(&[("t.json", r#"{"dt": [0.02, -1, 0.02]}"#)]);
    let ran = folder.run("run unity --trace t.json --format json");
    assert!(ran.stderr.contains("warning: 1 frame with a negative"));
    let run = ran.json();
    assert_eq!((&run["steps"], &run["invalid"]), (&json!([1, 0, 1]), &json!([1])));
}
