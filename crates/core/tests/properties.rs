//! What holds for every rule, on seeded random rules and frames.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use substep_core::*;

prop_compose! {
    /// A rule under which time adds up.
    fn accumulating()(
        rate in 20.0..500.0,
        cap in prop_oneof![Just(Cap::Unlimited), Just(Cap::Derived), (0..6u32).prop_map(Cap::Steps)],
        overflow in select(&[Overflow::Keep, Overflow::Drop][..]),
        clock in select(&[Clock::Seconds, Clock::Milliseconds, Clock::SecondsF32, Clock::Nanoseconds][..]),
        arithmetic in select(&[
            Arithmetic::Subtract, Arithmetic::SubtractStrict, Arithmetic::Floor,
            Arithmetic::Truncate, Arithmetic::FloorThenSubtract,
        ][..]),
        bounds in prop::array::uniform3(prop::option::of((0.01..0.4).prop_map(Span::Seconds))),
        limit_order in select(&[LimitOrder::BeforeScale, LimitOrder::AfterScale][..]),
        scales in prop::array::uniform2(select(&[1.0, 1.0, 0.0, 0.25, 3.0][..])),
        even in prop::bool::weighted(0.2),
    ) -> Config {
        let mut config = Config::new(Span::Hertz(rate));
        (config.cap, config.overflow, config.limit_order) = (cap, overflow, limit_order);
        (config.clock, config.arithmetic) = (clock, arithmetic);
        [config.max_delta, config.replace_with, config.max_backlog] = bounds;
        [config.time_scale, config.physics_scale] = scales;
        if even {
            (config.count, config.clock, config.max_backlog) = (Count::Even, Clock::Seconds, None);
        }
        config
    }
}

prop_compose! {
    fn any_rule()(
        mut config in accumulating(),
        count in select(&[
            Count::Accumulate, Count::Once, Count::Variable, Count::VariableClearing,
            Count::VariableCharged, Count::Slices, Count::Rhythm, Count::Even,
        ][..]),
        filter in select(&[Filter::None, Filter::Average, Filter::Refresh][..]),
        frames in 1..20u32,
    ) -> Config {
        (config.count, config.filter, config.average.frames) = (count, filter, frames);
        if matches!(count, Count::Rhythm | Count::Even) {
            (config.clock, config.max_backlog) = (Clock::Seconds, None);
            config.overflow = Overflow::Drop;
        }
        config
    }
}

/// Mostly about 60 fps, and long enough for the filters to settle.
fn frames() -> impl Strategy<Value = Vec<f64>> {
    let frame = prop_oneof![60 => 0.0162..0.0171, 1 => 0.0..0.6, 1 => Just(0.0)];
    prop::collection::vec(frame, 1..400)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(600)
    })]

    #[test]
    fn time_in_is_stepped_owed_or_dropped(config in accumulating(), frames in frames()) {
        let mut stepper = Stepper::new(config).unwrap();
        let (mut given, mut used) = (0.0, 0.0);
        for dt in frames {
            let frame = stepper.advance(dt);
            given += dt * config.time_scale * config.physics_scale;
            used += f64::from(frame.steps) * frame.step + frame.dropped;
            let rounding = match config.clock {
                Clock::SecondsF32 => 1e-4 * (given + 0.01),
                Clock::Nanoseconds => 1e-5,
                _ => 1e-9,
            };
            prop_assert!((given - used - frame.backlog).abs() <= rounding, "{given} {used} {frame:?}");
        }
    }

    #[test]
    fn the_cap_is_never_passed(mut config in any_rule(), cap in 0..6u32, frames in frames()) {
        config.cap = Cap::Steps(cap);
        let mut stepper = Stepper::new(config).unwrap();
        for dt in frames {
            let frame = stepper.advance(dt);
            prop_assert!(frame.steps <= cap && (0.0..=1.0).contains(&frame.alpha), "{frame:?}");
        }
    }

    #[test]
    fn a_restored_stepper_goes_on_identically(config in any_rule(), before in frames(), after in frames()) {
        let mut stepper = Stepper::new(config).unwrap();
        before.into_iter().for_each(|dt| _ = stepper.advance(dt));
        let mut restored: Stepper = serde_json::from_str(&serde_json::to_string(&stepper).unwrap()).unwrap();
        for dt in after {
            prop_assert_eq!(restored.advance(dt), stepper.advance(dt));
        }
    }

    #[test]
    fn an_invalid_frame_changes_nothing(
        config in any_rule(),
        frames in frames(),
        bad in select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.01][..]),
    ) {
        let mut clean = Stepper::new(config).unwrap();
        let mut disturbed = clean.clone();
        for dt in frames {
            let ignored = disturbed.advance(bad);
            prop_assert!(ignored.invalid && ignored.skipped && ignored.steps == 0);
            prop_assert_eq!(disturbed.advance(dt), clean.advance(dt));
        }
    }

    #[test]
    fn a_tiny_step_and_a_huge_frame_end(
        mut config in any_rule(),
        step in select(&[1e-9, 1e-6, 0.01][..]),
        dt in select(&[1e3, 1e12, 1e38, 1e200, f64::MAX][..]),
    ) {
        config.step = Span::Seconds(step);
        let mut stepper = Stepper::new(config).unwrap();
        for dt in [dt, 0.016] {
            let frame = stepper.advance(dt);
            prop_assert!(frame.steps <= MAX_STEPS_PER_FRAME);
            prop_assert!(frame.backlog.is_finite() && frame.alpha.is_finite(), "{frame:?}");
        }
    }
}
