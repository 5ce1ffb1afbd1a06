//! What is said of a file that has no frames to give.

use substep_base::Error;

pub(super) fn no_frames() -> Error {
    Error::new("the capture has no frames")
        .with_help("capture again while the game runs, or give a list with one frame time a line")
}

pub(super) fn not_a_capture() -> Error {
    Error::new("found no frame times in the file").with_help(
        "give a profiler's log of every frame, a JSON trace, or a list with one time a line",
    )
}

pub(super) fn summary_only() -> Error {
    Error::new("this is the summary of a capture, and has no frames")
        .with_help("give the log that the tool wrote beside it, with one row a frame")
}

pub(super) fn empty_android_dump() -> Error {
    Error::new("the dump has no frames").with_help(
        "run `dumpsys gfxinfo PACKAGE framestats` while the game draws; a game in a SurfaceView \
         needs `dumpsys SurfaceFlinger --latency LAYER`",
    )
}
