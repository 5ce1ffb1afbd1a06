//! The built-in presets, against what their engines are known to do.

use std::fmt::Write;

use substep_compat::{Parameter, Profile, Stepper};

fn stepper(preset: &str) -> Stepper {
    Profile::builtin(preset).unwrap().stepper()
}

fn rfc(cap: &str) -> Profile {
    Profile::builtin("galacean-rfc").unwrap().set("maxSubSteps", cap).unwrap()
}

fn alternating() -> impl Iterator<Item = f64> {
    [0.016, 0.052 / 3.0].into_iter().cycle().take(60)
}

#[test]
fn without_a_cap_alternating_frames_run_zero_and_two_steps() {
    for mut stepper in [stepper("galacean"), rfc("infinite").stepper()] {
        let steps: Vec<u32> = alternating().map(|dt| stepper.advance(dt).steps).collect();
        assert_eq!(steps, [0, 2].repeat(30));
    }
}

#[test]
fn a_cap_of_one_evens_alternating_frames_and_keeps_the_rest() {
    for mut stepper in [stepper("cocos"), rfc("1").stepper()] {
        let steps: Vec<u32> = alternating().map(|dt| stepper.advance(dt).steps).collect();
        assert_eq!(steps, [vec![0], vec![1; 59]].concat());
        assert!((stepper.backlog() - 1.0 / 60.0).abs() < 1e-12);
    }
}

#[test]
fn cocos_owes_five_seconds_after_ten_at_30_fps_and_pays_at_double_speed() {
    let mut cocos = stepper("cocos");
    assert_eq!((0..300).map(|_| cocos.advance(1.0 / 30.0).steps).sum::<u32>(), 300);
    assert!((cocos.backlog() - 5.0).abs() < 1e-9);

    // Each frame pays 1/60 s and adds 1/120 s to the backlog, so 5 s take 600 frames.
    let steps: Vec<u32> = (0..840).map(|_| cocos.advance(1.0 / 120.0).steps).collect();
    assert_eq!(steps[..599], [1; 599]);
    assert_eq!(steps[720..].iter().sum::<u32>(), 60);
}

#[test]
fn unitys_clamp_allows_a_17th_step_and_the_literal_cap_does_not() {
    for (preset, expected) in [("unity", [16, 17]), ("unity-capped", [16, 16])] {
        let mut stepper = stepper(preset);
        assert_eq!([1.0, 1.0].map(|dt| stepper.advance(dt).steps), expected);
    }
}

#[test]
fn the_rfc_derives_its_cap_from_the_clamp() {
    // 0.333333 s are 19.99998 steps.
    assert_eq!(rfc("derived").config().cap_steps(), Some(19));
    assert_eq!(rfc("infinite").rules(), Profile::builtin("galacean").unwrap().rules());
}

#[test]
fn resolved_parameters() {
    for name in Profile::builtin_names() {
        let profile = Profile::builtin(name).unwrap();
        let mut text = String::new();
        for parameter in Parameter::all() {
            if let Some(value) = parameter.get(profile.rules()) {
                writeln!(text, "{}.{} = {value}", parameter.section(), parameter.name()).unwrap();
            }
        }
        insta::assert_snapshot!(name, text);
    }
}

/// Overflow checks are on in tests, so a counter that overflowed would panic.
fn assert_keeps_time_for_a_week(preset: &str) {
    const SECONDS: u64 = 7 * 24 * 3600;
    let mut stepper = stepper(preset);
    let steps: u64 =
        (0..SECONDS * 240).map(|_| u64::from(stepper.advance(1.0 / 240.0).steps)).sum();
    let simulated = steps as f64 * stepper.config().step.seconds();
    assert!((simulated / SECONDS as f64 - 1.0).abs() < 2e-4, "{preset}: {simulated} s");
}

#[test]
fn a_week_at_240_hz_overflows_no_accumulator_or_average() {
    ["cocos", "bevy", "phaser-arcade"].into_iter().for_each(assert_keeps_time_for_a_week);
}

#[test]
fn a_week_at_240_hz_overflows_no_rhythm_or_period() {
    ["godot", "steady"].into_iter().for_each(assert_keeps_time_for_a_week);
}
