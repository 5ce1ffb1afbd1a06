//! How far apart two runs of the same frames are.

use substep_compat::{Error, Frame};

use crate::player::{Player, step_dt};
use crate::timeline::Timeline;

/// Backlogs closer than this differ by rounding alone. That counts once it moves a step.
const BACKLOG_TOLERANCE: f64 = 1e-6;
/// Searches replay a trace dozens of times, so each replay gets few steps.
const SEARCH_STEPS: u32 = 3_000_000;

/// The part of a frame that is compared.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    steps: u32,
    step_dt: f64,
    backlog: f64,
    manual_time: f64,
}

impl Steps {
    #[inline(always)]
    pub(super) fn new(frame: &Frame, player: &Player<'_>) -> Self {
        Self {
            steps: frame.steps,
            step_dt: step_dt(frame),
            backlog: frame.backlog,
            manual_time: player.manual_time,
        }
    }

    /// The first field that differs, and its two values.
    #[inline]
    pub(super) fn differs_from(&self, other: &Self) -> Option<(&'static str, [f64; 2])> {
        if self.manual_time != other.manual_time {
            Some(("manual", [self.manual_time, other.manual_time]))
        } else if self.steps != other.steps {
            Some(("steps", [self.steps.into(), other.steps.into()]))
        } else if self.step_dt != other.step_dt {
            Some(("step_dt", [self.step_dt, other.step_dt]))
        } else if (self.backlog - other.backlog).abs() > BACKLOG_TOLERANCE {
            Some(("backlog", [self.backlog, other.backlog]))
        } else {
            None
        }
    }
}

pub(super) fn steps_of(timeline: &Timeline, dt: &[f64]) -> Result<Vec<Steps>, Error> {
    let mut player = Player::new(timeline, dt.len())?.limited_to(SEARCH_STEPS);
    dt.iter().map(|dt| player.advance(*dt).map(|frame| Steps::new(&frame, &player))).collect()
}

/// How far one replay is from another: 0 where every frame is the same.
///
/// It is the mean gap between the simulated clocks, in seconds. A step of difference in every frame
/// weighs like 50 ms of that, and a second of backlog like 100 ms.
pub(super) fn distance(first: &[Steps], second: &[Steps]) -> f64 {
    let (mut automatic_gap, mut sum, mut differs) = (0.0, 0.0, false);
    for (a, b) in first.iter().zip(second) {
        automatic_gap += f64::from(b.steps) * b.step_dt - f64::from(a.steps) * a.step_dt;
        sum += (automatic_gap + (b.manual_time - a.manual_time)).abs();
        sum += 0.05 * f64::from(a.steps.abs_diff(b.steps)) + 0.1 * (a.backlog - b.backlog).abs();
        differs |= a.differs_from(b).is_some();
    }
    if differs { (sum / first.len() as f64).max(f64::MIN_POSITIVE) } else { 0.0 }
}
