//! The hazards, and how much each matters.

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
            Self::BoundaryJitter
            | Self::RateBeat
            | Self::GrowingBacklog
            | Self::StepBurst
            | Self::FrameRateForce
            | Self::LostInput
            | Self::ChoppySlowMotion => Severity::Warning,
        }
    }
}
