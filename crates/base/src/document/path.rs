//! The way from a document's top to one of its values, and where that value stands in the text.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use serde_json::value::RawValue;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};

/// Longer keys are cut in a message.
const LONGEST_KEY: usize = 60;

pub(super) enum Step {
    Key(String),
    Index(usize),
}

#[derive(Default)]
pub(super) struct Path(pub(super) Vec<Step>);

impl From<&serde_path_to_error::Path> for Path {
    fn from(path: &serde_path_to_error::Path) -> Self {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } | Segment::Enum { variant: key } => Some(Step::Key(key.clone())),
            Segment::Unknown => None,
        };
        Self(path.iter().map_while(step).collect())
    }
}

impl Path {
    /// Goes on along a path that is written as `body[1].name`.
    pub(super) fn extend(&mut self, written: &str) {
        let parts = written.split(['.', '[', ']']).filter(|part| !part.is_empty());
        self.0.extend(parts.map(|part| part.parse().map_or(Step::Key(part.into()), Step::Index)));
    }

    pub(super) fn last_key(&self) -> Option<&str> {
        match self.0.last()? {
            Step::Key(key) => Some(key),
            Step::Index(_) => None,
        }
    }

    /// The bytes of the value, or of its key.
    pub(super) fn span_in_json(&self, text: &str, of_key: bool) -> Option<Range<usize>> {
        let mut value = text.trim_start();
        for step in &self.0 {
            let inner: &RawValue = match step {
                Step::Key(key) => {
                    serde_json::from_str::<HashMap<String, &RawValue>>(value).ok()?.get(key)?
                }
                Step::Index(index) => {
                    serde_json::from_str::<Vec<&RawValue>>(value).ok()?.get(*index)?
                }
            };
            value = inner.get();
        }
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        match self.last_key().filter(|_| of_key) {
            Some(key) => text[..start].rfind(key).map(|start| start..start + key.len()),
            None => Some(start..start + value.len()),
        }
    }

    /// The bytes of the value, or of its key.
    pub(super) fn span_in_toml(&self, text: &str, of_key: bool) -> Option<Range<usize>> {
        let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let (mut value, mut span, mut key_span) = (&root, 0..0, 0..0);
        for step in &self.0 {
            let inner = match step {
                Step::Key(key) => {
                    let (key, inner) = value.as_table()?.get_key_value(key.as_str())?;
                    key_span = key.span();
                    inner
                }
                Step::Index(index) => value.as_array()?.get(*index)?,
            };
            (value, span) = (inner.get_ref(), inner.span());
        }
        Some(if of_key { key_span } else { span })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) if depth == 0 => write!(f, "{key:.LONGEST_KEY$}"),
            Step::Key(key) => write!(f, ".{key:.LONGEST_KEY$}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
