//! What both a Cocos Creator 3.x project and its scenes need of its settings.

use std::path::PathBuf;

use serde_json::Value as Json;
use substep_compat::Error;

use super::file::File;
use super::folder::Folder;
use super::member::{get, get_text};
use super::path::lowercase_name;

/// The `packages` folder that the editor reads. Older ones survive upgrades, with stale values.
pub(crate) fn cocos_settings(root: &Folder) -> Option<PathBuf> {
    let layouts = root.list("settings").into_iter().filter_map(|layout| {
        let name = lowercase_name(&layout);
        let numbers = name.trim_start_matches('v').split('.').map(|part| part.parse::<u32>().ok());
        let rank = (name.starts_with('v'), numbers.collect::<Option<Vec<_>>>()?);
        Some((rank, Folder(layout).find("packages")?))
    });
    layouts.max().map(|(_, packages)| packages)
}

/// The editor's version in a project's `package.json`. Beside `creator.version`, the top-level one
/// is stale. In a package that npm made, it is the game's own.
pub(crate) fn cocos_version(package: &Json) -> Option<&str> {
    let is_editors =
        |version: &&str| get_text(package, "type") == Some("3d") || version.starts_with("3.");
    let stated = get(package, "creator").and_then(|creator| get_text(creator, "version"));
    stated.or_else(|| get_text(package, "version").filter(is_editors))
}

/// The engine modules that `engine.json` turns on, or `None` for the default set. Its `cache`
/// contradicts the list, and is not read.
pub(crate) fn cocos_modules(file: &File) -> Result<Option<Vec<String>>, Error> {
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

pub(crate) fn has_module(modules: &[String], prefix: &str) -> bool {
    modules.iter().any(|module| module.starts_with(prefix))
}

/// The 3D backend that those modules call for, as the preset names it.
pub(crate) fn cocos_backend(modules: &[String]) -> Option<&'static str> {
    const BACKENDS: [(&str, &str); 3] =
        [("physics-ammo", "bullet"), ("physics-cannon", "cannon"), ("physics-physx", "physx")];
    BACKENDS.iter().find(|(module, _)| has_module(modules, module)).map(|(_, backend)| *backend)
}
