//! A replay, in the terms that the hazards are defined in.

use substep_compat::Error;

use crate::player::{ForceRule, Player};
use crate::timeline::Timeline;

/// A frame is a stall if it is this many times the median of those around it.
const STALL: f32 = 4.0;
const NEIGHBOURS: usize = 5;

/// One frame with a valid duration. Times are seconds, as `f32` since a capture can be hours long.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) frame: u32,
    pub(super) dt: f32,
    /// The product of all scales; 0 while physics is off.
    pub(super) speed: f32,
    /// The step's length; the nominal one where it varies.
    pub(super) step: f32,
    pub(super) steps: u32,
    pub(super) stepped: f32,
    pub(super) lost: f32,
    /// The whole steps that a cap has put off.
    pub(super) overdue: f32,
    /// How much that grew in this frame.
    pub(super) newly_overdue: f32,
    pub(super) count: substep_core::Count,
    pub(super) stall: bool,
    /// Scripts ran, and nothing used or cleared the forces that they applied.
    pub(super) forces_pile_up: bool,
}

impl Sample {
    pub(super) fn wanted(&self) -> f64 {
        f64::from(self.dt) * f64::from(self.speed)
    }

    /// The steps that the frame asks for.
    pub(super) fn asked(&self) -> f64 {
        self.wanted() / f64::from(self.step)
    }

    pub(super) fn index(&self) -> Option<usize> {
        Some(self.frame as usize)
    }
}

/// `step_cost` is added to each frame once for every step of the frame before.
pub(super) fn replay(
    timeline: &Timeline,
    dt: &[f64],
    step_cost: f64,
) -> Result<Vec<Sample>, Error> {
    let mut player = Player::new(timeline, dt.len())?;
    let mut samples = Vec::with_capacity(dt.len());
    let (mut overdue, mut steps, mut manual_steps) = (0.0, 0, 0);
    for (index, dt) in dt.iter().enumerate() {
        let dt = if *dt >= 0.0 { dt + step_cost * f64::from(steps) } else { *dt };
        let frame = player.advance(dt)?;
        if frame.invalid {
            continue;
        }
        let config = &player.rules.config;
        let before = std::mem::replace(&mut overdue, 0.0);
        overdue = player.overdue(&frame, before);
        steps = frame.steps;
        let stepped_by_hand =
            std::mem::replace(&mut manual_steps, player.manual.len()) != manual_steps;
        let clears_forces =
            stepped_by_hand || (!frame.skipped && player.rules.forces_last_an_update());
        samples.push(Sample {
            frame: index as u32,
            dt: dt.min(1e9) as f32,
            speed: player.speed as f32,
            step: if config.count.has_backlog() { frame.step } else { config.step.seconds() }
                as f32,
            steps,
            stepped: (f64::from(steps) * frame.step) as f32,
            lost: frame.dropped.clamp(0.0, 1e9) as f32,
            overdue: overdue.min(1e9) as f32,
            newly_overdue: (overdue - before).min(1e9) as f32,
            count: config.count,
            stall: false,
            forces_pile_up: !frame.paused && player.speed <= 0.0 && steps == 0 && !clears_forces,
        });
        // A spiral without a bound is proven long before its frames reach a minute.
        if step_cost * f64::from(steps) > 60.0 {
            steps = (60.0 / step_cost) as u32;
        }
    }
    mark_stalls(&mut samples);
    Ok(samples)
}

fn mark_stalls(samples: &mut [Sample]) {
    for index in 0..samples.len() {
        let around =
            &samples[index.saturating_sub(NEIGHBOURS)..samples.len().min(index + NEIGHBOURS + 1)];
        let far_shorter =
            around.iter().filter(|other| other.dt * STALL < samples[index].dt).count();
        samples[index].stall = far_shorter * 2 > around.len();
    }
}

/// The runs of frames with one speed above 0 and one step, without their stalls.
pub(super) fn stretches(samples: &[Sample]) -> impl Iterator<Item = Vec<&Sample>> {
    samples
        .chunk_by(|a, b| (a.speed, a.step, a.count) == (b.speed, b.step, b.count))
        .filter(|stretch| stretch[0].speed > 0.0 && stretch[0].step > 0.0)
        .map(|stretch| stretch.iter().filter(|sample| !sample.stall).collect::<Vec<_>>())
        .filter(|stretch| !stretch.is_empty())
}

/// The middle value; 0 for none.
pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}
