//! A Cocos Creator 3.x project, as the editor keeps it.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use substep_compat::Error;

use super::physics;
use crate::files::{File, Folder, get, get_text, is_named, lowercase_name, parent};
use crate::project::location::{Location, marker};
use crate::project::reading::Reading;
use crate::project::scripts::Dialect;

pub(super) fn detect(root: &Folder) -> Result<Option<Location>, Error> {
    if live_layout(root).is_some() {
        return Ok(Some(location(root)));
    }
    let package = marker(root, "package.json", "\"uuid\"")?;
    let package =
        package.map_or_else(|| marker(root, "package.json", "\"creator\""), |p| Ok(Some(p)))?;
    Ok(package.filter(|(_, json)| is_package(json)).map(|_| location(root)))
}

fn is_package(json: &Json) -> bool {
    creator_version(json).is_some() || get_text(json, "type") == Some("3d")
}

fn creator_version(package: &Json) -> Option<&str> {
    get_text(get(package, "creator")?, "version")
}

/// Its settings are a `project.json`, which need not exist.
fn location(root: &Folder) -> Location {
    let packages = live_layout(root).unwrap_or_else(|| root.0.join("settings/v2/packages"));
    Location::new(root, project_json(packages), read)
}

fn project_json(packages: PathBuf) -> PathBuf {
    let packages = Folder(packages);
    packages.find("project.json").unwrap_or_else(|| packages.0.join("project.json"))
}

pub(super) fn locate_file(path: &Path, json: &Json) -> Option<Location> {
    let folder = parent(path);
    if is_package(json) {
        return Some(location(&Folder(folder)));
    }
    let settings = parent(&parent(&folder));
    let in_place = is_named(&folder, "packages") && is_named(&settings, "settings");
    let root = Folder(if in_place { parent(&settings) } else { folder.clone() });
    let has = |key| get(json, key).is_some();
    if has("physics") || has("__version__") && is_named(path, "project.json") {
        return Some(Location::new(&root, path.to_owned(), read));
    }
    (in_place || has("__version__") && has("modules"))
        .then(|| Location::new(&root, project_json(folder), read))
}

/// The `packages` folder that the editor reads. Older ones survive upgrades, with stale values.
fn live_layout(root: &Folder) -> Option<PathBuf> {
    let layouts = root.list("settings").into_iter().filter_map(|layout| {
        let name = lowercase_name(&layout);
        let numbers = name.trim_start_matches('v').split('.').map(|part| part.parse::<u32>().ok());
        let rank = (name.starts_with('v'), numbers.collect::<Option<Vec<_>>>()?);
        Some((rank, Folder(layout).find("packages")?))
    });
    layouts.max().map(|(_, packages)| packages)
}

fn read(location: &Location) -> Result<Reading, Error> {
    let (root, packages) = (&location.root, Folder(parent(&location.settings)));
    let engine = packages.find("engine.json").map(|path| root.open(&path)).transpose()?;
    let modules = engine.as_ref().map(modules).transpose()?.flatten();
    let mut reading = match (&engine, &modules) {
        (Some(file), Some(modules)) => physics::with_modules(modules, file, Dialect::cocos)?,
        _ => Reading::new("cocos", Dialect::cocos(false))?,
    };
    if let Some(file) = root.read("package.json")? {
        let package = file.object()?;
        // Beside `creator.version`, the top-level one is stale.
        reading.set_version(creator_version(&package).or_else(|| get_text(&package, "version")));
    }
    if let Some(live) = live_layout(root).filter(|live| *live != packages.0) {
        reading.warn(format!("the editor reads {}, not these settings", root.name_of(&live)));
    }
    if engine.is_none() {
        let name = root.name_of(&packages.0.join("engine.json"));
        reading.warn(format!("{name} is missing, so the default backend, Bullet, is assumed"));
    }
    if location.settings.exists() {
        let file = root.open(&location.settings)?;
        physics::store(&mut reading, root, &file, &file.object()?)?;
    } else {
        let name = root.name_of(&location.settings);
        reading.warn(format!("{name} is missing, so the default settings are assumed"));
    }
    Ok(reading)
}

/// The engine modules that are on, or `None` for the default set. `cache` contradicts the list.
fn modules(file: &File) -> Result<Option<Vec<String>>, Error> {
    let json = file.object()?;
    let chosen = file.member(&json, "modules.globalConfigKey")?.and_then(Json::as_str);
    let configs = file.member(&json, "modules.configs")?;
    let config = configs.and_then(|configs| {
        let named = [chosen, Some("defaultConfig")].into_iter().flatten();
        let first = configs.as_object().and_then(|all| all.values().next());
        named.filter_map(|name| get(configs, name)).next().or(first)
    });
    let list = config.and_then(|config| get(config, "includeModules"));
    let Some(list) = list.or(file.member(&json, "modules.includeModules")?) else {
        return Ok(None);
    };
    let names = list.as_array().and_then(|list| {
        list.iter().map(|name| Some(name.as_str()?.trim().to_ascii_lowercase())).collect()
    });
    names.map(Some).ok_or_else(|| file.misshapen("includeModules", "a list of names"))
}
