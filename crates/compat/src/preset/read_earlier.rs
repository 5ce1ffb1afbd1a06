//! Reads a `before` table, which says how something was in earlier versions of the engine.

use std::cmp::Reverse;

use super::walker::Table;
use crate::{Error, version};

const MAX_VERSIONS: usize = 16;

/// Each version, and what was different before it: a table of `keys`.
pub(super) fn newest_first<'a>(
    before: &Table<'a>,
    keys: &[&str],
) -> Result<Vec<(String, Table<'a>)>, Error> {
    let mut entries = Vec::new();
    for node in before.nodes() {
        if entries.len() == MAX_VERSIONS {
            let message = format!("this is over the limit of {MAX_VERSIONS} earlier versions");
            return Err(node.locate_key(Error::new(message)).with_help("remove some"));
        }
        let version = version::accept(&node.key.into()).map_err(|error| node.locate_key(error))?;
        let table = node.table()?;
        table.allow_only(keys).map_err(|error| match table.nodes().first() {
            // TOML reads a bare `3.6` as the key `6` in a table `3`.
            Some(part) if part.key.starts_with(|c: char| c.is_ascii_digit()) => {
                error.with_help("put the version in quotes: `before.\"3.6\"`")
            }
            _ => error,
        })?;
        entries.push((version, table));
    }
    entries.sort_by_key(|(bound, _)| Reverse(version::numbers(bound)));
    Ok(entries)
}
