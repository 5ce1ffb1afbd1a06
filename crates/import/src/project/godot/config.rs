//! The format of `project.godot`. It looks like INI, but a value can span many lines.

use substep_compat::Error;

use crate::files::{File, RESTORE};

pub(super) struct Entry<'a> {
    /// With its section, in lower case: `physics/common/physics_jitter_fix`.
    pub(super) key: String,
    pub(super) value: &'a str,
    pub(super) line: usize,
}

/// More characters than any section's name has.
const MAX_SECTION: usize = 256;

pub(super) fn parse<'a>(
    file: &'a File,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entry<'a>>, Error> {
    let (mut entries, mut section) = (Vec::new(), String::new());
    let (mut rest, mut line) = (file.text(), 1);
    while !rest.is_empty() {
        let (length, closed) = statement(rest);
        let text = rest[..length].trim();
        let header = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        match (header.filter(|name| name.len() <= MAX_SECTION), text.split_once('=')) {
            _ if text.is_empty() => {}
            (Some(name), None) => section = name.trim().to_ascii_lowercase() + "/",
            (_, Some((key, value))) if closed && !text.starts_with('[') => {
                let key = section.clone() + &key.trim().to_ascii_lowercase();
                entries.push(Entry { key, value: value.trim(), line });
            }
            // The editor sorts the sections, so a cut after `[physics]` loses nothing of ours.
            _ if !rest.trim_end().contains('\n') && section.as_str() > "physics/" => {
                warnings.push(format!("{}:{line}: the last line is cut short", file.name));
            }
            _ if closed => {
                return Err(file.error_at(line, "expected `key=value` or `[section]`", RESTORE));
            }
            _ => return Err(file.error_at(line, "a bracket or quote is never closed", RESTORE)),
        }
        line += rest[..length].matches('\n').count() + 1;
        rest = rest[length..].split_once('\n').map_or("", |(_comment, next)| next);
    }
    Ok(entries)
}

/// The length of the statement that starts `text`, and whether all that it opens is closed.
fn statement(text: &str) -> (usize, bool) {
    let (mut depth, mut quoted, mut escaped, mut comment) = (0_usize, false, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if comment => comment = byte != b'\n',
            _ if escaped => escaped = false,
            b'\\' if quoted => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'\n' | b';' | b'#' if depth == 0 => return (at, true),
            b';' => comment = true,
            _ => {}
        }
    }
    (text.len(), depth == 0 && !quoted)
}
