//! What a scene holds and its bodies do not.

use std::collections::BTreeMap;

const MAX_NAMES: usize = 12;

/// For each thing, the first nodes that have it, and how many more do.
#[derive(Default)]
pub(super) struct LeftOut(BTreeMap<String, (Vec<String>, usize)>);

impl LeftOut {
    pub(super) fn add(&mut self, thing: &str, node: &str) {
        let (names, more) = self.0.entry(thing.to_owned()).or_default();
        if names.len() < MAX_NAMES { names.push(node.to_owned()) } else { *more += 1 }
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let line = |(thing, (names, more)): (String, (Vec<String>, usize))| match more {
            0 => format!("{thing}: {}", names.join(", ")),
            _ => format!("{thing}: {} and {more} more", names.join(", ")),
        };
        self.0.into_iter().map(line).collect()
    }
}
