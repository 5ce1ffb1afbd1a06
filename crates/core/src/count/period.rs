//! Estimates the display's period from noisy frame durations. All times are seconds.

use crate::math::{clamp, round};

/// A mean that cannot be told from one of these rates is taken to be that rate, so that the pattern
/// of steps is exact long before the mean has settled.
const COMMON_RATES: [f64; 13] =
    [30.0, 40.0, 50.0, 60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 180.0, 240.0, 360.0];
/// The bounds on what timer noise is believed to add to a run of frames. It does not grow with the
/// run, since a late timestamp lengthens one frame and shortens the next.
const LEAST_NOISE: f64 = 0.004;
const MOST_NOISE: f64 = 0.012;
/// Between those bounds, the noise is this many times the usual change from frame to frame.
const NOISE_PER_JITTER: f64 = 6.0;
/// The mean forgets frames older than about this many.
const MEMORY: u32 = 1024;
/// Below this many frames the mean is too rough to overrule the period that held before a hitch.
const FRAMES_TO_JUDGE: u32 = 12;
/// The share of the surprise and of the jitter that each frame forgets.
const FADE: f64 = 1.0 / 32.0;
/// A longer frame is no display's period. The bound also keeps every sum finite.
const LONGEST: f64 = 1e6;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Period {
    /// Of the `frames` since the last hitch or change of rate.
    mean: f64,
    frames: u32,
    /// The recent frames' summed departure from the mean.
    surprise: f64,
    /// The last period that enough frames bore out; 0 for none.
    settled: f64,
    /// The usual difference between a frame and the `previous` one.
    jitter: f64,
    previous: f64,
}

impl Period {
    /// What the frame would have lasted without timer noise; `None` where nothing explains it.
    pub(super) fn without_noise(&mut self, measured: f64) -> Option<f64> {
        if measured > LONGEST {
            return None;
        }
        let noise = clamp(self.jitter * NOISE_PER_JITTER, LEAST_NOISE, MOST_NOISE);
        self.jitter += ((measured - self.previous).abs().min(noise) - self.jitter) * FADE;
        self.previous = measured;

        // The departures from a rough mean would add up to a false alarm.
        let kept = if self.frames < FRAMES_TO_JUDGE { 0.0 } else { 1.0 - FADE };
        self.surprise = self.surprise * kept + (measured - self.mean);
        if self.frames > 0 && self.surprise.abs() > noise {
            return self.restart(measured, noise);
        }
        self.frames = self.frames.min(MEMORY - 1) + 1;
        self.mean += (measured - self.mean) / f64::from(self.frames);

        let period = self.likeliest(noise / f64::from(self.frames));
        if self.frames >= FRAMES_TO_JUDGE {
            self.settled = period;
        }
        Some(period)
    }

    /// After a hitch or a change of rate, measures anew from the next frame.
    fn restart(&mut self, measured: f64, noise: f64) -> Option<f64> {
        self.frames = 0;
        if (measured - self.mean).abs() <= noise {
            // The surprise crept up, so the old period will not come back.
            self.settled = 0.0;
        }
        if self.settled == 0.0 {
            return None;
        }
        let missed_refreshes = round(measured / self.settled) * self.settled;
        ((missed_refreshes - measured).abs() < noise / 2.0).then_some(missed_refreshes)
    }

    /// The most usual period within `doubt` of the mean.
    fn likeliest(&self, doubt: f64) -> f64 {
        let distance = |period: f64| (period - self.mean).abs();
        let before_hitch = if self.frames < FRAMES_TO_JUDGE { self.settled } else { 0.0 };
        let nearer = |a: f64, b: f64| if distance(b) < distance(a) { b } else { a };
        let common = COMMON_RATES.map(|rate| 1.0 / rate).into_iter().fold(f64::INFINITY, nearer);
        let whole_hertz = 1.0 / round(1.0 / self.mean);
        [before_hitch, common, whole_hertz]
            .into_iter()
            .find(|period| *period > 0.0 && distance(*period) <= doubt)
            .unwrap_or(self.mean)
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_sound(&self) -> bool {
        let times = [self.mean, self.surprise, self.settled, self.jitter, self.previous];
        times.iter().all(|time| time.abs() <= 4.0 * LONGEST)
    }
}
