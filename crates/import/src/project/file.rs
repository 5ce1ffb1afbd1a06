//! A settings file. Some hold secrets, so no error here quotes more than the value at fault.

use std::path::Path;

use serde_json::Value as Json;
use substep_base::Source;
use substep_compat::Error;

use crate::json;

const MAX_BYTES: u64 = 256 << 20;
pub(super) const RESTORE: &str = "mend it there, or restore the file from version control";

pub(super) struct File {
    /// Its path in the project. Errors use the whole path, which `source` has.
    pub(super) name: String,
    pub(super) source: Source,
}

impl File {
    pub(super) fn read(path: &Path, name: String) -> Result<Self, Error> {
        if path.exists() && !path.is_file() {
            let error = Error::new("this is not an ordinary file").with_help("restore the file");
            return Err(error.in_file(path.display().to_string()));
        }
        let file = Self { name, source: Source::read(path, MAX_BYTES)? };
        let text = file.text();
        if text.trim_start().starts_with("version https://git-lfs") {
            let cause = "this is a Git LFS pointer, not the file itself";
            return Err(file.error(cause, "run `git lfs pull` in the project"));
        }
        if text.contains('\0') {
            return Err(match super::folder::has_extension(path, "asset") {
                true => file.error(
                    "this asset uses binary serialization",
                    "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text, and save the project",
                ),
                false => file.error("this is binary data, not text", "restore the file from version control"),
            });
        }
        if let Some((line, _)) = file.lines().find(|(_, line)| line.starts_with("<<<<<<< ")) {
            let cause = "the file holds an unresolved merge conflict";
            return Err(file.error_at(line, cause, "finish the merge"));
        }
        Ok(file)
    }

    pub(super) fn text(&self) -> &str {
        &self.source.text
    }

    /// Each line, with its number.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text().lines())
    }

    /// The file as a JSON object.
    pub(super) fn object(&self) -> Result<Json, Error> {
        let json = json::parse(&self.source)?;
        match json.is_object() {
            true => Ok(json),
            false => Err(self.error_at(1, "this is not a JSON object", RESTORE)),
        }
    }

    /// The line of the JSON member at `path`, whose keys are separated by dots.
    pub(super) fn line_of_member(&self, path: &str) -> usize {
        let text = self.text().to_ascii_lowercase();
        let offset = path.to_ascii_lowercase().split('.').fold(0, |from, key| {
            text[from..].find(&format!("\"{key}\"")).map_or(from, |at| from + at)
        });
        self.source.line_of(offset)
    }

    /// The member of `json`, this file's content, at `path`. What leads to it must be objects.
    pub(super) fn member<'a>(&self, json: &'a Json, path: &str) -> Result<Option<&'a Json>, Error> {
        let Some((parent, key)) = path.rsplit_once('.') else { return Ok(get(json, path)) };
        match self.member(json, parent)? {
            Some(found) if !found.is_object() => Err(self.misshapen(parent, "an object")),
            found => Ok(found.and_then(|found| get(found, key))),
        }
    }

    pub(super) fn misshapen(&self, path: &str, expected: &str) -> Error {
        self.error_at(self.line_of_member(path), format!("`{path}` must be {expected}"), RESTORE)
    }

    pub(super) fn error(&self, cause: impl Into<String>, help: &str) -> Error {
        Error::new(cause).in_file(&self.source.name).with_help(help)
    }

    pub(super) fn error_at(&self, line: usize, cause: impl Into<String>, help: &str) -> Error {
        Error::new(cause).at_line(&self.source.name, line).with_help(help)
    }
}

/// The member called `key`, in any letter case. To the engines, null is the same as none.
pub(super) fn get<'a>(json: &'a Json, key: &str) -> Option<&'a Json> {
    let object = json.as_object()?;
    let loosely = || object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|m| m.1);
    object.get(key).or_else(loosely).filter(|value| !value.is_null())
}

pub(super) fn get_text<'a>(json: &'a Json, key: &str) -> Option<&'a str> {
    get(json, key)?.as_str()
}

/// A finite number, which may be stored as a string.
pub(super) fn number(json: &Json) -> Option<f64> {
    let parsed = || json.as_str()?.trim().parse().ok();
    json.as_f64().or_else(parsed).filter(|number: &f64| number.is_finite())
}

/// A vector, stored as a list or with `x`, `y`, `z` and `w`. Parts left out are `default`'s.
pub(super) fn vector<const N: usize>(json: &Json, default: [f64; N]) -> Option<[f64; N]> {
    let mut vector = default;
    for (axis, part) in vector.iter_mut().enumerate() {
        let stored = match json {
            Json::Array(parts) if parts.len() == N => parts.get(axis),
            Json::Object(_) => get(json, ["x", "y", "z", "w"][axis]),
            _ => return None,
        };
        *part = stored.map_or(Some(*part), number)?;
    }
    Some(vector)
}

/// `text` without the spaces and the pair of quotes around it.
pub(super) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
