//! Turns serde's messages, which speak of Rust's types, into ones that speak of the file.

use serde_json::Value as Json;

use super::path::{Path, Step};
use crate::{Error, refusal, unknown};

/// Longer values are cut in a message.
const LONGEST_VALUE: usize = 60;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Json,
    Toml,
}

/// An error that still lacks its place in the text.
pub(super) struct Fault {
    pub(super) error: Error,
    pub(super) path: Path,
    /// The fault is the last key of the path, not the value under it.
    pub(super) is_key: bool,
}

impl Format {
    /// `message` is serde's, for the value at `path`.
    pub(super) fn fault(self, mut path: Path, message: &str) -> Fault {
        if let Some((name, known)) = unknown_name(message, "unknown field `") {
            if path.last_key() == Some(name) {
                path.0.pop();
            }
            let error = within(&path, unknown("key", name, &known));
            path.0.push(Step::Key(name.into()));
            return Fault { error, path, is_key: true };
        }
        let error = if let Some((name, known)) = unknown_name(message, "unknown variant `") {
            within(&path, unknown("value", name, &known))
        } else if let Some((found, expected)) = mismatch(message) {
            self.mismatch(&path, found, expected)
        } else if let Some(key) = message.strip_prefix("missing field ") {
            within(&path, Error::new(format!("{key} is missing")).with_help("add it"))
        } else if let Some(key) = message.strip_prefix("duplicate field ") {
            within(&path, Error::new(format!("{key} is given twice")).with_help("keep one of them"))
        } else if let Some((key, error)) = refusal::unpack(message) {
            path.extend(key);
            within(&path, error)
        } else {
            within(&path, Error::new(message))
        };
        Fault { error, path, is_key: false }
    }

    fn mismatch(self, path: &Path, found: &str, expected: &str) -> Error {
        let (expected, example) = match expected.split_once(", such as ") {
            Some((expected, example)) => (expected, serde_json::from_str(example).ok()),
            None => (expected, None),
        };
        let (expected, found) = (self.expected(expected), self.found(found));
        let subject = if path.0.is_empty() { "the file".into() } else { format!("`{path}`") };
        let help = match (example.map(|example| self.write(&example)), path.last_key(), self) {
            (None, ..) => format!("write {expected} there"),
            (Some(value), None, _) => format!("write, for example, `{value}`"),
            (Some(value), Some(key), Self::Json) => {
                format!("write, for example, `\"{key}\": {value}`")
            }
            (Some(value), Some(key), Self::Toml) => {
                format!("write, for example, `{key} = {value}`")
            }
        };
        Error::new(format!("{subject} must be {expected}, found {found:.LONGEST_VALUE$}"))
            .with_help(help)
    }

    fn table(self) -> &'static str {
        match self {
            Self::Json => "an object",
            Self::Toml => "a table",
        }
    }

    fn expected(self, serdes: &str) -> String {
        match serdes {
            "f32" | "f64" => "a number".into(),
            "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number from 0".into(),
            "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number".into(),
            "a boolean" => "true or false".into(),
            "a string" => "text in quotes".into(),
            "a sequence" => "a list".into(),
            "a map" => self.table().into(),
            other if other.starts_with("struct ") => self.table().into(),
            other => other.replace("an array of length", "a list of length"),
        }
    }

    fn found(self, serdes: &str) -> &str {
        let kinds = ["string ", "floating point ", "integer ", "boolean "];
        match serdes {
            "map" => self.table(),
            "sequence" => "a list",
            "unit value" => "null",
            other => match kinds.iter().find_map(|kind| other.strip_prefix(kind)) {
                Some(value) => value.trim_matches('`'),
                None => other,
            },
        }
    }

    /// An example, as it would stand in a file.
    fn write(self, value: &Json) -> String {
        let entry = |(key, value): (&String, &Json)| match self {
            Self::Json => format!("\"{key}\": {}", self.write(value)),
            Self::Toml => format!("{key} = {}", self.write(value)),
        };
        match value {
            Json::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.write(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Json::Object(entries) => {
                format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            single => single.to_string(),
        }
    }
}

fn within(path: &Path, error: Error) -> Error {
    if path.0.is_empty() { error } else { error.prefixed(&format!("in `{path}`")) }
}

/// The name and the known ones in "unknown field `a`, expected one of `b`, `c`".
fn unknown_name<'a>(message: &'a str, start: &str) -> Option<(&'a str, Vec<&'a str>)> {
    let rest = message.strip_prefix(start)?;
    let (name, known) = rest.rsplit_once("`, expected ").or(rest.rsplit_once("`, there are "))?;
    Some((name, known.split('`').skip(1).step_by(2).collect()))
}

/// What was found and what was expected in "invalid type: null, expected f64".
fn mismatch(message: &str) -> Option<(&str, &str)> {
    let starts = ["invalid type: ", "invalid value: ", "invalid length "];
    starts.iter().find_map(|start| message.strip_prefix(start))?.rsplit_once(", expected ")
}
