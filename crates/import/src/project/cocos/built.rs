//! A game built by Cocos Creator 3.x.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use substep_compat::Error;

use super::physics;
use crate::files::{Folder, get, get_text, lowercase_name};
use crate::project::location::{Location, marker, root_above};
use crate::project::reading::Reading;
use crate::project::scripts::Dialect;

pub(super) fn detect(root: &Folder) -> Result<Option<Location>, Error> {
    let mut found = Vec::new();
    for path in hashed(root, "src", "settings", "json") {
        let name = root.name_of(&path);
        for telltale in ["\"cocosengine\"", "\"physicsengine\"", "\"launchscene\""] {
            if marker(root, &name, telltale)?.is_some_and(|(_, json)| is_settings(&json)) {
                found.push(path);
                break;
            }
        }
    }
    let settings = live(root, found, "application")?;
    Ok(settings.map(|settings| Location::new(root, settings, read).built()))
}

fn is_settings(json: &Json) -> bool {
    let names_backend =
        get(json, "physics").and_then(|block| get(block, "physicsEngine")).is_some();
    let flat = get(json, "launchScene").is_some() && get(json, "bundleVers").is_some();
    names_backend || flat || get(json, "CocosEngine").is_some()
}

pub(super) fn locate_file(path: &Path, json: &Json) -> Option<Location> {
    is_settings(json).then(|| Location::new(&root_above(path, "src"), path.to_owned(), read))
}

/// The files `stem.extension` and `stem.<hash>.extension` in `folder`.
pub(super) fn hashed(root: &Folder, folder: &str, stem: &str, extension: &str) -> Vec<PathBuf> {
    let mut paths = root.list(folder);
    paths.retain(|path| {
        let name = lowercase_name(path);
        let parts: Vec<&str> = name.split('.').collect();
        matches!(parts[..], [first, last] | [first, _, last] if first == stem && last == extension)
    });
    paths
}

/// Of the settings files that builds have left, the one that the script `loader` names.
fn live(root: &Folder, mut found: Vec<PathBuf>, loader: &str) -> Result<Option<PathBuf>, Error> {
    if found.len() < 2 {
        return Ok(found.pop());
    }
    let names: Vec<String> = found.iter().map(|path| root.name_of(path)).collect();
    let loaders = hashed(root, "", loader, "js").into_iter().flat_map(|path| root.open(&path));
    let text: String = loaders.map(|file| file.text().to_ascii_lowercase()).collect();
    found.retain(|path| text.contains(&lowercase_name(path)));
    if found.len() == 1 {
        return Ok(found.pop());
    }
    Err(Error::new(format!("this build holds several settings files: {}", names.join(", ")))
        .in_file(root.0.display().to_string())
        .with_help("name the one that the game loads"))
}

fn read(location: &Location) -> Result<Reading, Error> {
    let file = location.root.open(&location.settings)?;
    let json = file.object()?;
    let module = file.member(&json, "physics.physicsEngine")?.map(|module| {
        let name = module.as_str().map(|name| name.trim().to_ascii_lowercase());
        name.ok_or_else(|| file.misshapen("physics.physicsEngine", "a module's name"))
    });
    let mut reading = match module.transpose()? {
        // Only the 3D backend is named.
        Some(name) if name.is_empty() => Reading::new("cocos-2d", Dialect::cocos_built(true))?,
        Some(name) => physics::with_modules(&[name], &file, Dialect::cocos_built)?,
        None => {
            let mut reading = Reading::new("cocos", Dialect::cocos_built(false))?;
            reading
                .warn(format!("{}: no physics backend is named, so Bullet is assumed", file.name));
            reading
        }
    };
    reading.set_version(get_text(&json, "CocosEngine"));
    physics::store(&mut reading, &location.root, &file, &json)?;
    Ok(reading)
}
