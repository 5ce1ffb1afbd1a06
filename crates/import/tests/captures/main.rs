//! Frame-time captures. Every file here is made up, in the layout of its tool.

mod browsers;
mod dialects;
mod errors;
mod guesses;
mod limits;
mod lists;
mod tools;

use substep_import::trace::{Capture, Options, read_from};

/// `flags` is as on the command line: `--unit ms --column dt`.
fn options(flags: &str) -> Options {
    let mut options = Options::default();
    for flag in flags.split("--").skip(1) {
        match flag.trim().split_once(' ').unwrap() {
            ("process", value) => options.process = Some(value.into()),
            ("column", value) => options.column = Some(value.into()),
            ("unit", value) => options.unit = Some(value.parse().unwrap()),
            ("times", value) => options.times = Some(value.parse().unwrap()),
            (other, _) => panic!("no option {other}"),
        }
    }
    options
}

/// Reads `file`, and holds its frames against `expected`, in milliseconds.
#[track_caller]
fn read(file: impl AsRef<[u8]>, flags: &str, expected: &[f64]) -> Capture {
    let capture = read_from("capture", file.as_ref(), &options(flags)).unwrap();
    let found: Vec<f64> = capture.trace.dt.iter().map(|dt| (dt * 1e9).round() / 1e6).collect();
    assert_eq!(found, expected, "{}", String::from_utf8_lossy(file.as_ref()));
    capture
}

/// The same for a file that needs no warning. Gives the summary.
#[track_caller]
fn clean(file: impl AsRef<[u8]>, flags: &str, expected: &[f64]) -> String {
    let capture = read(file, flags, expected);
    assert_eq!(capture.warnings, [""; 0]);
    capture.summary
}

/// The same for a file that needs one. Gives the warnings.
#[track_caller]
fn warned(file: impl AsRef<[u8]>, flags: &str, expected: &[f64]) -> String {
    let capture = read(file, flags, expected);
    assert_ne!(capture.warnings, [""; 0]);
    capture.warnings.join("\n")
}

#[track_caller]
fn refused(file: impl AsRef<[u8]>, flags: &str) -> String {
    read_from("capture", file.as_ref(), &options(flags)).unwrap_err().to_string()
}
