//! Cocos Creator: projects of 3.x and 2.x, and the games built from them.

pub(super) mod assets;
mod built;
mod editor;
mod physics;
mod version2;

use std::path::Path;

use serde_json::Value as Json;
use substep_compat::Error;

use super::find::Site;
use super::folder::Folder;

pub(super) use version2::site_of_script;

pub(super) fn detect(root: &Folder) -> Result<Option<Site>, Error> {
    for detect in [editor::detect, version2::detect, built::detect] {
        if let Some(site) = detect(root)? {
            return Ok(Some(site));
        }
    }
    Ok(None)
}

/// The project that the file at `path`, which holds `json`, belongs to.
pub(super) fn site_of_file(path: &Path, json: &Json) -> Result<Option<Site>, Error> {
    let site = version2::site_of_file(path, json)?.or_else(|| built::site_of_file(path, json));
    Ok(site.or_else(|| editor::site_of_file(path, json)))
}
