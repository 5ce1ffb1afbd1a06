//! The tools that write tables, known by their headers.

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
    /// Each line starts with its kind and a date: 02 for the header, and 80 for a sample.
    Afterburner,
    /// The averages that several tools write beside their logs.
    Summary,
    Plain,
}

impl Tool {
    pub(super) fn of(header: &[String]) -> Option<Self> {
        let names: Vec<String> = header.iter().map(|name| fold(name)).collect();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let presents = has("msbetweenpresents") || has("swapchainaddress");
        let is_afterburners = matches!(header, [kind, date, ..]
            if kind.trim_start_matches('0') == "2" && date.contains(':'));
        Some(match () {
            () if presents && has("motherboard") => Self::Ocat,
            () if presents && has("gpu") && has("resolution") => Self::FrameView,
            () if presents => Self::PresentMon,
            () if has("fps") && has("frametime") && has("cpuload") => Self::MangoHud,
            () if has("events") && has("frametime") => Self::Unreal,
            () if has("frameoffset") || has("leftframetimems") => Self::Unity,
            () if has("intendedvsync") && has("vsync") => Self::Gfxinfo,
            () if has("frame") && has("timems") && !has("frametimems") => Self::Fraps,
            () if is_afterburners && (has("frametime") || has("framerate")) => Self::Afterburner,
            () if has("frames") && has("timems") && has("avg") => Self::Summary,
            () if has("01minfps") || (has("avgfps") && has("logname")) => Self::Summary,
            () => return None,
        })
    }

    /// Whether a line that starts with this cell can be a row of the table.
    #[inline]
    pub(super) fn has_row(self, first: &[u8]) -> bool {
        self != Self::Afterburner || first == b"80"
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
            Self::Afterburner => "MSI Afterburner",
            Self::Summary | Self::Plain => "table",
        }
    }
}
