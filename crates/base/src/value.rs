//! The value of a setting, and its conversions from text.

#[cfg(feature = "serde")]
mod file;

use std::fmt;

/// The value of a setting or a parameter.
///
/// Text is converted where another type is wanted, so `"1/120"`, `"true"` and `"[0, -10, 0]"` work.
///
/// ```
/// use substep_base::Value;
///
/// assert_eq!(Value::from("1/50").as_number(), Some(0.02));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A number, whole or not.
    Number(f64),
    /// A word, such as `infinite`.
    Text(String),
    /// x, y and z.
    Vector([f64; 3]),
}

impl Value {
    /// The value as a finite number.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number).filter(|number| number.is_finite()),
            Self::Text(text) => parse_number(text),
            _ => None,
        }
    }

    /// The value as true or false.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    /// The value as three finite numbers.
    pub fn as_vector(&self) -> Option<[f64; 3]> {
        match self {
            Self::Vector(vector) => Some(*vector).filter(|v| v.iter().all(|x| x.is_finite())),
            Self::Text(text) => {
                let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
                let parts: Option<Vec<f64>> = inner.split(',').map(parse_number).collect();
                parts?.try_into().ok()
            }
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value as an error quotes it.
    #[doc(hidden)]
    pub fn quoted(&self) -> String {
        match self {
            Self::Text(text) if parse_number(text).is_none() => {
                format!("\"{}\"", text.chars().take(60).collect::<String>())
            }
            other => other.to_string(),
        }
    }
}

fn parse_number(text: &str) -> Option<f64> {
    let finite = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    match text.split_once('/') {
        Some((top, bottom)) => Some(finite(top)? / finite(bottom)?).filter(|n| n.is_finite()),
        None => finite(text),
    }
}

/// Numbers are shown exactly: as `1/60` where that is the same `f64` and the decimal is long.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.write_str(text),
            Self::Vector([x, y, z]) => write!(f, "[{x}, {y}, {z}]"),
            Self::Number(number) => {
                let decimal = number.to_string();
                let rate = (1.0 / number).round();
                if decimal.len() > 24 {
                    write!(f, "{number:e}")
                } else if decimal.len() > 12 && rate > 0.0 && 1.0 / rate == *number {
                    write!(f, "1/{rate}")
                } else {
                    f.write_str(&decimal)
                }
            }
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, f64 => Number, i32 => Number, u32 => Number);
value_from!(&str => Text, String => Text, [f64; 3] => Vector);
