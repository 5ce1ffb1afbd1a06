//! What `verify` holds of a body's motion, on real engines' recordings that are bent on purpose.

use serde_json::{Value as Json, json};

use crate::support::{Folder, Ran, entries, read_json, repository};

fn recording(name: &str) -> Json {
    read_json(&repository().join(format!("tests/data/contacts/{name}.json")))
}

fn verify(recording: &Json, format: &str) -> Ran {
    let preset = recording["preset"].as_str().unwrap();
    Folder::with(&[("a.json", &recording.to_string())])
        .run(&format!("verify {preset} a.json --format {format}"))
}

fn fields(recording: &Json) -> Vec<String> {
    let found = verify(recording, "json").json()["recordings"][0]["mismatches"].take();
    crate::support::each(&found, "field").into_iter().map(String::from).collect()
}

/// `recording` with every x of one of its only body's lists changed.
fn bent(recording: &Json, list: &str, change: impl Fn(f64) -> f64) -> Json {
    let mut bent = recording.clone();
    let track = bent["bodies"].as_object_mut().unwrap().values_mut().next().unwrap();
    for entry in track[list].as_array_mut().unwrap() {
        entry[0] = json!(change(entry[0].as_f64().unwrap()));
    }
    bent
}

#[test]
fn a_slide_is_held_to_five_per_cent() {
    let slide = recording("cocos-bullet/slide-f20-locked");
    assert_eq!(fields(&bent(&slide, "position", |x| x * 1.02)), [""; 0]);
    let farther = bent(&slide, "position", |x| x * 1.1);
    assert_eq!(fields(&farther), ["box.distance_1s_m", "box.distance_end_m"]);
    assert!(verify(&farther, "text").exits(1).contains("after 1 s, `box` has gone"));
}

#[test]
fn a_chaotic_recording_is_held_to_its_steps_alone_and_says_so() {
    let mut chaotic = bent(&recording("cocos-bullet/slide-f20-locked"), "position", |x| x * 2.0);
    chaotic["chaotic"] = json!(true);
    let text = verify(&chaotic, "text").exits(0);
    assert!(text.contains("0 of 0") && text.contains("not held: a.json is chaotic"), "{text}");
    chaotic["steps"][3] = json!(2);
    assert_eq!(fields(&chaotic), ["steps"]);
}

#[test]
fn a_recording_too_short_for_its_measures_is_refused() {
    let body = json!({ "name": "a", "shape": { "ball": 0.5 } });
    let track = json!({ "position": [[0, 0, 0]], "velocity": [[0, 0, 0]] });
    let short = json!({
        "preset": "cocos", "kind": "slope", "dt": [0.01],
        "scene": { "body": [body] }, "bodies": { "a": track },
    });
    assert!(verify(&short, "text").refusal().contains("ends before the first measure"));
}

/// A ball without damping keeps its spin, so after `t` seconds it has turned by `2 t` radians.
fn spinning_ball(turned_per_second: f64, spin: f64) -> Json {
    let half_angles = (1..=60).map(|frame| turned_per_second * f64::from(frame) / 120.0);
    let rotation: Vec<_> = half_angles.map(|half| [0.0, half.sin(), 0.0, half.cos()]).collect();
    json!({
        "preset": "galacean",
        "dt": vec![1.0 / 60.0; 60],
        "scene": { "body": [{
            "name": "a", "shape": { "ball": 0.5 }, "gravity": false,
            "angular_velocity": [0, 2, 0], "angular_damping": 0,
        }] },
        "bodies": { "a": {
            "position": vec![[0; 3]; 60], "velocity": vec![[0; 3]; 60],
            "rotation": rotation, "angular_velocity": vec![[0.0, spin, 0.0]; 60],
        } },
    })
}

#[test]
fn rotation_and_spin_are_compared_in_every_frame() {
    assert_eq!(fields(&spinning_ball(2.0, 2.0)), [""; 0]);
    assert_eq!(fields(&spinning_ball(2.05, 2.0)), ["a.rotation"]);
    assert_eq!(fields(&spinning_ball(2.0, 2.05)), ["a.angular_velocity.y"]);
}

#[test]
fn the_delta_that_scripts_saw_is_compared() {
    let mut recorded = read_json(&entries("tests/data/recordings/galacean")[0]);
    recorded["frame_dt"][5] = json!(0.5);
    let found = verify(&recorded, "json").json()["recordings"][0]["mismatch"].take();
    assert_eq!((&found["frame"], &found["field"]), (&json!(5), &json!("frame_dt")));
}

#[test]
fn what_another_engine_played_is_judged_in_place_of_a_simulation() {
    let roll = recording("cocos-bullet/roll-default");
    let folder = Folder::with(&[
        ("a.json", &roll.to_string()),
        ("same/a.json", &roll.to_string()),
        ("far/a.json", &bent(&roll, "position", |x| x * 1.1).to_string()),
    ]);
    folder.run("verify cocos a.json --played same").exits(0);
    assert!(folder.run("verify cocos a.json --played far").exits(1).contains("has gone"));
    assert!(folder.run("verify cocos a.json --played none").refusal().contains("does not exist"));
}
