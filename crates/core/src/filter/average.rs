//! A moving average of frame durations.

use super::Filtered;
use crate::{Clock, Config, Span};

/// The tuning of [`Filter::Average`](crate::Filter::Average).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Average {
    /// How many frames are averaged, from 1 to 128. Changing it restarts the average.
    pub frames: u32,
    /// The duration that fills the history at the start.
    pub expected: Span,
    /// For this many frames from the start, no frame counts as longer than `expected`.
    pub warm_up: u32,
    /// A longer frame is replaced by the oldest one in the history.
    pub longest: Option<Span>,
}

impl Average {
    pub(crate) const MAX_FRAMES: u32 = 128;
    pub(crate) const NEUTRAL: Self =
        Self { frames: 1, expected: Span::Seconds(0.0), warm_up: 0, longest: None };
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct History {
    /// In rows, since serde takes arrays of at most 32.
    ring: [[f64; 32]; Average::MAX_FRAMES as usize / 32],
    frames: u32,
    oldest: u32,
    warm_up_left: u32,
    clock: Clock,
}

impl History {
    pub(super) fn new(config: &Config) -> Self {
        let Average { frames, expected, warm_up, .. } = config.average;
        let mut ring: [[f64; 32]; 4] = Default::default();
        ring.as_flattened_mut()[..frames as usize].fill(config.clock.span_ticks(expected));
        Self { ring, frames, oldest: 0, warm_up_left: warm_up, clock: config.clock }
    }

    pub(super) fn fits(&self, config: &Config) -> bool {
        self.frames == config.average.frames && self.clock == config.clock
    }

    pub(super) fn smooth(&mut self, config: &Config, measured: f64) -> Filtered {
        let ticks = |span| config.clock.span_ticks(span);
        let ring = &mut self.ring.as_flattened_mut()[..self.frames as usize];
        let mut counted = measured;
        if self.warm_up_left > 0 {
            self.warm_up_left -= 1;
            counted = counted.min(ticks(config.average.expected));
        }
        let slot = &mut ring[self.oldest as usize];
        *slot = match config.average.longest.map(ticks) {
            Some(longest) if counted > longest => slot.min(longest),
            _ => counted,
        };
        let lost = measured - *slot;
        self.oldest = (self.oldest + 1) % self.frames;
        // Summed afresh in slot order: a running sum would round differently.
        let sum = ring.iter().fold(0.0, |sum, delta| sum + delta);
        Filtered { delta: sum / f64::from(self.frames), lost }
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_sound(&self) -> bool {
        self.oldest < self.frames
            && self.frames <= Average::MAX_FRAMES
            && self.ring.as_flattened().iter().all(|delta| delta.is_finite())
    }
}
