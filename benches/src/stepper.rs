//! `advance` beside a hand-written loop for the same rule, and beside Bevy's own clocks.

use std::hint::black_box;
use std::time::Duration;

use bevy_time::{Fixed, Real, Time, Virtual};
use stats_alloc::Region;
use substep_compat::{Profile, Stepper};

use crate::{ALLOCATOR, compare, frame_time};

const FRAMES: usize = 1 << 20;

/// An engine's settings and backlog, which a game keeps in memory between frames.
struct ByHand<T> {
    step: T,
    backlog: T,
    max_delta: f64,
    time_scale: f64,
    cap: u32,
}

fn cocos(rule: &mut ByHand<f64>, dt: f64) -> (u32, f64) {
    rule.backlog += if dt > rule.max_delta { rule.step } else { dt };
    let mut steps = 0;
    while steps < rule.cap && rule.backlog >= rule.step {
        rule.backlog -= rule.step;
        steps += 1;
    }
    (steps, (rule.backlog / rule.step).min(1.0))
}

fn galacean(rule: &mut ByHand<f64>, dt: f64) -> (u32, f64) {
    rule.backlog += dt.min(rule.max_delta) * rule.time_scale;
    let steps = (rule.backlog / rule.step).floor();
    rule.backlog -= steps * rule.step;
    (steps as u32, rule.backlog / rule.step)
}

fn playcanvas(rule: &mut ByHand<f32>, dt: f64) -> (u32, f64) {
    rule.backlog += (dt.min(rule.max_delta) * rule.time_scale) as f32;
    let mut steps = 0;
    if rule.backlog >= rule.step {
        steps = (rule.backlog / rule.step) as u32;
        rule.backlog -= steps as f32 * rule.step;
    }
    (steps.min(rule.cap), f64::from(rule.backlog / rule.step))
}

/// The clocks that Bevy updates in a frame.
#[derive(Default)]
struct Bevy {
    real: Time<Real>,
    virtual_time: Time<Virtual>,
    current: Time,
    fixed: Time<Fixed>,
}

/// `run_fixed_main_schedule` without the schedule. Its `expend` is private, so it is spelled out.
fn bevy(clocks: &mut Bevy, dt: f64) -> (u32, f64) {
    clocks.real.advance_by(Duration::from_secs_f64(dt));
    bevy_time::update_virtual_time(&mut clocks.current, &mut clocks.virtual_time, &clocks.real);
    let (fixed, mut steps) = (&mut clocks.fixed, 0);
    fixed.accumulate_overstep(clocks.virtual_time.delta());
    while fixed.overstep() >= fixed.timestep() {
        fixed.discard_overstep(fixed.timestep());
        fixed.advance_by(fixed.timestep());
        steps += 1;
    }
    (steps, fixed.overstep_fraction_f64())
}

fn substep(stepper: &mut Stepper, dt: f64) -> (u32, f64) {
    let frame = stepper.advance(dt);
    (frame.steps, frame.alpha)
}

/// Returns the steps of all frames. Each frame's steps and alpha are used, as a game would.
#[inline(never)]
fn play<T>(state: &mut T, frames: &[f64], advance: impl Fn(&mut T, f64) -> (u32, f64)) -> u64 {
    let mut total = 0;
    for dt in frames {
        let (steps, alpha) = advance(black_box(state), *dt);
        black_box(alpha);
        total += u64::from(steps);
    }
    total
}

fn row<T>(preset: &str, mut state: T, advance: impl Fn(&mut T, f64) -> (u32, f64) + Copy) {
    let frames: Vec<f64> = (0..FRAMES).map(frame_time).collect();
    let mut stepper = Profile::builtin(preset).unwrap().stepper();
    let (mut our_steps, mut their_steps, mut allocations) = (0, 0, 0);
    let ours = || {
        let region = Region::new(ALLOCATOR);
        our_steps += play(&mut stepper, &frames, substep);
        allocations += region.change().allocations;
    };
    let [ours, theirs, ratio] =
        compare(41, ours, || their_steps += play(&mut state, &frames, advance));
    assert_eq!(our_steps, their_steps, "{preset} and its yardstick must follow the same rule");
    let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e9 / FRAMES as f64);
    println!("{preset:12} {ours:6.1} ns {theirs:7.1} ns {ratio:6.2}x {allocations:12}");
}

/// For the rules that filter frame times, which nobody would write by hand.
fn beside_cocos(preset: &str) {
    let frames: Vec<f64> = (0..FRAMES).map(frame_time).collect();
    let [mut ours, mut plain] = [preset, "cocos"].map(|it| Profile::builtin(it).unwrap().stepper());
    let [ours, plain, ratio] = compare(
        11,
        || _ = play(&mut ours, &frames, substep),
        || _ = play(&mut plain, &frames, substep),
    );
    let [ours, plain] = [ours, plain].map(|seconds| seconds * 1e9 / FRAMES as f64);
    println!("{preset:12} {ours:6.1} ns {plain:7.1} ns {ratio:6.2}x");
}

pub fn run() {
    println!("advance        substep  yardstick   ratio  allocations");
    let step = 1.0 / 60.0;
    let rule = |max_delta, cap| ByHand { step, backlog: 0.0, max_delta, time_scale: 1.0, cap };
    row("cocos", rule(1.0, 1), cocos);
    row("galacean", rule(0.333333, 0), galacean);
    let single =
        ByHand { step: step as f32, backlog: 0.0, max_delta: 0.1, time_scale: 1.0, cap: 10 };
    row("playcanvas", single, playcanvas);
    row("bevy", Bevy::default(), bevy);
    println!("\nadvance        substep      cocos   ratio");
    ["godot", "steady"].into_iter().for_each(beside_cocos);
}
