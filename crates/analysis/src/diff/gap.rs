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
pub(crate) struct Beat {
    steps: u32,
    step_dt: f64,
    backlog: f64,
    manual_time: f64,
}

impl Beat {
    #[inline(always)]
    pub(crate) fn new(frame: &Frame, player: &Player<'_>) -> Self {
        let (steps, backlog) = (frame.steps, frame.backlog);
        Self { steps, step_dt: step_dt(frame), backlog, manual_time: player.manual_time }
    }

    /// The first field that differs, and its two values.
    #[inline]
    pub(crate) fn differs_from(&self, other: &Self) -> Option<(&'static str, [f64; 2])> {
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

pub(crate) fn beats(timeline: &Timeline, dt: &[f64]) -> Result<Vec<Beat>, Error> {
    let mut player = Player::new(timeline, dt.len())?.limited_to(SEARCH_STEPS);
    dt.iter().map(|dt| player.advance(*dt).map(|frame| Beat::new(&frame, &player))).collect()
}

/// Times are seconds. Means are over the frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    /// The frames that differ in any way.
    pub(crate) frames: usize,
    /// The frames that differ in their number of steps.
    pub(crate) frames_with_other_steps: usize,
    /// The summed difference in steps.
    pub(crate) steps: u64,
    pub(crate) mean_steps: f64,
    pub(crate) mean_time: f64,
    pub(crate) mean_backlog: f64,
    pub(crate) max_time: f64,
    /// The second run's simulated time less the first's, at the end.
    pub(crate) end_time: f64,
}

impl Gap {
    pub(crate) fn between(first: &[Beat], second: &[Beat]) -> Self {
        let mut gap = Self::default();
        let mut automatic = 0.0;
        for (a, b) in first.iter().zip(second) {
            automatic += f64::from(b.steps) * b.step_dt - f64::from(a.steps) * a.step_dt;
            gap.end_time = automatic + (b.manual_time - a.manual_time);
            gap.frames += usize::from(a.differs_from(b).is_some());
            gap.frames_with_other_steps += usize::from(a.steps != b.steps);
            gap.steps += u64::from(a.steps.abs_diff(b.steps));
            gap.mean_time += gap.end_time.abs();
            gap.mean_backlog += (a.backlog - b.backlog).abs();
            gap.max_time = gap.max_time.max(gap.end_time.abs());
        }
        let frames = first.len().max(1) as f64;
        gap.mean_steps = gap.steps as f64 / frames;
        gap.mean_time /= frames;
        gap.mean_backlog /= frames;
        gap
    }

    /// One figure for what a player would see. A step of difference in every frame weighs like
    /// 50 ms between the clocks.
    pub(crate) fn visible(&self) -> f64 {
        self.mean_time + 0.05 * self.mean_steps
    }
}
