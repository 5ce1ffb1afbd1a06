//! Holds the short path of a frame against the one through all stages.

extern crate std;

use core::str::FromStr;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use strum::VariantNames;

use crate::*;

/// Any variant, those of later releases included.
fn variant<T>() -> impl Strategy<Value = T>
where
    T: VariantNames + FromStr + core::fmt::Debug,
{
    select(T::VARIANTS).prop_filter_map("a variant's name", |name| name.parse().ok())
}

/// Mostly `neutral`, so that many rules are plain, and many miss that by one field alone.
fn mostly<T>(neutral: T, other: impl Strategy<Value = T> + 'static) -> impl Strategy<Value = T>
where
    T: Clone + core::fmt::Debug + 'static,
{
    prop_oneof![12 => Just(neutral), 1 => other]
}

fn span() -> impl Strategy<Value = Span> {
    prop_oneof![
        (0.002..0.2).prop_map(Span::Seconds),
        (2.0..200.0).prop_map(Span::Millis),
        (5.0..500.0).prop_map(Span::Hertz),
        (5.0..500.0).prop_map(Span::Fps),
    ]
}

fn scale() -> impl Strategy<Value = f64> {
    select(&[1.0, 1.0, 1.0, 0.3, 0.3, 7.0, 0.0, -1.0][..])
}

prop_compose! {
    /// The literal names every field, so a new one does not compile until it is varied here.
    fn rule()(
        (paused, physics_enabled) in (mostly(false, Just(true)), mostly(true, Just(false))),
        (timer, filter) in (mostly(Timer::Exact, variant()), mostly(Filter::None, variant())),
        (min_delta, max_backlog) in
            (mostly(None, span().prop_map(Some)), mostly(None, span().prop_map(Some))),
        scale_target in mostly(ScaleTarget::Delta, variant()),
        script_delta in mostly(ScriptDelta::Adjusted, variant()),
        count in mostly(Count::Accumulate, variant()),
        (step, time_scale, physics_scale, tolerance) in (span(), scale(), scale(), 0.0..2.0),
        (when_disabled, limit_order, clock, arithmetic, overflow, manual_step) in
            (variant(), variant(), variant(), variant(), variant(), variant()),
        [max_delta, replace_with, min_step, max_step, empty_step, longest] in
            prop::array::uniform6(prop::option::of(span())),
        (frames, expected, warm_up) in (1..9u32, span(), 0..9u32),
        cap in prop_oneof![Just(Cap::Unlimited), Just(Cap::Derived), (0..6u32).prop_map(Cap::Steps)],
    ) -> Config {
        let average = Average { frames, expected, warm_up, longest };
        Config {
            step, paused, physics_enabled, when_disabled, timer, filter, average, min_delta,
            max_delta, replace_with, limit_order, time_scale, scale_target, physics_scale,
            script_delta, count, clock, arithmetic, tolerance, max_backlog, cap, overflow,
            min_step, max_step, empty_step, manual_step,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1500)
    })]

    #[test]
    fn both_paths_give_the_same_frames(
        config in rule().prop_filter("a valid rule", |config| config.validate().is_ok()),
        frames in prop::collection::vec(prop_oneof![Just(0.0), 0.0..0.03, 0.0..0.3], 30),
    ) {
        let mut short = Stepper::new(config).unwrap();
        let mut long = short.clone();
        // The longest frame of the short path is the one most likely to meet a limit.
        let edge = short.plan.plain_up_to.clamp(0.0, 1.0);
        for dt in frames.into_iter().chain([edge, 0.01]) {
            prop_assert_eq!(short.advance(dt), long.advance_through_all_stages(dt));
        }
    }
}
