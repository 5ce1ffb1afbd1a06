//! A pause, slow motion and a manual step on top of rules that have none.

use substep_core::*;

const FRAME: f64 = 1.0 / 60.0;

fn stepper(count: Count, cap: Cap) -> Stepper {
    let mut config = Config::new(Span::Hertz(60.0));
    config.count = count;
    config.cap = cap;
    config.overflow = if count == Count::Rhythm { Overflow::Drop } else { Overflow::Keep };
    Stepper::new(config).unwrap()
}

fn at(speed: f64) -> PhysicsScale {
    let mut scale = PhysicsScale::default();
    scale.set(speed).unwrap();
    scale
}

#[test]
fn the_scale_multiplies_the_steps_of_every_count_even_with_a_backlog() {
    for count in <Count as strum::VariantNames>::VARIANTS {
        for (speed, expected) in [(0.25, 30), (1.0, 120), (2.0, 240)] {
            let mut stepper = stepper(count.parse().unwrap(), Cap::Steps(1));
            stepper.advance(0.5);
            let mut scale = at(speed);
            let steps: u32 = (0..120).map(|_| scale.advance(&mut stepper, FRAME).steps).sum();
            assert!(steps.abs_diff(expected) <= 1, "{count} at {speed}: {steps}");
        }
    }
}

#[test]
fn the_drawn_time_moves_evenly_on_a_fast_display() {
    let mut stepper = stepper(Count::Accumulate, Cap::Unlimited);
    let mut scale = at(0.25);
    let mut alpha = 1.0;
    for _ in 0..200 {
        let frame = scale.advance(&mut stepper, 1.0 / 144.0);
        let moved = f64::from(frame.steps) + frame.alpha - alpha;
        assert!((moved - 0.25 * 60.0 / 144.0).abs() < 1e-9, "{moved}");
        assert_eq!(frame.script_delta, 1.0 / 144.0);
        alpha = frame.alpha;
    }
}

#[test]
fn a_pause_leaves_no_trace_in_the_frames_after_it() {
    let mut plain = stepper(Count::Accumulate, Cap::Steps(1));
    let mut paused = plain.clone();
    let mut scale = PhysicsScale::default();
    for dt in [0.03, 0.007, 0.02, 0.001] {
        scale.set(0.0).unwrap();
        let frame = scale.advance(&mut paused, 0.1);
        assert_eq!((frame.skipped, frame.steps, frame.script_delta), (true, 0, 0.1));
        scale.set(1.0).unwrap();
        assert_eq!(scale.advance(&mut paused, dt), plain.advance(dt));
    }
}

#[test]
fn a_manual_step_runs_whole_steps_past_the_cap_and_keeps_the_rest() {
    let stepper = stepper(Count::Accumulate, Cap::Steps(1));
    let mut scale = at(0.0);
    let steps = [0.055, 0.012, 0.0166666, f64::NAN].map(|dt| scale.manual_step(&stepper, dt).steps);
    assert_eq!(steps, [3, 1, 1, 0]);
}

#[test]
fn a_scale_that_is_no_number_is_refused_and_a_huge_one_is_bounded() {
    let mut scale = at(1e308);
    assert_eq!(scale.set(f64::NAN).unwrap_err().parameter(), "physics_scale");
    let frame = scale.advance(&mut stepper(Count::Accumulate, Cap::Unlimited), 1.0);
    assert!(frame.steps <= MAX_STEPS_PER_FRAME && frame.alpha <= 1.0);
}
