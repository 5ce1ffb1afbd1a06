//! A [`Value`] in a file: a flag, a number, a text or three numbers.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::Value;

/// A whole number is written without a point. Every finite number reads back as the same bits.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let is_whole = |number: f64| (number as i64 as f64).to_bits() == number.to_bits();
        match self {
            Self::Bool(flag) => to.serialize_bool(*flag),
            Self::Number(number) if is_whole(*number) && number.abs() < 1e15 => {
                to.serialize_i64(*number as i64)
            }
            Self::Number(number) => to.serialize_f64(*number),
            Self::Text(text) => to.serialize_str(text),
            Self::Vector(parts) => parts.map(Self::Number).serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, text, true, false or three numbers")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Value, A::Error> {
        let parts = Vec::<Value>::deserialize(SeqAccessDeserializer::new(list))?;
        let numbers: Option<Vec<f64>> = parts.iter().map(Value::as_number).collect();
        let vector = numbers.and_then(|numbers| numbers.try_into().ok());
        vector.map(Value::Vector).ok_or_else(|| de::Error::invalid_value(Unexpected::Seq, &self))
    }
}
