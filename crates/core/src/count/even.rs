//! An accumulator that ignores timer noise. All times are seconds.
//!
//! Steps follow a smooth clock, which gains one estimated display period a frame. Real time drags
//! that clock along only when the two are a whole tolerance apart, like play in a gear. Noise
//! smaller than the play never reaches the steps, and a lasting drift makes each slip once.

use super::Counted;
use crate::math::{clamp, floor};
use crate::plan::Plan;

/// A mean frame time that cannot be told from one of these rates is taken to be that rate, so that
/// the pattern of steps is exact long before the mean has settled.
const COMMON_RATES: [f64; 11] =
    [30.0, 40.0, 50.0, 60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0];
/// The most that timer noise is believed to add to a run of frames. It does not grow with the run,
/// since a late timestamp lengthens one frame and shortens the next.
const NOISE: f64 = 0.004;
/// The mean forgets frames older than about this many.
const MEMORY: u32 = 1024;
/// Below this many frames the mean is too rough to overrule the rate that held before a hitch.
const FRAMES_TO_JUDGE: u32 = 12;
/// How much of the surprise is left after a frame: enough to add up a small change of rate.
const SURPRISE_KEPT: f64 = 31.0 / 32.0;
/// Where in a step the smooth clock starts. Near the middle, it centres the error; just off it,
/// no simple ratio of frames to steps lands on a boundary, where rounding would decide.
const HEAD_START: f64 = 0.5137;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Even {
    /// The smooth clock's lead over the steps, in steps, from 0 to 1.
    pub(crate) phase: f64,
    mean: f64,
    frames: u32,
    /// The recent frames' summed departure from the mean.
    surprise: f64,
    /// The common period that the mean last settled on; 0 for none.
    settled: f64,
}

impl Default for Even {
    fn default() -> Self {
        Self { phase: HEAD_START, mean: 0.0, frames: 0, surprise: 0.0, settled: 0.0 }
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
        let gain =
            if delta > 0.0 && scale > 0.0 { self.period(delta / scale) * scale } else { 0.0 };
        let real = total / plan.cost + HEAD_START;
        let smooth = clamp(self.phase + gain / plan.cost, real - tolerance, real + tolerance);
        let smooth = smooth.max(self.phase).min(f64::MAX);
        let owed = floor(smooth);
        self.phase = smooth - owed;

        let steps = (owed as u32).min(plan.cap);
        let capped = owed > f64::from(steps);
        let kept = total - f64::from(steps) * plan.cost;
        let backlog = if capped && plan.drops {
            clamp(
                total - owed * plan.cost,
                -plan.cost * (1.0 + tolerance),
                plan.cost * (1.0 + tolerance),
            )
        } else {
            kept
        };
        Counted { steps, length: plan.length, backlog, dropped: kept - backlog, capped }
    }

    /// What the frame would have lasted without timer noise.
    fn period(&mut self, measured: f64) -> f64 {
        self.surprise = self.surprise * SURPRISE_KEPT + (measured - self.mean);
        if self.frames == 0 {
            self.surprise = 0.0;
        } else if self.surprise.abs() > NOISE {
            // A hitch or a new rate: believe this frame, and measure anew from the next.
            (self.frames, self.surprise) = (0, 0.0);
            return measured;
        }
        self.frames = self.frames.min(MEMORY - 1) + 1;
        self.mean += (measured - self.mean) / f64::from(self.frames);

        let distance = |period: f64| (period - self.mean).abs();
        let doubt = NOISE / f64::from(self.frames);
        if self.frames < FRAMES_TO_JUDGE && self.settled > 0.0 && distance(self.settled) <= doubt {
            return self.settled;
        }
        let periods = COMMON_RATES.iter().map(|rate| 1.0 / rate);
        let nearest = periods.min_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        let common = nearest.filter(|period| distance(*period) <= doubt);
        if self.frames >= FRAMES_TO_JUDGE {
            self.settled = common.unwrap_or(self.mean);
        }
        common.unwrap_or(self.mean)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self) -> bool {
        (0.0..1.0).contains(&self.phase)
            && [self.mean, self.surprise, self.settled].iter().all(|time| time.is_finite())
    }
}
