use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// How much a hazard matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, and often intended.
    Note,
    /// Players can notice it.
    Warning,
    /// The game runs at the wrong speed.
    Error,
}

/// A known fault of fixed-step loops. Its id is its name in kebab case.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Hazard {
    /// The step or the frame times are in another unit than is wanted.
    WrongUnit,
    /// Physics cannot keep up with a lasting frame rate.
    SlowMotion,
    /// A backlog is paid back at a speed that shows.
    FastForward,
    /// The number of steps does not depend on the clock.
    FrameLockedSpeed,
    /// Steps take longer than the time that they simulate.
    Spiral,
    /// Frames about a whole number of steps long run one fewer, then one more.
    BoundaryJitter,
    /// The frame rate and the step rate do not divide.
    RateBeat,
    /// The backlog keeps growing.
    GrowingBacklog,
    /// One frame runs very many steps.
    StepBurst,
    /// A force applied once a frame depends on the frame rate.
    FrameRateForce,
    /// Steps miss or repeat a press that lasts one frame.
    LostInput,
    /// Slow motion runs too few steps to look smooth.
    ChoppySlowMotion,
    /// Forces pile up during a pause.
    PauseKick,
    /// A limit or a cap threw time away.
    LostTime,
    /// A changed setting has no effect.
    DeadSetting,
}

impl Hazard {
    pub(super) fn severity(self) -> Severity {
        match self {
            Self::WrongUnit
            | Self::SlowMotion
            | Self::FastForward
            | Self::FrameLockedSpeed
            | Self::Spiral => Severity::Error,
            Self::PauseKick | Self::LostTime | Self::DeadSetting => Severity::Note,
            _ => Severity::Warning,
        }
    }

    pub(super) fn symptom(self) -> &'static str {
        match self {
            Self::WrongUnit => {
                "Bodies stand still and then leap, or the game hangs or runs far too fast."
            }
            Self::SlowMotion => "On a slow device, everything that physics moves is sluggish.",
            Self::FastForward => "Once the frame rate recovers, the world races.",
            Self::FrameLockedSpeed => "The game's speed follows the display's rate.",
            Self::Spiral => "The frame rate collapses and does not recover.",
            Self::BoundaryJitter => {
                "Motion stutters in spells at a good frame rate, on some launches only."
            }
            Self::RateBeat => "Motion judders all the time on some displays.",
            Self::GrowingBacklog => {
                "Nothing more as yet, but the debt will be paid by racing later."
            }
            Self::StepBurst => "Bodies jump, and the long frame makes the next one long too.",
            Self::FrameRateForce => "Thrust and jumps are stronger on some devices than on others.",
            Self::LostInput => "A press does nothing, or acts twice.",
            Self::ChoppySlowMotion => "Slow motion moves in visible jerks.",
            Self::PauseKick => "A body shoots off when the pause ends.",
            Self::LostTime => "Physics ends up behind timers, music or a server.",
            Self::DeadSetting => "Nothing: the changed setting has no effect.",
        }
    }
}
