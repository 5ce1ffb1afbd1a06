//! Cocos Creator: projects of 3.x and 2.x, and the games built from them.

mod built;
mod editor;
mod physics;
mod version2;

use std::path::Path;

use serde_json::Value as Json;
use substep_compat::Error;

use super::location::Location;
use crate::files::Folder;

pub(super) use version2::locate_script;

pub(super) fn detect(root: &Folder) -> Result<Option<Location>, Error> {
    for detect in [editor::detect, version2::detect, built::detect] {
        if let Some(location) = detect(root)? {
            return Ok(Some(location));
        }
    }
    Ok(None)
}

/// The project that the file at `path`, which holds `json`, belongs to.
pub(super) fn locate_file(path: &Path, json: &Json) -> Result<Option<Location>, Error> {
    let location = version2::locate_file(path, json)?.or_else(|| built::locate_file(path, json));
    Ok(location.or_else(|| editor::locate_file(path, json)))
}
