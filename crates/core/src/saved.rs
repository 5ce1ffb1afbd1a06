//! The stored form of a [`Stepper`].
//!
//! Stored steppers must open in every later release: give a new field a `#[serde(default)]`, and
//! never rename one. The same holds for a `FramePacer` and a `PhysicsScale`, which are stored as
//! they are derived.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::count::even::Even;
use crate::count::rhythm::Rhythm;
use crate::filter::FilterState;
use crate::{Config, ConfigError, Stepper};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// First, so that a newer format is named before one of its fields is misread.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    config: Config,
    /// In the unit of `config.clock`.
    backlog: f64,
    filter: FilterState,
    rhythm: Option<Rhythm>,
    even: Option<Even>,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(de::Error::custom(format_args!(
            "this stepper was saved in format {other}, and this release reads format {FORMAT}; \
             update substep"
        ))),
    }
}

impl From<Stepper> for Saved {
    fn from(stepper: Stepper) -> Self {
        let config = *stepper.config();
        let Stepper { backlog, filter, rhythm, even, .. } = stepper;
        Self { format: FORMAT, config, backlog, filter, rhythm, even }
    }
}

impl TryFrom<Saved> for Stepper {
    type Error = ConfigError;

    fn try_from(saved: Saved) -> Result<Self, ConfigError> {
        let Saved { config, backlog, filter, rhythm, even, .. } = saved;
        let damaged = [
            ("backlog", backlog.is_finite()),
            ("filter", filter.is_sound()),
            ("rhythm", rhythm.as_ref().is_none_or(Rhythm::is_sound)),
            ("even", even.as_ref().is_none_or(Even::is_sound)),
        ];
        if let Some(&(parameter, _)) = damaged.iter().find(|(_, sound)| !sound) {
            return Err(ConfigError { parameter, requirement: "as a stepper saved it" });
        }
        let mut stepper = Self::new(config)?;
        stepper.backlog = backlog;
        stepper.filter = filter;
        stepper.rhythm = rhythm;
        stepper.even = even;
        Ok(stepper)
    }
}
