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
        // The first that fits counts, since several tools extend PresentMon's header.
        let signs = [
            (Self::Ocat, presents && has("motherboard")),
            (Self::FrameView, presents && has("gpu") && has("resolution")),
            (Self::PresentMon, presents),
            (Self::MangoHud, has("fps") && has("frametime") && has("cpuload")),
            (Self::Unreal, has("events") && has("frametime")),
            (Self::Unity, has("frameoffset") || has("leftframetimems")),
            (Self::Gfxinfo, has("intendedvsync") && has("vsync")),
            (Self::Fraps, has("frame") && has("timems") && !has("frametimems")),
            (Self::Afterburner, is_afterburners && (has("frametime") || has("framerate"))),
            (Self::Summary, has("frames") && has("timems") && has("avg")),
            (Self::Summary, has("01minfps") || (has("avgfps") && has("logname"))),
        ];
        signs.into_iter().find_map(|(tool, fits)| fits.then_some(tool))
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
