//! What users stored with a release opens in every later one. Never edit these files.

use serde_json::json;
use substep_compat::{Profile, Stepper};

use crate::support::{Folder, read_json, repository};

const FORMAT_1: &str = "tests/data/format-1";

fn stored() -> Folder {
    let folder = Folder::new();
    folder.copy(FORMAT_1);
    folder
}

#[test]
fn a_preset_of_format_1_opens_whole() {
    let shown = stored().run(&format!("show {FORMAT_1}/preset.toml --format json")).json();
    let settings =
        json!({ "rate": 50, "catch.up": 2, "mode": "fine", "speed": 1, "gravity": [0, -5, 0] });
    assert_eq!(shown["settings"], settings);
    let [parameters, frame, bodies] = ["parameters", "frame", "bodies"].map(|table| &shown[table]);
    assert_eq!(
        [&parameters["step"], &parameters["clock"], &frame["interpolation"]],
        ["50 Hz", "nanoseconds", "blend"]
    );
    assert_eq!((&parameters["cap"], &bodies["gravity"]), (&json!(2), &json!([0, -5, 0])));
}

#[test]
fn a_snapshot_of_format_1_still_holds() {
    let line =
        format!("diff {FORMAT_1}/preset.toml cocos --scene fall --snapshot {FORMAT_1}/report.snap");
    stored().run(&line).exits(0);
}

/// Each was saved after 300 frames of [`frame`].
#[test]
fn steppers_of_format_1_go_on_as_if_never_saved() {
    let frame = |number: u32| 0.0164 + f64::from(number % 7) * 0.0001;
    let saved = read_json(&repository().join(FORMAT_1).join("steppers.json"));
    for preset in ["cocos", "godot", "phaser-arcade", "steady"] {
        let mut restored: Stepper = serde_json::from_value(saved[preset].clone()).unwrap();
        let mut unsaved = Profile::builtin(preset).unwrap().stepper();
        (0..300).for_each(|number| _ = unsaved.advance(frame(number)));
        for dt in (300..900).map(frame) {
            assert_eq!(restored.advance(dt), unsaved.advance(dt), "{preset}");
        }
    }
}
