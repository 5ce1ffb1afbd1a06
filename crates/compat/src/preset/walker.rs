//! A TOML document whose every value knows its place, so that errors can point at it.
//!
//! It is walked by hand, since serde's derives cannot say "did you mean" and would double the size
//! of the WebAssembly build.

use std::ops::Range;
use std::str::FromStr;

use strum::VariantNames;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Value};
use substep_base::{Source, unknown};

/// Parses `source`, and gives its top-level table to `read`.
pub(super) fn parse_toml<T>(
    source: &Source,
    read: impl FnOnce(Table<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let root = DeTable::parse(&source.text).map_err(|error| {
        Error::new(format!("this is not valid TOML: {}", error.message()))
            .at(source, error.span().unwrap_or(0..0))
            .with_help("write `key = value`, with text and fractions in quotes: `step = \"1/60\"`")
    })?;
    read(Table { source, span: 0..0, entries: root.get_ref() })
}

#[derive(Clone)]
pub(super) struct Table<'a> {
    source: &'a Source,
    span: Range<usize>,
    entries: &'a DeTable<'a>,
}

/// A value, and the key that it stands under.
#[derive(Clone)]
pub(super) struct Node<'a> {
    source: &'a Source,
    pub(super) key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Table<'a> {
    /// The entries, in the file's order.
    pub(super) fn nodes(&self) -> Vec<Node<'a>> {
        let mut nodes: Vec<_> = self.unordered().collect();
        nodes.sort_unstable_by_key(|node| node.key_span.start);
        nodes
    }

    fn unordered(&self) -> impl Iterator<Item = Node<'a>> {
        let source = self.source;
        self.entries.iter().map(move |(key, value)| Node {
            source,
            key: key.get_ref(),
            key_span: key.span(),
            value,
        })
    }

    pub(super) fn get(&self, key: &str) -> Option<Node<'a>> {
        self.unordered().find(|node| node.key == key)
    }

    /// Reads `key` where it is there.
    pub(super) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Node<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// `example` is a value to suggest where the key is missing.
    pub(super) fn require(&self, key: &str, example: &str) -> Result<Node<'a>, Error> {
        self.get(key).ok_or_else(|| {
            self.locate(Error::new(format!("`{key}` is missing")))
                .with_help(format!("add it, as in `{key} = {example}`"))
        })
    }

    /// Refuses any other key, since a misspelt one would be ignored in silence.
    pub(super) fn allow_only(&self, keys: &[&str]) -> Result<(), Error> {
        match self.unordered().find(|node| !keys.contains(&node.key)) {
            Some(node) => Err(node.locate_key(unknown("key", node.key, keys))),
            None => Ok(()),
        }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error.at(self.source, self.span.clone())
    }
}

impl<'a> Node<'a> {
    pub(super) fn span(&self) -> Range<usize> {
        self.value.span()
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error.at(self.source, self.span())
    }

    pub(super) fn locate_key(&self, error: Error) -> Error {
        error.at(self.source, self.key_span.clone())
    }

    /// "`key` must be `expected`, found ...". `example` is a value to suggest.
    pub(super) fn mismatch(&self, expected: &str, example: &str) -> Error {
        let found = match self.value.get_ref() {
            DeValue::Table(_) => "a table".to_owned(),
            DeValue::Array(_) => "a list".to_owned(),
            _ => self.source.text.get(self.span()).unwrap_or_default().chars().take(60).collect(),
        };
        self.locate(Error::new(format!("`{}` must be {expected}, found {found}", self.key)))
            .with_help(format!("write, for example, `{} = {example}`", self.key))
    }

    pub(super) fn as_table(&self) -> Option<Table<'a>> {
        let entries = self.value.get_ref().as_table()?;
        Some(Table { source: self.source, span: self.span(), entries })
    }

    pub(super) fn table(&self) -> Result<Table<'a>, Error> {
        self.as_table().ok_or_else(|| self.mismatch("a table", "{ ... }"))
    }

    pub(super) fn list(&self) -> Result<Vec<Node<'a>>, Error> {
        let items = self.value.get_ref().as_array();
        let items = items.ok_or_else(|| self.mismatch("a list", "[ ... ]"))?;
        Ok(items.iter().map(|value| Node { value, ..self.clone() }).collect())
    }

    pub(super) fn text(&self) -> Result<&'a str, Error> {
        self.value.get_ref().as_str().ok_or_else(|| self.mismatch("text in quotes", "\"...\""))
    }

    pub(super) fn string(&self) -> Result<String, Error> {
        self.text().map(str::to_owned)
    }

    pub(super) fn strings(&self) -> Result<Vec<String>, Error> {
        self.list()?.iter().map(Node::string).collect()
    }

    pub(super) fn boolean(&self) -> Result<bool, Error> {
        let flag = self.scalar().and_then(|value| value.as_bool());
        flag.ok_or_else(|| self.mismatch("true or false", "true"))
    }

    /// A finite number, also where it is written as text or as a fraction.
    pub(super) fn number(&self) -> Result<f64, Error> {
        let number = self.scalar().and_then(|value| value.as_number());
        number.ok_or_else(|| self.mismatch("a finite number", "1"))
    }

    pub(super) fn choice<T: FromStr + VariantNames>(&self) -> Result<T, Error> {
        let text = self.text()?;
        let parsed = text.trim().to_ascii_lowercase().parse();
        parsed.map_err(|_| self.locate(unknown(&format!("`{}`", self.key), text, T::VARIANTS)))
    }

    pub(super) fn value(&self) -> Result<Value, Error> {
        if let Some(value) = self.scalar() {
            return Ok(value);
        }
        match self.list().as_deref() {
            Ok([x, y, z]) => Ok(Value::Vector([x.number()?, y.number()?, z.number()?])),
            Ok(_) => Err(self.mismatch("a single value or three numbers", "[0, -10, 0]")),
            Err(_) => Err(self.mismatch("a number, text, true, false or three numbers", "1")),
        }
    }

    fn scalar(&self) -> Option<Value> {
        Some(match self.value.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Float(float) => Value::Number(float.as_str().parse().ok()?),
            DeValue::Integer(whole) => {
                Value::Number(i64::from_str_radix(whole.as_str(), whole.radix()).ok()? as f64)
            }
            _ => return None,
        })
    }
}
