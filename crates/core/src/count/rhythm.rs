//! An accumulator that keeps to the step counts of recent frames. All times are seconds.
//!
//! This is the rule of Godot's physics jitter fix (`MainTimerSync` in `main/main_timer_sync.cpp`).
//! When frames are about one step long, timer noise makes a plain accumulator run 0, 2, 0, 2 steps.
//! This one remembers how many steps recent frames held, and keeps to that rhythm for as long as it
//! is wrong by no more than the tolerance. It then bends the time that scripts see, so that they
//! agree with physics, and makes the difference up in later frames.
//!
//! The constants and the order of operations are Godot's. A change to either moves steps to other
//! frames than in the recordings.

use super::Counted;
use crate::math::{clamp, floor, single};
use crate::plan::Plan;
use crate::{Config, MAX_STEPS_PER_FRAME};

/// The frames that are remembered, and so the longest pattern that can be kept. At 144 Hz, 60 steps
/// a second are a pattern of 5 steps in 12 frames.
const MEMORY: usize = 12;
/// The scripts' time follows the rhythm only if that has held over this many frames. Fewer are too
/// little to tell a rhythm from a change of frame rate.
const AGREEING_FRAMES: usize = 4;
/// Scripts see at least this share of a frame, and at least [`LEAST_DELTA`], since bending could
/// otherwise make their time stand still or run backwards.
const LEAST_SHARE: f64 = 1.0 / 8.0;
const LEAST_DELTA: f64 = 1e-6;
/// Our own bound, which keeps the sums of step counts from overflow, whatever a frame brings.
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
        // With `k` or `k + 1` steps in `k + 1` frames, this is ready for one step a frame.
        let one_a_frame = core::array::from_fn(|k| k as i32);
        Self { debt: 0.0, recent: one_a_frame, usual: one_a_frame }
    }
}

fn whole(steps: f64) -> i32 {
    clamp(floor(steps), -MOST_STEPS, MOST_STEPS) as i32
}

/// Godot holds this bound in a `float`.
fn least_script_time(delta: f64) -> f64 {
    single(single(delta * LEAST_SHARE).clamp(LEAST_DELTA, f32::MAX.into()))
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
        let step = plan.cost;
        // Godot multiplies by the rate, which rounds differently from dividing by the step.
        let rate = config.step.per_second();
        let longest = f64::from(MAX_STEPS_PER_FRAME) * step;
        let delta = clamp(measured, -longest, longest);
        let elapsed = delta + self.debt;
        let total = backlog + elapsed;
        let mut steps = self.choose_steps(total * rate, config.tolerance);
        let stepped = elapsed - (total - f64::from(steps) * step);

        // The scripts' time meets four bounds, and each overrules those before it: the usual length
        // of a frame, the tolerance, a backlog of 0 to 1 step, and the least time.
        let mut shown = elapsed;
        if let Some((fewest, most)) = self.usual_steps_per_frame() {
            shown = clamp(shown, fewest * step, most * step);
        }
        let bend = config.tolerance * step;
        shown = clamp(shown, elapsed - bend, elapsed + bend);
        shown = clamp(shown, stepped, stepped + step);
        shown = shown.max(least_script_time(delta));
        let mut backlog = shown - stepped;
        // The least time can have pushed the backlog over a step again.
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

    /// The count that keeps the rhythm, if that is within `tolerance` of the `due` steps.
    fn choose_steps(&mut self, due: f64, tolerance: f64) -> i32 {
        let (fewest, most, mut broken) = self.counts_in_rhythm();
        let mut steps = whole(due);
        if steps < fewest {
            steps = fewest.min(whole(due + tolerance));
            broken |= steps < fewest;
        } else if steps > most {
            steps = most.max(whole(due - tolerance));
            broken |= steps > most;
        }
        let steps = steps.clamp(0, MOST_STEPS as i32);
        for k in (1..MEMORY).rev() {
            self.recent[k] = self.recent[k - 1] + steps;
        }
        self.recent[0] = steps;
        // A broken rhythm is moved just far enough to take in the latest frames.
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

    /// The range of steps per frame that fits the rhythm over every length that is remembered.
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
