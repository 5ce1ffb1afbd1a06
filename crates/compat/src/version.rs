//! Engines' version numbers, and the ranges of them in which a rule holds.

use std::cmp::Ordering;

use crate::{Error, Value};

/// The name under which a version is given, wherever settings are.
pub(crate) const NAME: &str = "version";
/// More characters than any version has.
const MAX_LENGTH: usize = 32;

/// The versions from `since` on, and below `before`. An end that is left out is open.
#[derive(Clone, Debug, Default)]
pub(crate) struct VersionRange {
    pub(crate) since: Option<String>,
    pub(crate) before: Option<String>,
}

impl VersionRange {
    pub(crate) fn is_open(&self) -> bool {
        self.since.is_none() && self.before.is_none()
    }

    /// No version stands for the newest one.
    pub(crate) fn contains(&self, version: Option<&str>) -> bool {
        self.since.as_ref().is_none_or(|since| !is_before(version, since))
            && self.before.as_ref().is_none_or(|before| is_before(version, before))
    }
}

/// Something as the newest version has it, and as earlier ones had.
#[derive(Clone, Debug, Default)]
pub(crate) struct Versioned<T> {
    pub(crate) newest: T,
    /// What it was before each of these versions, from the newest to the oldest.
    pub(crate) earlier: Vec<(String, T)>,
}

impl<T> Versioned<T> {
    pub(crate) fn get(&self, version: Option<&str>) -> &T {
        let earlier = self.earlier.iter().rfind(|(before, _)| is_before(version, before));
        earlier.map_or(&self.newest, |(_, then)| then)
    }
}

fn is_before(version: Option<&str>, bound: &str) -> bool {
    version.is_some_and(|version| compare(version, bound).is_lt())
}

/// Compares the parts that both have, so "3.8" equals every 3.8.x.
pub(crate) fn compare(version: &str, other: &str) -> Ordering {
    let parts = numbers(version).into_iter().zip(numbers(other));
    parts.map(|(a, b)| a.cmp(&b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// "^2022.3.9f1" is 2022, 3, 9, 1.
pub(crate) fn numbers(version: &str) -> Vec<u32> {
    let digits = version.trim_start_matches(['^', '~', '>', '=', 'v', ' ']);
    digits.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

/// `value` as a version. A number is refused, since it cannot tell 3.10 from 3.1.
pub(crate) fn accept(value: &Value) -> Result<String, Error> {
    let is_version = |text: &&str| text.len() <= MAX_LENGTH && !numbers(text).is_empty();
    value.as_text().map(str::trim).filter(is_version).map(str::to_owned).ok_or_else(|| {
        Error::new(format!(
            "a version must be text that starts with a number, found {}",
            value.quoted()
        ))
        .with_help("write the engine's version, in a file or in code with quotes: \"3.7.4\"")
    })
}
