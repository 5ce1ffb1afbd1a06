//! Lets a reader take what it needs from JSON of an unknown shape, as `serde_json` streams by.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use substep_base::{Error, refuse};

/// A JSON value that is neither a list nor an object.
#[derive(Clone, Copy)]
pub(super) enum Scalar<'a> {
    Number(f64),
    Text(&'a str),
    Flag(bool),
    Null,
}

/// What a reader does with one JSON value. It skips the kinds that it has no method for.
pub(super) trait Walker: Sized {
    fn scalar(self, _: Scalar<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn list<'de, A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        skip_list(list)
    }

    fn object<'de, A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        skip_object(object)
    }
}

pub(super) fn skip_list<'de, A: SeqAccess<'de>>(list: A) -> Result<(), A::Error> {
    IgnoredAny.visit_seq(list).map(drop)
}

pub(super) fn skip_object<'de, A: MapAccess<'de>>(object: A) -> Result<(), A::Error> {
    IgnoredAny.visit_map(object).map(drop)
}

/// Skips the value of the key that was just read.
pub(super) fn skip_value<'de, A: MapAccess<'de>>(object: &mut A) -> Result<(), A::Error> {
    object.next_value::<IgnoredAny>().map(drop)
}

/// A [`Walker`] in the form that serde takes.
pub(super) struct Walk<W>(pub(super) W);

impl<W: Walker> Walk<W> {
    fn scalar<E: de::Error>(self, scalar: Scalar<'_>) -> Result<(), E> {
        self.0.scalar(scalar).map_err(|error| refuse("", &error))
    }
}

impl<'de, W: Walker> DeserializeSeed<'de> for Walk<W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de, W: Walker> Visitor<'de> for Walk<W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only a line of JSON Lines can be of the wrong kind.
        f.write_str("an object on each line")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.scalar(Scalar::Number(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.scalar(Scalar::Text(text))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.scalar(Scalar::Flag(flag))
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.scalar(Scalar::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        self.0.list(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        self.0.object(object)
    }
}
