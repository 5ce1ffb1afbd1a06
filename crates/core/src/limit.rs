//! The bounds on one frame's duration.
//!
//! A breakpoint, a loading screen or a hidden tab arrives as one very long frame. Without a bound,
//! physics would simulate all of that time at once.

use crate::Config;

choice! {
    /// Whether the limit on a frame's duration sees real or scaled time.
    pub enum LimitOrder {
        /// Limit, then scale: a fast-forwarded frame may exceed `max_delta`.
        BeforeScale,
        /// Scale, then limit.
        AfterScale,
    }
}

/// The bounds, in ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) min: f64,
    pub(crate) max: f64,
    substitute: f64,
}

impl Limit {
    pub(crate) fn new(config: &Config) -> Self {
        let ticks = |span| config.clock.span_ticks(span);
        let max = config.max_delta.map_or(f64::INFINITY, ticks);
        Self {
            min: config.min_delta.map_or(f64::NEG_INFINITY, ticks),
            max,
            substitute: config.replace_with.map_or(max, ticks),
        }
    }

    #[inline]
    pub(crate) fn apply(&self, delta: f64) -> f64 {
        let delta = if delta > self.max { self.substitute } else { delta };
        if delta < self.min { self.min } else { delta }
    }
}
