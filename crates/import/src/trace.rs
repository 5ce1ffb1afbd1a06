//! Frame times: traces, profilers' captures, and recordings of engines.
//!
//! Every reader streams, and keeps one `f64` a frame.

mod document;
mod events;
mod guess;
pub(crate) mod input;
pub(crate) mod json;
mod list;
mod names;
mod notation;
pub(crate) mod number;
mod recording;
mod series;
mod streams;
mod table;

use std::io::Read;
use std::path::Path;

use substep_compat::Error;
use substep_model::{Column, Recording, Trace};

use input::Input;
use json::Json;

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
}

impl Unit {
    fn per_second(self) -> f64 {
        match self {
            Self::Seconds => 1.0,
            Self::Milliseconds => 1e3,
            Self::Microseconds => 1e6,
            Self::Nanoseconds => 1e9,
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

/// A trace, and how it was read.
///
/// ```
/// use substep_import::trace::{Options, read_from};
///
/// let fraps = "Frame, Time (ms)\n1, 0.000\n2, 20.000\n3, 40.000\n";
/// let capture = read_from("game.csv", fraps.as_bytes(), &Options::default())?;
/// assert_eq!(capture.trace.dt, [0.02, 0.02]);
/// assert_eq!(capture.summary, "FRAPS, `Time (ms)`, timestamps in ms, 2 frames, 50.0 fps");
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capture {
    /// The frames, in seconds.
    pub trace: Trace,
    /// One line: the format, the column, the unit, the frames and their mean rate.
    pub summary: String,
    /// What the user should know before trusting it, a line each.
    pub warnings: Vec<String>,
}

/// Reads a trace or a capture. The format is found from the content, not from the name.
pub fn read(path: &Path, options: &Options) -> Result<Capture, Error> {
    read_from(&path.display().to_string(), input::open(path)?, options)
}

/// The same as [`read`], from any stream. Errors call it `name`. It needs no buffering.
pub fn read_from(name: &str, reader: impl Read, options: &Options) -> Result<Capture, Error> {
    capture(Input::new(name, reader)?, options).map_err(|error| error.in_file(name))
}

fn capture(input: Input<'_>, options: &Options) -> Result<Capture, Error> {
    let name = input::file_name(input.name);
    let (series, events) = match Json::starts(&input) {
        true => document::read(Json::new(input), options)?,
        false => (table::read(input, options)?, Vec::new()),
    };
    let mut capture = series.into_capture(name, options)?;
    capture.trace.events = events;
    Ok(capture)
}

/// Reads what an engine did with a trace: a recording, or with `scene` and `bodies` a trajectory.
/// Every number is the `f64` that was written.
pub fn read_recording(path: &Path) -> Result<Recording, Error> {
    let name = path.display().to_string();
    recording::read(Input::new(&name, input::open(path)?)?).map_err(|error| error.in_file(&name))
}

/// The same as [`read_recording`], but the lists that [`Column`] names are checked and not kept.
#[doc(hidden)]
pub fn read_recording_without_columns(path: &Path) -> Result<Recording, Error> {
    let mut recording = read_recording(path)?;
    recording.steps = None;
    recording.step_dt = None;
    recording.accumulator = None;
    recording.frame_dt = None;
    Ok(recording)
}

/// Calls `each` with every number of the lists that [`Column`] names, one list after another.
#[doc(hidden)]
pub fn stream_columns(path: &Path, mut each: impl FnMut(Column, f64)) -> Result<(), Error> {
    let Recording { steps, step_dt, accumulator, frame_dt, .. } = read_recording(path)?;
    steps.into_iter().flatten().for_each(|steps| each(Column::Steps, steps.into()));
    step_dt.into_iter().flatten().for_each(|seconds| each(Column::StepDt, seconds));
    accumulator.into_iter().flatten().for_each(|seconds| each(Column::Accumulator, seconds));
    frame_dt.into_iter().flatten().for_each(|seconds| each(Column::FrameDt, seconds));
    Ok(())
}
