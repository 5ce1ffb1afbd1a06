/// A length of time in the unit that its owner wrote it in.
///
/// The unit is kept because conversions round: `(1000 / f) / 1000` is not always `1 / f`, and the
/// last bit decides which frame runs a step.
///
/// ```
/// use substep_core::Span;
///
/// assert_eq!(Span::Hertz(50.0).seconds(), 0.02);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Span {
    /// Seconds.
    Seconds(f64),
    /// Milliseconds.
    Millis(f64),
    /// A rate whose period is computed as `1 / rate` seconds.
    Hertz(f64),
    /// A rate whose period is computed as `1000 / rate` milliseconds.
    Fps(f64),
}

impl Span {
    /// The length in seconds.
    pub fn seconds(self) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Hertz(rate) => 1.0 / rate,
            Self::Millis(_) | Self::Fps(_) => self.millis() / 1000.0,
        }
    }

    pub(crate) fn millis(self) -> f64 {
        match self {
            Self::Millis(millis) => millis,
            Self::Fps(rate) => 1000.0 / rate,
            Self::Seconds(_) | Self::Hertz(_) => self.seconds() * 1000.0,
        }
    }

    pub(crate) fn per_second(self) -> f64 {
        match self {
            Self::Hertz(rate) | Self::Fps(rate) => rate,
            Self::Seconds(_) | Self::Millis(_) => 1.0 / self.seconds(),
        }
    }
}
