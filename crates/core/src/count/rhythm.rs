//! An accumulator that keeps to the step counts of recent frames. All times are seconds.

use super::Counted;
use crate::math::{clamp, floor, single};
use crate::plan::Plan;
use crate::{Config, MAX_STEPS_PER_FRAME};

const MEMORY: usize = 12;
/// Bounds on the usual steps per frame count only if this many frames agree on them.
const AGREEING_FRAMES: usize = 4;
/// Keeps the sums of step counts far from overflow, whatever a frame or a setting brings.
const MOST_STEPS: f64 = 4.0 * MAX_STEPS_PER_FRAME as f64;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rhythm {
    /// Real time that scripts have not been shown yet.
    debt: f64,
    /// `recent[k]`: the steps of the last `k + 1` frames.
    recent: [i32; MEMORY],
    /// `k + 1` frames are expected to hold `usual[k]` steps, or one more.
    usual: [i32; MEMORY],
}

impl Default for Rhythm {
    fn default() -> Self {
        let one_a_frame = core::array::from_fn(|k| k as i32);
        Self { debt: 0.0, recent: one_a_frame, usual: one_a_frame }
    }
}

fn whole(steps: f64) -> i32 {
    clamp(floor(steps), -MOST_STEPS, MOST_STEPS) as i32
}

impl Rhythm {
    /// Returns the steps, and the delta for scripts, bent to agree with them.
    pub(crate) fn count(
        &mut self,
        config: &Config,
        plan: &Plan,
        backlog: f64,
        measured: f64,
    ) -> (Counted, f64) {
        let (step, rate) = (plan.cost, config.step.per_second());
        let longest = f64::from(MAX_STEPS_PER_FRAME) * step;
        let delta = clamp(measured, -longest, longest);
        let elapsed = delta + self.debt;
        let total = backlog + elapsed;
        let mut steps = self.choose_steps(total * rate, config.tolerance);
        let stepped = elapsed - (total - f64::from(steps) * step);

        let mut shown = elapsed;
        if let Some((fewest, most)) = self.usual_steps_per_frame() {
            shown = clamp(shown, fewest * step, most * step);
        }
        let bend = config.tolerance * step;
        shown = clamp(shown, elapsed - bend, elapsed + bend);
        shown = clamp(shown, stepped, stepped + step);
        shown = shown.max(single(single(delta / 8.0).clamp(1e-6, f32::MAX.into())));
        let mut backlog = shown - stepped;
        if backlog > step {
            let extra = whole(backlog * rate);
            backlog -= f64::from(extra) * step;
            steps += extra;
        }
        self.debt = elapsed - shown;

        let run = (steps as u32).min(plan.cap);
        let over_cap = f64::from(steps as u32 - run) * step;
        let counted = Counted {
            steps: run,
            length: plan.length,
            backlog,
            dropped: over_cap + (measured - delta),
            capped: over_cap > 0.0,
        };
        (counted, shown - over_cap)
    }

    fn choose_steps(&mut self, owed: f64, tolerance: f64) -> i32 {
        let (fewest, most, mut broken) = self.counts_in_rhythm();
        let mut steps = whole(owed);
        if steps < fewest {
            steps = fewest.min(whole(owed + tolerance));
            broken |= steps < fewest;
        } else if steps > most {
            steps = most.max(whole(owed - tolerance));
            broken |= steps > most;
        }
        let steps = steps.clamp(0, MOST_STEPS as i32);
        for k in (1..MEMORY).rev() {
            self.recent[k] = self.recent[k - 1] + steps;
        }
        self.recent[0] = steps;
        if broken {
            for (usual, recent) in self.usual.iter_mut().zip(self.recent) {
                *usual = (*usual).clamp(recent - 1, recent);
            }
        }
        steps
    }

    /// The range of counts that would keep the rhythm, and whether it is broken already.
    fn counts_in_rhythm(&self) -> (i32, i32, bool) {
        let (mut fewest, mut most) = (self.usual[0], self.usual[0] + 1);
        for k in 1..MEMORY {
            let missing = self.usual[k] - self.recent[k - 1];
            if missing > most || missing + 1 < fewest {
                return (fewest, most, true);
            }
            fewest = fewest.max(missing);
            most = most.min(missing + 1);
        }
        (fewest, most, false)
    }

    fn usual_steps_per_frame(&self) -> Option<(f64, f64)> {
        let mut fewest = f64::from(self.usual[0]);
        let mut most = fewest + 1.0;
        for k in 1..MEMORY {
            let frames = (k + 1) as f64;
            let low = f64::from(self.usual[k]) / frames;
            let high = f64::from(self.usual[k] + 1) / frames;
            if low <= most {
                fewest = fewest.max(low);
            }
            if low > most || high < fewest {
                return (k >= AGREEING_FRAMES).then_some((fewest, most));
            }
            most = most.min(high);
        }
        Some((fewest, most))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self) -> bool {
        let mut counts = self.recent.iter().chain(&self.usual);
        self.debt.is_finite() && counts.all(|count| count.unsigned_abs() < 1 << 28)
    }
}
