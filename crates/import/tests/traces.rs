//! JSON traces, recordings and trajectories.

use std::path::Path;

use serde_json::{Value as Json, json};
use substep_import::scene;
use substep_import::trace::{
    Options, read, read_recording, read_recording_without_columns, stream_columns,
};
use substep_model::{Action, Column, ContactKind, Event, Recording, Trace};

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

fn written(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[test]
fn a_contact_recording_has_its_kind_and_its_spin() {
    let file = written(
        r#"{"kind": "spin", "chaotic": true, "dt": [0.02],
            "scene": {"body": [{"name": "top", "shape": {"ball": 1}}]},
            "bodies": {"top": {"position": [[0, 1, 0]], "velocity": [[0, 0, 0]],
                               "rotation": [[0, 0.6, 0, 0.8]], "angular_velocity": [[0, 9, 0]]}}}"#,
    );
    let recording = read_recording(file.path()).unwrap();
    assert_eq!((recording.kind, recording.chaotic), (Some(ContactKind::Spin), true));
    assert_eq!(recording.bodies[0].rotation, [[0.0, 0.6, 0.0, 0.8]]);
    assert_eq!(recording.bodies[0].angular_velocity, [[0.0, 9.0, 0.0]]);
    let again = read_recording(written(&json!(recording).to_string()).path()).unwrap();
    assert_eq!((again.kind, again.chaotic), (Some(ContactKind::Spin), true));
    assert_eq!(again.bodies, recording.bodies);
}

#[test]
fn every_action_is_written_and_read_back() {
    let mut recording = Recording::new(Trace::new("", vec![0.02]));
    recording.trace.events = Action::samples().into_iter().map(|it| Event::new(0, it)).collect();
    let file = written(&json!(recording).to_string());
    assert_eq!(read_recording(file.path()).unwrap().trace.events, recording.trace.events);
    let capture = read(file.path(), &Options::default()).unwrap();
    assert_eq!(capture.trace.events, recording.trace.events);
}

#[test]
fn the_columns_of_a_recording_can_be_streamed() {
    let file = written(r#"{"steps": [1, 2], "dt": [0.02, 0.04], "accumulator": [0, "0.5"]}"#);
    let recording = read_recording_without_columns(file.path()).unwrap();
    assert_eq!((recording.trace.dt, recording.steps), (vec![0.02, 0.04], None));
    let mut numbers = Vec::new();
    stream_columns(file.path(), |column, number| numbers.push((column, number))).unwrap();
    let (steps, backlog) = (Column::Steps, Column::Accumulator);
    assert_eq!(numbers, [(steps, 1.0), (steps, 2.0), (backlog, 0.0), (backlog, 0.5)]);
}

#[test]
fn a_damaged_recording_names_the_place() {
    let scene = r#""dt": [0.02], "scene": {"body": [{"name": "ball", "shape": {"ball": 1}}]}"#;
    let track = r#"{"position": [[0, 0, 0]], "velocity": [[0, 0, 0]]}"#;
    let files = [
        "16\n17\n".into(),
        "[16, 17]".into(),
        r#"{"steps": [1]}"#.into(),
        "{\"dt\": [0.02],\n\"steps\": [1.5]}".into(),
        r#"{"dt": [0.02], "steps": [1, 1]}"#.into(),
        "{\"dt\": [0.02],\n\"events\": [{\"frame\": 0, \"stepp\": 1}]}".into(),
        r#"{"dt": [0.02], "events": [{"frame": 1, "reset": true}]}"#.into(),
        r#"{"dt": [0.02], "settings": {"a": 1, "a": 2}}"#.into(),
        format!("{{{scene},\n\"bodies\": {{\"ball\": {}}}}}", track.replacen("0, ", "", 1)),
        format!(r#"{{{scene}, "bodies": {{"bal": {track}}}}}"#),
        format!("{{\n{}}}", scene.replace("shape", "shap")),
    ];
    let refusal = |text: String| {
        let file = written(&text);
        let error = read_recording(file.path()).unwrap_err();
        assert_eq!(read_recording_without_columns(file.path()).unwrap_err(), error);
        error.to_string().replace(file.path().to_str().unwrap(), "run.json")
    };
    insta::assert_snapshot!(files.map(refusal).join("\n\n"), @r#"
    this is not a recording
     --> run.json
      = help: a recording is a JSON object such as `{"dt": [0.02], "steps": [1]}`

    this is not a recording
     --> run.json
      = help: a recording is a JSON object such as `{"dt": [0.02], "steps": [1]}`

    the recording has no frames in `dt`
     --> run.json
      = help: a recording is a JSON object such as `{"dt": [0.02], "steps": [1]}`

    `steps[0]` must be a whole number from 0, found 1.5
     --> run.json:2
      = help: write a whole number from 0 there

    `steps` has length 2, but `dt` has length 1
     --> run.json
      = help: every list needs one entry a frame; record it again, or cut all alike

    in `events[0]`: unknown key `stepp`
     --> run.json:2
      = help: did you mean `step`?

    in `events[0]`: an event is at frame 1, but the last frame is 0
     --> run.json
      = help: frames count from 0; move the event, or add frames to `dt`

    in `settings`: `a` is given twice
     --> run.json:1
      = help: keep one of them

    `bodies.ball.position[0]` must be 3 numbers, found 2
     --> run.json:2
      = help: write 3 numbers there

    in `bodies`: unknown body `bal`
     --> run.json
      = help: did you mean `ball`?

    in `scene.body[0]`: unknown key `shap`
     --> run.json:2
      = help: did you mean `shape`?
    "#);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 16,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_finite_number_is_read_back_bit_for_bit(bits: [u64; 32]) {
        let mut numbers = vec![-0.0, 3.0, 1e300, f64::MIN_POSITIVE];
        numbers.extend(bits.map(f64::from_bits).into_iter().filter(|number| number.is_finite()));
        let mut recording = Recording::new(Trace::new("", numbers.clone()));
        recording.accumulator = Some(numbers.clone());
        let setting = |(index, number): (usize, &f64)| (index.to_string(), (*number).into());
        recording.settings = numbers.iter().enumerate().map(setting).collect();
        let read = read_recording(written(&serde_json::to_string(&recording).unwrap()).path());
        let read = read.unwrap();
        let settings = read.settings.iter().map(|(_, value)| value.as_number().unwrap()).collect();
        let as_bits = |list: Vec<f64>| list.into_iter().map(f64::to_bits).collect::<Vec<_>>();
        for list in [read.trace.dt, read.accumulator.unwrap(), settings] {
            assert_eq!(as_bits(list), as_bits(numbers.clone()));
        }
    }
}
