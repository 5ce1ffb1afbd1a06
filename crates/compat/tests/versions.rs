//! A preset's rule and settings in the versions of its engine.

use substep_compat::{Profile, Value};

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
