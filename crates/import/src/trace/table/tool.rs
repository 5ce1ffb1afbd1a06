//! The tools that write tables, known by their headers.

use memchr::memmem;
use substep_compat::Error;

use crate::trace::names::fold;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    PresentMon,
    Ocat,
    FrameView,
    MangoHud,
    Fraps,
    Unreal,
    Unity,
    Gfxinfo,
    SurfaceFlinger,
    /// The averages that several tools write beside their logs.
    Summary,
    Plain,
}

impl Tool {
    pub(super) fn of(header: &[String]) -> Option<Self> {
        let names: Vec<String> = header.iter().map(|name| fold(name)).collect();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let presents = has("msbetweenpresents") || has("swapchainaddress");
        Some(match () {
            () if presents && has("motherboard") => Self::Ocat,
            () if presents && has("gpu") && has("resolution") => Self::FrameView,
            () if presents => Self::PresentMon,
            () if has("fps") && has("frametime") && has("cpuload") => Self::MangoHud,
            () if has("events") && has("frametime") => Self::Unreal,
            () if has("frameoffset") || has("leftframetimems") => Self::Unity,
            () if has("intendedvsync") && has("vsync") => Self::Gfxinfo,
            () if has("frame") && has("timems") && !has("frametimems") => Self::Fraps,
            () if has("frames") && has("timems") && has("avg") => Self::Summary,
            () if has("01minfps") || (has("avgfps") && has("logname")) => Self::Summary,
            () => return None,
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::PresentMon => "PresentMon",
            Self::Ocat => "OCAT",
            Self::FrameView => "FrameView",
            Self::MangoHud => "MangoHud",
            Self::Fraps => "FRAPS",
            Self::Unreal => "Unreal CSV profiler",
            Self::Unity => "Unity Profile Analyzer",
            Self::Gfxinfo => "Android gfxinfo",
            Self::SurfaceFlinger => "Android SurfaceFlinger",
            Self::Summary | Self::Plain => "table",
        }
    }
}

pub(super) fn summary_only() -> Error {
    Error::new("this is the summary of a capture, and has no frames")
        .with_help("give the log that the tool wrote beside it, with one row a frame")
}

pub(super) fn not_a_capture(text: &[u8]) -> Error {
    match memmem::find(text, b"Graphics Acceleration Info") {
        Some(_) => super::android::no_frames(),
        None => Error::new("found no frame times in the file").with_help(
            "give a profiler's log of every frame, a JSON trace, or a list with one time a line",
        ),
    }
}
