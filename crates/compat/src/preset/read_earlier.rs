//! Reads a `before` table, which says how something was in earlier versions of the engine.

use std::cmp::Reverse;

use super::walker::{Node, Table};
use crate::version::Versioned;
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

/// Lays `table`, which holds `keys` and may have a `before`, over what a preset has inherited.
pub(super) fn lay_over<T: Clone>(
    table: &Table<'_>,
    keys: &[&str],
    inherited: &mut Versioned<T>,
    read: fn(&Table<'_>, &mut T) -> Result<(), Error>,
) -> Result<(), Error> {
    table.allow_only(&[keys, &["before"]].concat())?;
    read(table, &mut inherited.newest)?;
    let Some(before) = table.optional("before", Node::table)? else {
        return inherited.earlier.iter_mut().try_for_each(|(_, then)| read(table, then));
    };
    let mut then = inherited.newest.clone();
    inherited.earlier.clear();
    for (version, table) in newest_first(&before, keys)? {
        read(&table, &mut then)?;
        inherited.earlier.push((version, then.clone()));
    }
    Ok(())
}
