//! How even and how punctual a run was.

use substep_compat::{Frame, Profile};

pub(crate) fn run(profile: &Profile, durations: &[f64]) -> Vec<Frame> {
    let mut stepper = profile.stepper();
    durations.iter().map(|&dt| stepper.advance(dt)).collect()
}

/// The best pattern for a display near a whole rate: any `frames` in a row hold `steps` steps.
pub(crate) struct Pattern {
    frames: usize,
    steps: u32,
    /// The steps a frame by which the display's true rate leaves that pattern.
    drift: f64,
}

impl Pattern {
    pub(crate) fn new(hertz: f64, steps_a_second: u32) -> Self {
        let whole = hertz.round() as u32;
        let divides = |n: &u32| whole.is_multiple_of(*n) && steps_a_second.is_multiple_of(*n);
        let common = (1..=whole).rfind(divides).unwrap_or(1);
        let drift = f64::from(steps_a_second) * (1.0 / hertz - 1.0 / f64::from(whole));
        Self { frames: (whole / common) as usize, steps: steps_a_second / common, drift }
    }

    /// The frames that end a row with another number of steps.
    pub(crate) fn uneven(&self, frames: &[Frame]) -> usize {
        let steps = |row: &[Frame]| row.iter().map(|frame| frame.steps).sum::<u32>();
        frames.windows(self.frames).filter(|row| steps(row) != self.steps).count()
    }

    /// The uneven frames that keeping up with real time costs. Each makes up for only
    /// `1 / self.frames` of a step.
    pub(crate) fn unavoidable(&self, frames: usize) -> f64 {
        self.drift.abs() * (frames * self.frames) as f64
    }
}

/// The largest distance, in steps, between simulated time and the sum of `durations`.
pub(crate) fn gap(durations: &[f64], frames: &[Frame]) -> f64 {
    let (mut behind, mut largest) = (0.0, 0.0);
    for (dt, frame) in durations.iter().zip(frames) {
        behind += dt / frame.step - f64::from(frame.steps);
        largest = f64::max(largest, f64::abs(behind));
    }
    largest
}
