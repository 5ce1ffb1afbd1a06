//! The unit and precision in which time is counted.
//!
//! Inside the crate a *tick* is one unit of the configured [`Clock`], held in an `f64`.

use core::time::Duration;

use crate::Span;
use crate::math::{round, single};

const NANOS: u64 = 1_000_000_000;

choice! {
    /// The number format of the backlog.
    ///
    /// When frames are about one step long, the last bit of the backlog decides which frames run a
    /// step. So an engine's steps come out only in that engine's own format.
    pub enum Clock {
        /// `f64` seconds.
        Seconds,
        /// `f64` milliseconds.
        Milliseconds,
        /// Seconds. The limit and the scales work in `f64`; every later operation rounds to `f32`.
        SecondsF32,
        /// Whole nanoseconds, rounded as [`Duration::from_secs_f64`] rounds.
        Nanoseconds,
    }
}

choice! {
    /// The resolution at which a frame's duration is read.
    pub enum Timer {
        /// The duration is taken as given.
        Exact,
        /// The duration is rounded to whole microseconds, as by an engine whose clock counts those.
        Microseconds,
    }
}

impl Timer {
    #[inline]
    pub(crate) fn read(self, seconds: f64) -> f64 {
        match self {
            Self::Exact => seconds,
            Self::Microseconds => round(seconds * 1e6) / 1e6,
        }
    }
}

impl Clock {
    #[inline]
    pub(crate) fn ticks(self, seconds: f64) -> f64 {
        match self {
            Self::Seconds | Self::SecondsF32 => seconds,
            Self::Milliseconds => seconds * 1000.0,
            Self::Nanoseconds => whole_nanos(seconds),
        }
    }

    pub(crate) fn span_ticks(self, span: Span) -> f64 {
        match self {
            Self::Milliseconds => span.millis(),
            _ => self.ticks(span.seconds()),
        }
    }

    #[inline]
    pub(crate) fn seconds(self, ticks: f64) -> f64 {
        match self {
            Self::Seconds | Self::SecondsF32 => ticks,
            Self::Milliseconds => ticks / 1000.0,
            // From one second up, `Duration` adds the fraction separately, and that rounds twice.
            Self::Nanoseconds if (1e9..1e18).contains(&ticks) => {
                let nanos = ticks as u64;
                (nanos / NANOS) as f64 + (nanos % NANOS) as f64 / 1e9
            }
            Self::Nanoseconds => ticks / 1e9,
        }
    }

    /// Rounds the result of one operation to this clock's precision.
    #[inline]
    pub(crate) fn narrow(self, ticks: f64) -> f64 {
        if self == Self::SecondsF32 { single(ticks) } else { ticks }
    }

    #[inline]
    pub(crate) fn scaled(self, ticks: f64, scale: f64) -> f64 {
        match self {
            Self::Nanoseconds if scale == 1.0 => ticks,
            Self::Nanoseconds => whole_nanos(scale * self.seconds(ticks)),
            _ => ticks * scale,
        }
    }
}

/// Rounds as [`Duration::from_secs_f64`] does, which is exact but many times slower.
#[inline]
fn whole_nanos(seconds: f64) -> f64 {
    let product = seconds * 1e9;
    let nearest = round(product);
    // The product's own rounding can only matter next to a tie.
    if product.abs() < 1e12 && (product - nearest).abs() < 0.499 {
        nearest
    } else {
        exact_nanos(seconds)
    }
}

#[cold]
fn exact_nanos(seconds: f64) -> f64 {
    Duration::try_from_secs_f64(seconds.abs())
        .map_or(seconds * 1e9, |exact| (exact.as_nanos() as f64).copysign(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nanoseconds_round_as_duration_does_next_to_ties() {
        for whole in (0..3_000_000_000u64).step_by(1_234_577) {
            for fraction in [0.0, 0.3, 0.499_999_9, 0.5, 0.500_000_1] {
                let seconds = (whole as f64 + fraction) / 1e9;
                let expected = Duration::from_secs_f64(seconds);
                let ticks = Clock::Nanoseconds.ticks(seconds);
                assert_eq!(ticks, expected.as_nanos() as f64);
                assert_eq!(Clock::Nanoseconds.seconds(ticks), expected.as_secs_f64());
            }
        }
    }
}
