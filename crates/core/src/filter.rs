//! Smoothing of frame durations.

mod average;
mod refresh;

pub use average::Average;

use crate::Config;
use average::History;
use refresh::RefreshGuess;

choice! {
    /// How frame durations are smoothed before anything else sees them.
    pub enum Filter {
        /// They are not.
        None,
        /// A moving average that leaves out long frames. See [`Average`].
        Average,
        /// Guesses the display's rate as a whole number of hertz, which takes 180 frames, and from
        /// then on hands out whole refresh periods. It works in whole microseconds.
        Refresh,
    }
}

/// The memory of the filter that was used last. It stays frozen while the filter is off.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[expect(clippy::large_enum_variant, reason = "this crate cannot allocate")]
pub(crate) enum FilterState {
    Unused,
    Average(History),
    Refresh(RefreshGuess),
}

/// A frame's duration after the filter, in ticks.
pub(crate) struct Filtered {
    pub(crate) delta: f64,
    /// The part that the filter threw away, as opposed to putting it off.
    pub(crate) lost: f64,
}

impl FilterState {
    pub(crate) fn apply(&mut self, config: &Config, seconds: f64) -> Filtered {
        let clock = config.clock;
        match (config.filter, &mut *self) {
            (Filter::None, _) => Filtered { delta: clock.ticks(seconds), lost: 0.0 },
            (Filter::Average, Self::Average(history)) if history.fits(config) => {
                history.smooth(config, clock.ticks(seconds))
            }
            (Filter::Refresh, Self::Refresh(guess)) => {
                Filtered { delta: clock.ticks(guess.snap(seconds)), lost: 0.0 }
            }
            (Filter::Average, _) => {
                *self = Self::Average(History::new(config));
                self.apply(config, seconds)
            }
            (Filter::Refresh, _) => {
                *self = Self::Refresh(RefreshGuess::default());
                self.apply(config, seconds)
            }
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Unused => true,
            Self::Average(history) => history.is_sound(),
            Self::Refresh(guess) => guess.is_sound(),
        }
    }
}
