//! What a user can say about a capture.

/// What settles a capture that can be read in more than one way.
///
/// ```
/// use substep_import::trace::{Options, Unit, read_from};
///
/// let mut options = Options::default();
/// options.unit = Some(Unit::Milliseconds);
/// let capture = read_from("slow.txt", "500\n480\n".as_bytes(), &options)?;
/// assert_eq!(capture.trace.dt, [0.5, 0.48]);
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whose frames to take: a process's name or id, or a swap chain's address. Messages call it
    /// `--process`.
    pub process: Option<String>,
    /// The column, JSON key or trace event with the times. Messages call it `--column`.
    pub column: Option<String>,
    /// The unit of the times. Messages call it `--unit`.
    pub unit: Option<Unit>,
    /// Whether the times are durations or timestamps. Messages call it `--times`.
    pub times: Option<Times>,
}

/// The unit of a capture's numbers.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::Display,
)]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Unit {
    /// `s`.
    #[strum(serialize = "s")]
    Seconds,
    /// `ms`.
    #[strum(serialize = "ms")]
    Milliseconds,
    /// `us`.
    #[strum(serialize = "us")]
    Microseconds,
    /// `ns`.
    #[strum(serialize = "ns")]
    Nanoseconds,
    /// `100ns`: the ticks of .NET, and usually of Windows' performance counter.
    #[strum(serialize = "100ns")]
    HundredNanoseconds,
}

impl Unit {
    pub(super) fn per_second(self) -> f64 {
        match self {
            Self::Seconds => 1.0,
            Self::Milliseconds => 1e3,
            Self::Microseconds => 1e6,
            Self::Nanoseconds => 1e9,
            Self::HundredNanoseconds => 1e7,
        }
    }
}

/// What a capture's numbers measure.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::Display,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Times {
    /// How long each frame took.
    Durations,
    /// When each frame began. N of them give N - 1 frames.
    Timestamps,
}
