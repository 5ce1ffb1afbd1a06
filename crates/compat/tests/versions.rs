//! A preset's rule and settings in the versions of its engine.

use substep_compat::{Damping, Profile, Value};

const POCKET: &str = r#"
schema = 1

[settings.cap]
type = "integer"
default = 8
script = "cap = {};"
before."2.0" = { default = 4, script = "maxSteps = {};" }
before."1.10".available = false

[settings.rest]
type = "number"
default = 0.5

[parameters]
step = "1/60"
cap = { setting = "cap" }

[bodies]
sleep_speed = { setting = "rest" }

[[when]]
since = "1.5"
before = "2.0.1"
bodies.sleep_speed = { setting = "rest", as = "energy" }
"#;

fn pocket(version: &str) -> Profile {
    Profile::from_toml("pocket", POCKET).unwrap().set("version", version).unwrap()
}

#[test]
fn a_rule_holds_from_its_first_version_up_to_its_bound() {
    let speed = |version| pocket(version).rules().bodies.unwrap().sleep_speed;
    assert_eq!(["1.4.9", "1.5", "1.12", "2.0.0", "2.0.1"].map(speed), [0.5, 1.0, 1.0, 1.0, 0.5]);
    // Half a version stands for the newest of its line.
    assert_eq!(speed("2.0"), 0.5);
    let (_, energy) = pocket("1.5")
        .setting_for("sleep_speed", &2.into())
        .map(|(s, v)| (s.name.clone(), v))
        .unwrap();
    assert_eq!(energy, Value::Number(2.0));
}

#[test]
fn a_setting_has_the_default_and_the_script_of_its_version() {
    for (version, cap, script) in [("2.1", 8, "cap = {};"), ("1.10", 4, "maxSteps = {};")] {
        let profile = pocket(version);
        assert_eq!(profile.config().cap_steps(), Some(cap));
        assert_eq!(profile.setting("cap").unwrap().script.as_deref(), Some(script));
    }
}

#[test]
fn a_setting_that_a_version_lacks_does_nothing_there_and_keeps_its_value() {
    let old = pocket("1.9").set("cap", 2).unwrap();
    assert_eq!(old.config().cap_steps(), Some(4));
    assert!(old.setting_behind("cap").is_none() && old.settings_affecting("cap").is_empty());
    assert_eq!(old.set("version", "2.0").unwrap().config().cap_steps(), Some(2));
}

#[test]
fn a_version_as_a_number_is_refused_since_it_loses_zeros() {
    let error = Profile::from_toml("a", &format!("{POCKET}[set]\nversion = 1.10")).unwrap_err();
    assert!(error.message().starts_with("a version must be text"), "{error}");
}

#[test]
fn a_users_own_setting_called_version_stays_a_setting() {
    let text =
        format!("{POCKET}[settings.version]\ntype = \"integer\"\ndefault = 1\n[set]\nversion = 2");
    let profile = Profile::from_toml("a", &text).unwrap();
    assert_eq!(profile.setting("version").unwrap().value, Value::Number(2.0));
    assert_eq!(profile.version(), None);
}

#[test]
fn bevy_clamped_before_it_scaled_until_0_20() {
    for (version, expected) in [("0.19", 32), ("0.20", 16)] {
        let bevy = Profile::builtin("bevy").unwrap().set("version", version).unwrap();
        assert_eq!(bevy.set("relative_speed", 2).unwrap().stepper().advance(1.0).steps, expected);
    }
}

fn builtin(preset: &str, settings: &[(&str, &str)]) -> Profile {
    let profile = Profile::builtin(preset).unwrap();
    settings.iter().fold(profile, |profile, (name, value)| profile.set(name, *value).unwrap())
}

fn frames_per_second(profile: &Profile, hertz: f64) -> f64 {
    profile.rules().frame.frames_per_second(hertz).round()
}

/// At 144 Hz a refresh takes 6.9 ms, so waiting 20 ms for a rate of 50 takes three.
#[test]
fn each_cocos_has_its_own_pacer() {
    let cases = [
        ("3.0.0", [144.0, 72.0, 50.0]),
        ("3.5.2", [144.0, 72.0, 50.0]),
        ("3.6.0", [144.0, 30.0, 50.0]),
        ("3.7.2", [144.0, 30.0, 50.0]),
        ("3.7.4", [144.0, 29.0, 48.0]),
        ("3.8.0", [60.0, 30.0, 50.0]),
        ("3.8.8", [60.0, 30.0, 50.0]),
    ];
    for preset in ["cocos", "cocos-2d"] {
        for (version, expected) in cases {
            let at = |rate| builtin(preset, &[("version", version), ("frameRate", rate)]);
            let found = ["60", "30", "50"].map(|rate| frames_per_second(&at(rate), 144.0));
            assert_eq!(found, expected, "{preset} {version}");
        }
    }
}

#[test]
fn cocos_to_3_2_keeps_a_long_frame_and_needs_more_than_a_step() {
    for (version, steps, backlog) in [("3.2.1", 0, 2.0), ("3.3.0", 1, 0.0)] {
        let mut stepper = builtin("cocos", &[("version", version)]).stepper();
        assert_eq!(stepper.advance(1.0 / 60.0).steps, steps, "{version}");
        assert!((stepper.advance(2.0).backlog - backlog).abs() < 1e-9, "{version}");
    }
}

#[test]
fn cocos_bodies_follow_their_version() {
    let bodies = |version, backend| {
        let settings = [("version", version), ("backend", backend), ("allowSleep", "false")];
        builtin("cocos", &settings).rules().bodies.unwrap()
    };
    assert_eq!(["3.5.2", "3.6.0"].map(|it| bodies(it, "bullet").friction), [0.6, 0.8]);
    assert_eq!(["3.2.1", "3.3.0"].map(|it| bodies(it, "bullet").allow_sleep), [true, false]);
    assert_eq!(["3.8.0", "3.8.1"].map(|it| bodies(it, "physx").sleep_speed), [0.2_f64.sqrt(), 0.1]);
    assert_eq!(bodies("3.8.0", "cannon").sleep_speed, 0.1);
    assert_eq!(
        ["3.1.2", "3.2.0"].map(|it| bodies(it, "physx").damping == Damping::Linear),
        [true, false]
    );
}

#[test]
fn cocos_2_4_in_3d_steps_by_frames_unless_told_otherwise() {
    let steps = |settings| builtin("cocos-2.4-3d", settings).stepper().advance(2.0 / 60.0).steps;
    let (by_clock, cap) = (("useFixedTime", "false"), ("maxSubStep", "3"));
    let strict = [by_clock, cap, ("useAccumulator", "true")];
    let too_early = [by_clock, cap, ("useAccumulator", "true"), ("version", "2.4.2")];
    assert_eq!([&[cap][..], &[by_clock, cap], &strict, &too_early].map(steps), [1, 2, 1, 2]);
}

#[test]
fn frame_limits() {
    let cases: [(_, &[_], _); 7] = [
        ("galacean", &[("vSyncCount", "3")], 48.0),
        ("galacean", &[("targetFrameRate", "30")], 144.0),
        ("galacean", &[("vSyncCount", "0"), ("targetFrameRate", "30")], 30.0),
        ("galacean", &[("vSyncCount", "0"), ("targetFrameRate", "infinite")], 250.0),
        ("unity", &[], 144.0),
        ("unity", &[("targetFrameRate", "60")], 60.0),
        ("godot", &[("max_fps", "200")], 144.0),
    ];
    for (preset, settings, expected) in cases {
        assert_eq!(frames_per_second(&builtin(preset, settings), 144.0), expected, "{settings:?}");
    }
}

#[test]
fn a_port_gets_the_names_of_its_targets_version() {
    let first_line = |version| {
        builtin("unity", &[("version", version)])
            .porting()
            .script
            .iter()
            .find(|it| it.0 == "linear_damping")
            .unwrap()
            .1
            .clone()
    };
    assert_eq!(
        ["2022.3.9f1", "6000.0"].map(first_line),
        ["body.drag = {}f;", "body.linearDamping = {}f;"]
    );
}
