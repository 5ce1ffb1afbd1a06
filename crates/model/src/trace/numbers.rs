//! The numbers of traces and recordings, and their lists with one entry a frame.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, Deserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use substep_base::{Error, ErrorKind, Value, refuse};

use super::Trace;

/// A number, which may stand in quotes. `null` is NaN, since that is how JSON writes one.
#[derive(Clone, Copy, Serialize)]
pub struct Number(pub f64);

/// A whole number from 0, which may be written as `3.0` or `"3"`.
#[derive(Clone, Copy, Serialize)]
pub struct Count(pub u32);

/// A list of exactly `N` numbers.
pub struct Vector<const N: usize>([f64; N]);

/// Holds what an error calls the expected value.
struct NumberVisitor(&'static str);

impl Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_unit<E>(self) -> Result<f64, E> {
        Ok(f64::NAN)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        let number = text.trim().parse().ok().or_else(|| Value::from(text).as_number());
        number.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NumberVisitor("a number")).map(Self)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a whole number from 0";
        match from.deserialize_any(NumberVisitor(EXPECTED))? {
            number if f64::from(number as u32) == number => Ok(Self(number as u32)),
            number if number.is_nan() => Err(de::Error::invalid_type(Unexpected::Unit, &EXPECTED)),
            number => Err(de::Error::invalid_value(Unexpected::Float(number), &EXPECTED)),
        }
    }
}

impl<'de, const N: usize> Deserialize<'de> for Vector<N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match <[Number; N]>::try_from(Vec::deserialize(from)?) {
            Ok(parts) => Ok(Self(parts.map(|part| part.0))),
            Err(parts) => Err(de::Error::invalid_length(parts.len(), &&*format!("{N} numbers"))),
        }
    }
}

/// What a list can hold for each frame.
pub trait Entry: Copy + 'static {
    /// How a file writes it.
    type Written: DeserializeOwned;

    fn from_written(written: Self::Written) -> Self;
}

impl Entry for f64 {
    type Written = Number;

    fn from_written(number: Number) -> Self {
        number.0
    }
}

impl Entry for u32 {
    type Written = Count;

    fn from_written(count: Count) -> Self {
        count.0
    }
}

impl<const N: usize> Entry for [f64; N] {
    type Written = Vector<N>;

    fn from_written(vector: Vector<N>) -> Self {
        vector.0
    }
}

/// A list with one entry a frame. Without `KEEP`, reading checks and counts the entries only.
pub struct Frames<'a, T: Entry, const KEEP: bool = true> {
    /// Empty if they were not kept.
    pub entries: Cow<'a, [T]>,
    pub(crate) length: usize,
}

impl<'a, T: Entry> Frames<'a, T> {
    pub(crate) fn of(entries: &'a [T]) -> Self {
        Self { entries: entries.into(), length: entries.len() }
    }
}

impl<T: Entry + Serialize> Serialize for Frames<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.entries.serialize(to)
    }
}

impl<'de, T: Entry, const KEEP: bool> Deserialize<'de> for Frames<'_, T, KEEP> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(FramesVisitor(PhantomData))
    }
}

struct FramesVisitor<T, const KEEP: bool>(PhantomData<T>);

impl<'de, T: Entry, const KEEP: bool> Visitor<'de> for FramesVisitor<T, KEEP> {
    type Value = Frames<'static, T, KEEP>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list with an entry for each frame")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut entries, mut length) = (Vec::new(), 0);
        while let Some(written) = list.next_element()? {
            length += 1;
            if KEEP {
                let pushed = push_frame(&mut entries, T::from_written(written));
                pushed.map_err(|error| refuse::<A::Error>("", &error))?;
            }
        }
        entries.shrink_to_fit();
        Ok(Frames { entries: entries.into(), length })
    }
}

/// Adds one frame's entry, within the limit on frames and the memory that there is.
#[inline]
pub fn push_frame<T>(list: &mut Vec<T>, entry: T) -> Result<(), Error> {
    if list.len() == list.capacity() {
        grow(list)?;
    }
    list.push(entry);
    Ok(())
}

/// Grows by a quarter, since doubling would ask for up to 16 bytes a frame.
#[cold]
fn grow<T>(list: &mut Vec<T>) -> Result<(), Error> {
    let more = (list.len() / 4 + 8).min(Trace::MAX_FRAMES.saturating_sub(list.len()));
    if more == 0 {
        return Err(too_many_frames());
    }
    list.try_reserve_exact(more).map_err(|_| {
        Error::new(format!("there is no memory for more than {} frames", list.len()))
            .with_kind(ErrorKind::TooLarge)
            .with_help("split the file, or keep the part that matters")
    })
}

/// The error for more than [`Trace::MAX_FRAMES`].
#[cold]
pub fn too_many_frames() -> Error {
    Error::new(format!("the file is over the limit of {} frames", Trace::MAX_FRAMES))
        .with_kind(ErrorKind::TooLarge)
        .with_help("split it, or keep the part that matters")
}
