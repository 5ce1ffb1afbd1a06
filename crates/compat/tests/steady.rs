//! What `steady` promises. `STEADY_SEEDS=200` runs each case on more seeds than the usual few.

#[path = "../examples/evenness/comparison.rs"]
mod comparison;
#[path = "../examples/evenness/display.rs"]
mod display;
mod generated;
#[path = "../examples/evenness/measure.rs"]
mod measure;

use display::{Random, Timer, refreshes};
use measure::{Pattern, gap, run};
use substep_compat::{Frame, Profile};

const WHOLE_RATES: [f64; 5] = [30.0, 60.0, 120.0, 144.0, 240.0];
const NEAR_RATES: [f64; 12] =
    [29.97, 30.02, 59.94, 59.997, 60.01, 60.05, 119.88, 120.05, 143.86, 144.05, 239.76, 240.1];

fn steady(steps_a_second: u32) -> Profile {
    Profile::builtin("steady").unwrap().set("step", 1.0 / f64::from(steps_a_second)).unwrap()
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("STEADY_SEEDS").map_or(2, |count| count.parse().unwrap())
}

/// `durations` as each usual timer reads them on each seed, and a label.
fn readings(durations: &[f64]) -> impl Iterator<Item = (String, Vec<f64>)> {
    let cases = seeds().flat_map(|seed| Timer::USUAL.map(|timer| (seed, timer)));
    cases.map(|(seed, timer)| (format!("{timer:?}, seed {seed}"), timer.measure(durations, seed)))
}

/// Within 10% of the unavoidable count, which a run that ends mid-slip rounds up.
#[track_caller]
fn assert_even(frames: &[Frame], hertz: f64, steps_a_second: u32, spare: usize, case: &str) {
    let pattern = Pattern::new(hertz, steps_a_second);
    let (uneven, unavoidable) = (pattern.uneven(frames), pattern.unavoidable(frames.len()));
    assert!(
        uneven <= (unavoidable * 1.1).ceil() as usize + spare,
        "{uneven} uneven frames for {unavoidable:.1} at {hertz} Hz, step 1/{steps_a_second}, {case}"
    );
}

fn assert_drawn_time_never_goes_back(frames: &[Frame]) {
    for (index, pair) in frames.windows(2).enumerate() {
        assert!((0.0..=1.0).contains(&pair[1].alpha));
        assert!(f64::from(pair[1].steps) + pair[1].alpha >= pair[0].alpha, "frame {index}");
    }
}

#[test]
fn near_a_usual_rate_it_is_within_a_tenth_of_the_unavoidable_count() {
    let profile = steady(60);
    for hertz in NEAR_RATES {
        for (case, durations) in readings(&refreshes(hertz, 300.0)) {
            let frames = run(&profile, &durations);
            assert_even(&frames, hertz, 60, 0, &case);
            assert!(gap(&durations, &frames) <= 1.25, "{hertz} Hz, {case}");
            assert_drawn_time_never_goes_back(&frames);
        }
    }
}

#[test]
fn at_a_usual_rate_no_frame_is_uneven_once_the_rate_is_known() {
    let profile = steady(60);
    for hertz in WHOLE_RATES {
        for (case, durations) in readings(&refreshes(hertz, 300.0)) {
            let frames = run(&profile, &durations);
            assert_even(&frames, hertz, 60, 2, &case);
            assert_even(&frames[12..], hertz, 60, 0, &case);
        }
    }
}

#[test]
fn unusual_rates_are_even_after_two_seconds() {
    let profile = steady(60);
    for hertz in [10.0, 15.0, 20.0, 24.0, 48.0, 72.0, 75.0, 85.0, 165.0, 170.0, 200.0, 360.0] {
        for (case, durations) in readings(&refreshes(hertz, 60.0)) {
            assert_even(&run(&profile, &durations)[2 * hertz as usize..], hertz, 60, 0, &case);
        }
    }
}

#[test]
fn other_steps_are_even_too() {
    for steps in [30, 50, 64, 120, 240] {
        let profile = steady(steps);
        for hertz in [30.0, 59.94, 60.0, 60.05, 119.88, 120.0, 143.86, 144.0, 240.0] {
            for (case, durations) in readings(&refreshes(hertz, 120.0)) {
                let frames = run(&profile, &durations);
                assert_even(&frames[hertz as usize..], hertz, steps, 1, &case);
                assert!(gap(&durations, &frames) <= 1.25, "{hertz} Hz, 1/{steps}, {case}");
            }
        }
    }
}

#[test]
fn it_adapts_to_a_timer_that_is_four_times_as_noisy() {
    for hertz in [30.0, 59.94, 60.0, 119.88] {
        for seed in seeds() {
            let durations = Timer::Noisy(0.0015).measure(&refreshes(hertz, 120.0), seed);
            let frames = run(&steady(60), &durations);
            assert_even(&frames[2 * hertz as usize..], hertz, 60, 2, &format!("seed {seed}"));
        }
    }
}

#[test]
fn frames_of_16_and_17_milliseconds_run_one_step_each() {
    let frames = run(&steady(60), &[0.016, 0.052 / 3.0].repeat(3000));
    assert!(frames.iter().all(|frame| frame.steps == 1));
}

#[test]
fn it_keeps_real_time_down_to_10_fps_and_on_ragged_frames() {
    for steps in [30, 60, 240] {
        for seed in seeds() {
            let mut random = Random(seed);
            let mut ragged = |low: f64, high: f64| -> Vec<f64> {
                (0..3000).map(|_| low + (high - low) * random.uniform()).collect()
            };
            let ramp = (0..3000).map(|frame| 0.004 + 0.096 * f64::from(frame) / 3000.0).collect();
            let slow = Timer::USUAL[0].measure(&refreshes(10.0, 300.0), seed);
            for durations in
                [ragged(0.0, 0.12), ragged(0.01, 0.024), ragged(0.0, 0.004), ramp, slow]
            {
                let frames = run(&steady(steps), &durations);
                assert!(gap(&durations, &frames) <= 1.25, "1/{steps}, seed {seed}");
                assert!(frames.iter().all(|frame| frame.dropped == 0.0));
                assert_drawn_time_never_goes_back(&frames);
            }
        }
    }
}

#[test]
fn it_does_not_drift_in_an_hour() {
    for hertz in [59.94, 60.05, 120.05, 143.86] {
        let durations = Timer::USUAL[0].measure(&refreshes(hertz, 3600.0), 7);
        let frames = run(&steady(60), &durations);
        assert!(gap(&durations, &frames) <= 1.25, "{hertz} Hz");
        assert_even(&frames, hertz, 60, 0, "an hour");
    }
}

#[test]
fn after_a_hitch_one_bounded_burst_runs_and_within_a_second_it_is_even() {
    let profile = steady(60);
    for hertz in WHOLE_RATES.into_iter().chain([59.94, 119.88, 143.86]) {
        for hitch in [0.045, 0.1, 0.25, 1.0, 30.0, 86400.0] {
            let calm = refreshes(hertz, 20.0);
            for (case, durations) in readings(&[&calm[..], &[hitch], &calm].concat()) {
                let frames = run(&profile, &durations);
                let (burst, after) = (frames[calm.len()], &frames[calm.len() + 1..]);
                let case = format!("a hitch of {hitch} s, {case}");
                assert!(burst.steps <= 10, "{} steps at {hertz} Hz, {case}", burst.steps);
                assert!(burst.backlog.abs() <= 1.25 / 60.0, "{case}");
                assert!(gap(&durations[calm.len() + 1..], after) <= 2.0, "{case}");
                assert_even(&after[hertz as usize..], hertz, 60, 0, &case);
                assert_drawn_time_never_goes_back(&frames);
            }
        }
    }
}

#[test]
fn a_missed_refresh_runs_two_steps_and_disturbs_no_other_frame() {
    let mut random = Random(3);
    let periods: Vec<u32> =
        (0..6000).map(|frame| 1 + u32::from(frame > 60 && random.uniform() < 0.02)).collect();
    let durations: Vec<f64> = periods.iter().map(|&count| f64::from(count) / 60.0).collect();
    for (case, durations) in readings(&durations) {
        let steps: Vec<u32> = run(&steady(60), &durations).iter().map(|f| f.steps).collect();
        assert!(steps == periods, "{case}");
    }
}

#[test]
fn within_a_second_of_a_change_of_rate_it_is_even() {
    let profile = steady(60);
    let rates = [30.0, 59.94, 60.0, 60.05, 120.0, 143.86, 144.0, 165.0, 240.0];
    for (from, to) in rates.iter().flat_map(|from| rates.map(|to| (*from, to))) {
        let before = refreshes(from, 30.0);
        for (case, durations) in readings(&[before.clone(), refreshes(to, 30.0)].concat()) {
            let frames = run(&profile, &durations);
            let case = format!("from {from} Hz, {case}");
            // A change too small to notice at once leaves some of the old drift to make up.
            let spare = if (from - to).abs() < 1.0 { 12 } else { 0 };
            assert_even(&frames[before.len() + to as usize..], to, 60, spare, &case);
            assert!(gap(&durations, &frames) <= 1.25, "to {to} Hz {case}");
        }
    }
}

#[test]
fn slow_motion_is_even_and_a_scale_of_zero_stands_still() {
    let mut stepper = steady(60).stepper();
    let durations = Timer::USUAL[0].measure(&refreshes(60.0, 10.0), 5);
    for (scale, steps_in_four_frames) in [(1.0, 4), (0.25, 1), (0.0, 0), (2.0, 8)] {
        stepper.set_config(*steady(60).set("time_scale", scale).unwrap().config()).unwrap();
        let steps: Vec<u32> = durations.iter().map(|&dt| stepper.advance(dt).steps).collect();
        assert!(steps.windows(4).all(|row| row.iter().sum::<u32>() == steps_in_four_frames));
    }
}

#[test]
fn the_comparison_in_the_docs_is_current() {
    generated::assert_part("docs/steady.md", &comparison::tables().unwrap());
}
