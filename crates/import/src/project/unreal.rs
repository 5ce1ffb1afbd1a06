//! Unreal Engine 4 and 5.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use substep_compat::{Error, SettingType, Value};

use super::location::{Location, root_above};
use super::reading::{Reading, cut_short};
use super::scripts::Dialect;
use super::stored::key_in;
use crate::files::{
    File, Folder, RESTORE, get_text, has_extension, is_foreign, lowercase_name, unquoted,
};

const INI: &str = "Config/DefaultEngine.ini";
const PHYSICS: &str = "/script/engine.physicssettings";
const ENGINE: &str = "/script/engine.engine";
/// Keys that bear on bodies or on frames and that the preset lacks, with their defaults.
const UNAPPLIED: [(&str, &str, &str); 2] =
    [(PHYSICS, "DefaultGravityZ", "-980"), (ENGINE, "bSmoothFrameRate", "false")];

/// Each value and its line, by section and key in lower case.
type Ini<'a> = BTreeMap<&'static str, BTreeMap<String, (&'a str, usize)>>;

pub(super) fn detect(root: &Folder) -> Option<Location> {
    (root.file(INI).is_some() || descriptor(root).is_some()).then(|| location(root))
}

fn location(root: &Folder) -> Location {
    Location::new(root, root.find(INI).unwrap_or_else(|| root.0.join(INI)), read)
}

pub(super) fn locate_file(path: &Path) -> Location {
    let root = root_above(path, "Config");
    let is_another = has_extension(path, "uproject")
        || lowercase_name(path).starts_with("default") && root.file(INI).is_some();
    if is_another { location(&root) } else { Location::new(&root, path.to_owned(), read) }
}

fn descriptor(root: &Folder) -> Option<PathBuf> {
    root.list("").into_iter().find(|path| has_extension(path, "uproject") && !is_foreign(path))
}

fn read(location: &Location) -> Result<Reading, Error> {
    let root = &location.root;
    let mut reading = Reading::new("unreal", Dialect::UNREAL)?;
    if let Some(path) = descriptor(root) {
        reading.set_version(get_text(&root.open(&path)?.object()?, "EngineAssociation"));
    }
    if !location.settings.exists() {
        reading.warn(format!("{INI} is missing, so the default settings are assumed"));
        return Ok(reading);
    }
    let file = root.open(&location.settings)?;
    let ini = parse(&file)?;
    if !ini.contains_key(PHYSICS) && !lowercase_name(&location.settings).contains("engine") {
        let cause = "this file has no [/Script/Engine.PhysicsSettings] section";
        return Err(file.error(cause, "name the project's folder, or its Config/DefaultEngine.ini"));
    }
    for (setting, value, line) in stored(&reading, &ini) {
        reading.store(&setting, value, &file, line)?;
    }
    let unapplied = UNAPPLIED.into_iter().filter_map(|(section, key, default)| {
        let (value, line) = find(&ini, section, key)?;
        let is_default = match flag(default) {
            Some(default) => flag(value) == Some(default),
            None => number(value) == number(default),
        };
        (!is_default).then_some((key, value, line))
    });
    reading.warn_unapplied(&file, &unapplied.collect::<Vec<_>>());
    warn_of_platforms(&mut reading, location);
    Ok(reading)
}

/// `Config/Android/AndroidEngine.ini` and its like override the settings on one platform.
fn warn_of_platforms(reading: &mut Reading, location: &Location) {
    let paths = location.root.list("Config").into_iter().flat_map(|folder| Folder(folder).list(""));
    for path in paths.filter(|path| lowercase_name(path).ends_with("engine.ini")) {
        let Ok(file) = location.root.open(&path) else { continue };
        for (setting, value, line) in stored(reading, &parse(&file).unwrap_or_default()) {
            let (name, value) = (&file.name, cut_short(&value.to_string()));
            reading.ask_for(&setting, format!(
                "{name}:{line}: on that platform {setting} is {value}; for it, add `,{setting}={value}`"
            ));
        }
    }
}

fn stored(reading: &Reading, ini: &Ini<'_>) -> Vec<(String, Value, usize)> {
    let settings = reading.profile.settings().iter().filter_map(|setting| {
        let (section, key) = key_in(setting, INI)?.strip_prefix('[')?.split_once("] ")?;
        let (text, line) = find(ini, section, key)?;
        let value = match setting.kind {
            SettingType::Boolean => flag(text).map(Value::Bool),
            _ => number(text).map(Value::Number),
        };
        Some((setting.name.clone(), value.unwrap_or_else(|| text.into()), line))
    });
    settings.collect()
}

fn find<'a>(ini: &Ini<'a>, section: &str, key: &str) -> Option<(&'a str, usize)> {
    ini.get(&*section.to_ascii_lowercase())?.get(&key.to_ascii_lowercase()).copied()
}

fn number(text: &str) -> Option<f64> {
    Value::from(text.trim_end_matches(['f', 'F'])).as_number()
}

fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Reads the two sections that matter. The last of a repeated key wins.
fn parse(file: &File) -> Result<Ini<'_>, Error> {
    let (mut ini, mut section, mut any_section) = (Ini::new(), None, false);
    for (line, text) in file.lines() {
        let text = text.split([';', '#']).next().unwrap_or(text);
        let text = text.split("//").next().unwrap_or(text).trim();
        if let Some(header) = text.strip_prefix('[') {
            let Some((name, _)) = header.split_once(']') else {
                return Err(file.error_at(line, "the section's bracket is never closed", RESTORE));
            };
            any_section = true;
            section = [PHYSICS, ENGINE].into_iter().find(|s| s.eq_ignore_ascii_case(name.trim()));
            ini.entry(section.unwrap_or_default()).or_default();
            continue;
        }
        let Some(keys) = section.and_then(|section| ini.get_mut(section)) else { continue };
        match text.split_once('=') {
            Some((key, value)) => {
                let key = key.trim().trim_start_matches(['+', '.']).to_ascii_lowercase();
                keys.insert(key, (unquoted(value), line));
            }
            None if section == Some(PHYSICS) && text.starts_with(char::is_alphabetic) => {
                return Err(file.error_at(line, "expected `Key=Value`", RESTORE));
            }
            None => {}
        }
    }
    if !any_section {
        return Err(file.error(
            "the file is empty or damaged: it has no [section]",
            "restore it, or use the preset `unreal` for the engine's defaults",
        ));
    }
    Ok(ini)
}
