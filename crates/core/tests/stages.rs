//! Each stage of a frame. Times are multiples of 1/8 s, so that no rounding blurs the sums.

use substep_core::*;

/// A stepper with a step of a quarter of a second.
fn stepper(change: impl FnOnce(&mut Config)) -> Stepper {
    let mut config = Config::new(Span::Seconds(0.25));
    change(&mut config);
    Stepper::new(config).unwrap()
}

/// Steps, backlog and dropped time.
fn counts(frame: Frame) -> (u32, f64, f64) {
    (frame.steps, frame.backlog, frame.dropped)
}

#[test]
fn time_beyond_the_cap_is_kept_or_dropped() {
    for (cap, overflow, expected) in [
        (2, Overflow::Keep, (2, 0.625, 0.0)),
        (2, Overflow::Drop, (2, 0.125, 0.5)),
        (0, Overflow::Keep, (0, 1.125, 0.0)),
        (0, Overflow::Drop, (0, 0.125, 1.0)),
    ] {
        let frame = stepper(|c| (c.cap, c.overflow) = (Cap::Steps(cap), overflow)).advance(1.125);
        assert_eq!((counts(frame), frame.capped), (expected, true));
    }
}

#[test]
fn a_debt_of_several_steps_is_cut_only_where_the_excess_is_dropped() {
    for cap in [Cap::Unlimited, Cap::Steps(2)] {
        for (overflow, debt) in [(Overflow::Keep, -0.625), (Overflow::Drop, -0.125)] {
            let mut rewinding =
                stepper(|c| (c.cap, c.overflow, c.time_scale) = (cap, overflow, -1.0));
            assert_eq!(rewinding.advance(0.625).backlog, debt);
        }
    }
}

#[test]
fn a_derived_cap_is_the_whole_steps_in_the_longest_frame() {
    let mut stepper =
        stepper(|c| (c.cap, c.max_delta) = (Cap::Derived, Some(Span::Seconds(0.625))));
    stepper.advance(0.125);
    assert_eq!(counts(stepper.advance(0.625)), (2, 0.25, 0.0));
}

#[test]
fn a_long_frame_is_clamped_or_replaced() {
    let clamp = |config: &mut Config| config.max_delta = Some(Span::Seconds(1.0));
    assert_eq!(counts(stepper(clamp).advance(3.0)), (4, 0.0, 2.0));
    let mut replacing = stepper(|config| {
        clamp(config);
        config.replace_with = Some(Span::Seconds(0.25));
    });
    assert_eq!(counts(replacing.advance(3.0)), (1, 0.0, 2.75));
    assert_eq!(counts(replacing.advance(1.0)), (4, 0.0, 0.0));
}

#[test]
fn the_physics_scale_acts_on_top_of_the_time_scale_and_not_on_scripts() {
    let frame = stepper(|c| (c.time_scale, c.physics_scale) = (2.0, 3.0)).advance(0.25);
    assert_eq!((frame.steps, frame.script_delta), (6, 0.5));
}

#[test]
fn a_physics_scale_of_zero_skips_and_a_time_scale_of_zero_does_not() {
    for scale in [0.0, -1.0] {
        let frame = stepper(|config| config.physics_scale = scale).advance(1.0);
        assert_eq!((frame.steps, frame.skipped, frame.script_delta), (0, true, 1.0));
    }
    let frame = stepper(|config| config.time_scale = 0.0).advance(1.0);
    assert_eq!((frame.steps, frame.skipped), (0, false));
}

#[test]
fn each_manual_step_has_its_own_meaning_in_a_pause() {
    for (manual, steps, length) in [
        (ManualStep::None, 0, 0.25),
        (ManualStep::Single, 1, 0.625),
        (ManualStep::Accumulate, 2, 0.25),
        (ManualStep::Update, 0, 0.25),
    ] {
        let mut stepper =
            stepper(|c| (c.manual_step, c.paused, c.time_scale) = (manual, true, 9.0));
        let frame = stepper.manual_step(0.625);
        assert_eq!((frame.steps, frame.step), (steps, length), "{manual:?}");
    }
}

#[test]
fn the_backlog_survives_a_new_rule_until_it_is_cleared() {
    let mut stepper = stepper(|_| {});
    stepper.advance(0.125);
    let mut finer = Config::new(Span::Millis(62.5));
    finer.clock = Clock::Milliseconds;
    stepper.set_config(finer).unwrap();
    assert_eq!(stepper.clone().advance(0.0).steps, 2);
    stepper.clear_backlog();
    assert_eq!(stepper.advance(0.0).steps, 0);
}

#[test]
fn a_step_that_is_not_above_zero_is_refused_and_changes_nothing() {
    let mut stepper = stepper(|_| {});
    for step in [0.0, -0.02, f64::NAN, f64::INFINITY] {
        let error = stepper.set_config(Config::new(Span::Seconds(step))).unwrap_err();
        assert_eq!(error.parameter(), "step");
    }
    assert_eq!(stepper.advance(0.5).steps, 2);
}

#[test]
fn a_damaged_or_newer_saved_state_is_refused() {
    let mut stepper = stepper(|config| config.filter = Filter::Average);
    stepper.advance(0.1);
    let saved = serde_json::to_string(&stepper).unwrap();
    for (old, new, cause) in [
        ("\"format\":1", "\"format\":2", "update substep"),
        ("\"oldest\":0", "\"oldest\":999", "`filter` must be as a stepper saved it"),
    ] {
        let error = serde_json::from_str::<Stepper>(&saved.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
