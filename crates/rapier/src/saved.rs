//! The stored form of a [`Driver`](crate::Driver), which is that of its serde derives.
//!
//! Stored drivers must open in every later release. A compact format such as postcard has no field
//! names, so any change to the fields of the driver or of its parts needs a new [`FORMAT`], and a
//! way to read the old one. `tests/data/driver-1.json` shows such a change.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const FORMAT: u32 = 1;

/// The driver's first field, so that a newer format is named before another field is misread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format;

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(FORMAT)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match u32::deserialize(from)? {
            FORMAT => Ok(Self),
            other => Err(de::Error::custom(format_args!(
                "this driver was saved in format {other}, and this release reads format {FORMAT}; \
                 update substep"
            ))),
        }
    }
}

/// Stores an interpolation by its word in a preset.
pub(crate) mod interpolation {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use substep_compat::Interpolation;

    pub(crate) fn serialize<S: Serializer>(how: &Interpolation, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(how.into())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Interpolation, D::Error> {
        let word = String::deserialize(from)?;
        word.parse()
            .map_err(|_| de::Error::custom(format_args!("`{word:.60}` is no interpolation")))
    }
}
