//! A game built by Cocos Creator 3.x.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use substep_compat::Error;

use super::physics;
use crate::files::{Folder, get, get_text, lowercase_name};
use crate::project::location::{Location, marker, root_above};
use crate::project::reading::Reading;
use crate::project::scripts::Dialect;

/// The last release whose builds keep all their settings at the top level.
const LAST_FLAT: &str = "3.5";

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
    let settings = live(root, found)?;
    Ok(settings.map(|settings| Location::new(root, settings, read).built()))
}

fn is_settings(json: &Json) -> bool {
    let names_backend =
        get(json, "physics").and_then(|block| get(block, "physicsEngine")).is_some();
    names_backend || is_flat(json) || get(json, "CocosEngine").is_some()
}

fn is_flat(json: &Json) -> bool {
    get(json, "launchScene").is_some() && get(json, "bundleVers").is_some()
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

/// Earlier builds leave their settings files behind. This is the one that `application.js` loads.
fn live(root: &Folder, mut found: Vec<PathBuf>) -> Result<Option<PathBuf>, Error> {
    if found.len() < 2 {
        return Ok(found.pop());
    }
    let names: Vec<String> = found.iter().map(|path| root.name_of(path)).collect();
    let loaders =
        hashed(root, "", "application", "js").into_iter().flat_map(|path| root.open(&path));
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
    let module = module.transpose()?;
    // Only the 3D backend is named.
    let is_2d = module.as_ref().is_some_and(|name| {
        name.is_empty() || physics::is_2d(std::slice::from_ref(name)) == Some(true)
    });
    let mut reading = physics::start(is_2d, Dialect::COCOS.built())?;
    reading.set_version(get_text(&json, "CocosEngine"));
    if reading.version.is_none() && is_flat(&json) {
        reading.assume_version(LAST_FLAT)?;
        reading.ask_for("version", format!(
            "{}: this layout is of Cocos {LAST_FLAT} or earlier, and states no version; for another, add `,version=3.2`",
            file.name
        ));
    }
    match module {
        Some(name) if name.is_empty() => {}
        Some(name) => physics::store_backend(&mut reading, &[name], &file)?,
        None => reading.ask_for(
            "backend",
            format!("{}: no physics backend is named, so Bullet is assumed", file.name),
        ),
    }
    physics::store(&mut reading, &location.root, &file, &json)?;
    Ok(reading)
}
