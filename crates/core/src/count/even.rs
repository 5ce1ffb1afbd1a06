//! An accumulator that ignores timer noise. All times are seconds.
//!
//! Steps follow a smooth clock, which gains one estimated display period a frame. Real time drags
//! that clock along only when the two are a whole tolerance apart, like play in a gear. Noise
//! smaller than the play never reaches the steps, and a lasting drift makes each slip once.

use super::Counted;
use super::period::Period;
use crate::math::{clamp, floor};
use crate::plan::Plan;

/// Where in a step the smooth clock starts. Near the middle, it centres the error; just off it,
/// no simple ratio of frames to steps lands on a boundary, where rounding would decide.
const HEAD_START: f64 = 0.5137;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Even {
    /// The smooth clock's lead over the steps, in steps, from 0 to 1.
    pub(crate) phase: f64,
    period: Period,
}

impl Default for Even {
    fn default() -> Self {
        Self { phase: HEAD_START, period: Period::default() }
    }
}

impl Even {
    /// `delta` is the frame's duration, already multiplied by `scale`.
    pub(crate) fn count(
        &mut self,
        plan: &Plan,
        tolerance: f64,
        backlog: f64,
        delta: f64,
        scale: f64,
    ) -> Counted {
        let total = backlog + delta;
        let real = total / plan.cost + HEAD_START;
        let gain = if delta > 0.0 && scale > 0.0 {
            self.period.without_noise(delta / scale).map(|period| period * scale)
        } else {
            Some(0.0)
        };
        // A frame that fits no pattern is uneven anyway, so it is the one to centre the play in.
        let smooth = gain.map_or(real, |gain| self.phase + gain / plan.cost);
        let smooth = clamp(smooth, real - tolerance, real + tolerance);
        let smooth = smooth.max(self.phase).min(f64::MAX);
        let due = floor(smooth);
        self.phase = smooth - due;

        let steps = (due as u32).min(plan.cap);
        let capped = due > f64::from(steps);
        let kept = total - f64::from(steps) * plan.cost;
        let backlog = if capped && plan.drops {
            // After a huge frame the product rounds by more than a step.
            let play = plan.cost * (1.0 + tolerance);
            clamp(total - due * plan.cost, -play, play)
        } else {
            kept
        };
        Counted { steps, length: plan.length, backlog, dropped: kept - backlog, capped }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self) -> bool {
        (0.0..1.0).contains(&self.phase) && self.period.is_sound()
    }
}
