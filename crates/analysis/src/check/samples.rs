//! A replay, in the terms that the hazards are defined in.
//!
//! A capture can be days long, so each frame is handed to the detectors and then forgotten.

use substep_compat::Error;
use substep_core::{Count, is_frame_time};

use super::observation::Load;
use crate::player::{ForceRule, Player};
use crate::timeline::Timeline;

/// A frame is a stall if it is this many times as long as most of those around it. Missing a
/// refresh or two makes a frame two or three times as long, and that is still a frame rate.
const STALL_FACTOR: f64 = 4.0;
/// The frames on each side that count as around. A slow spell longer than this is no stall.
const NEIGHBOURS: usize = 5;
/// A spiral without a bound is proven long before a frame's steps take this many seconds.
const LONGEST_STEPPING: f64 = 60.0;
/// Longer times, in seconds, count as this, so that sums stay finite and keep their small parts.
const LONGEST_TIME: f64 = 1e9;

/// One frame with a valid duration. Times are seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) frame: usize,
    pub(super) dt: f64,
    /// The product of all scales; 0 while physics is off.
    pub(super) speed: f64,
    /// The step's length; the nominal one where it varies.
    pub(super) step: f64,
    pub(super) steps: u32,
    /// The time that they simulated.
    pub(super) stepped: f64,
    /// The time that a limit or a cap threw away.
    pub(super) lost: f64,
    /// The whole steps that a cap has put off.
    pub(super) overdue: f64,
    /// How much that grew in this frame.
    pub(super) newly_overdue: f64,
    pub(super) count: Count,
    /// It is far longer than its neighbours, and so says nothing about the frame rate.
    pub(super) stall: bool,
    /// Scripts ran, and nothing used or cleared the forces that they applied.
    pub(super) forces_pile_up: bool,
}

impl Sample {
    /// The time that the game wants simulated in this frame.
    pub(super) fn wanted(&self) -> f64 {
        self.dt * self.speed
    }

    pub(super) fn load(&self) -> Load {
        Load { dt: self.dt, speed: self.speed, step: self.step }
    }

    /// A stretch is a run of frames with one speed, one step and one way of counting.
    pub(super) fn is_in_the_stretch_of(&self, other: &Self) -> bool {
        (self.speed, self.step, self.count) == (other.speed, other.step, other.count)
    }
}

/// `step_cost` is added to each frame once for every step of the frame before.
pub(super) fn replay(
    timeline: &Timeline,
    frames: &[f64],
    step_cost: f64,
    mut see: impl FnMut(&Sample),
) -> Result<(), Error> {
    let mut player = Player::new(timeline, frames.len())?;
    let mut overdue = 0.0;
    let mut stepping_time = 0.0;
    let mut manual_steps = 0;
    for (index, measured) in frames.iter().enumerate() {
        let dt = if *measured >= 0.0 { measured + stepping_time } else { *measured };
        let frame = player.advance(dt)?;
        if frame.invalid {
            continue;
        }
        let overdue_before = overdue;
        overdue = player.overdue(&frame, overdue_before);
        stepping_time = (step_cost * f64::from(frame.steps)).min(LONGEST_STEPPING);
        let stepped_by_hand = player.manual.len() > manual_steps;
        manual_steps = player.manual.len();
        let clears_forces =
            stepped_by_hand || (!frame.skipped && player.rules.forces_last_an_update());
        let stands_still = player.speed <= 0.0 && frame.steps == 0;
        let config = &player.rules.config;
        see(&Sample {
            frame: index,
            dt: dt.min(LONGEST_TIME),
            speed: player.speed,
            step: if config.count.has_backlog() { frame.step } else { config.step.seconds() },
            steps: frame.steps,
            stepped: f64::from(frame.steps) * frame.step,
            lost: frame.dropped.clamp(0.0, LONGEST_TIME),
            overdue: overdue.min(LONGEST_TIME),
            newly_overdue: (overdue - overdue_before).min(LONGEST_TIME),
            count: config.count,
            stall: is_stall(frames, index),
            forces_pile_up: stands_still && !frame.paused && !clears_forces,
        });
    }
    Ok(())
}

fn is_stall(frames: &[f64], index: usize) -> bool {
    let around =
        &frames[index.saturating_sub(NEIGHBOURS)..frames.len().min(index + NEIGHBOURS + 1)];
    let far_shorter = 0.0..frames[index] / STALL_FACTOR;
    let shorter = around.iter().filter(|dt| far_shorter.contains(*dt)).count();
    shorter > 0 && shorter * 2 > around.iter().filter(|dt| is_frame_time(**dt)).count()
}
