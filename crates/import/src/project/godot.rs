//! Godot 3 and 4.

mod config;

use std::path::PathBuf;

use substep_compat::Error;

use super::location::Location;
use super::reading::Reading;
use super::scripts::Dialect;
use crate::files::{File, Folder, RESTORE, unquoted};
use config::Entry;

const TICKS: &str = "physics_ticks_per_second";
const OLD_TICKS_KEY: &str = "physics/common/physics_fps";
/// Each setting's key, and the first major version that reads it.
const KEYS: [(&str, &str, u32); 5] = [
    (TICKS, "physics/common/physics_ticks_per_second", 4),
    ("max_physics_steps_per_frame", "physics/common/max_physics_steps_per_frame", 4),
    ("physics_jitter_fix", "physics/common/physics_jitter_fix", 3),
    ("physics_interpolation", "physics/common/physics_interpolation", 3),
    ("delta_smoothing", "application/run/delta_smoothing", 3),
];

pub(super) fn detect(root: &Folder) -> Option<Location> {
    Some(location(root, root.file("project.godot")?))
}

pub(super) fn location(root: &Folder, settings: PathBuf) -> Location {
    Location::new(root, settings, read)
}

fn read(location: &Location) -> Result<Reading, Error> {
    let mut reading = Reading::new("godot", Dialect::GODOT)?;
    let file = location.root.open(&location.settings)?;
    let entries = config::parse(&file, &mut reading.warnings)?;
    if entries.is_empty() {
        return Err(file.error("the file holds no settings", "restore it from version control"));
    }
    let major = version(&mut reading, &file, &entries)?;
    store(&mut reading, &file, &entries, major)?;
    if let Some(file) = location.root.read("override.cfg")? {
        let entries = config::parse(&file, &mut reading.warnings)?;
        store(&mut reading, &file, &entries, major)?;
    }
    Ok(reading)
}

/// Notes the version, and returns its major part.
fn version(reading: &mut Reading, file: &File, entries: &[Entry<'_>]) -> Result<u32, Error> {
    let find = |key: &str| entries.iter().find(|entry| entry.key == key);
    let major = match find("config_version") {
        Some(entry) => match unquoted(entry.value).parse::<u32>() {
            Ok(format) if format < 5 => 3,
            Ok(_) => 4,
            Err(_) => {
                let cause = "`config_version` must be a whole number";
                return Err(file.error_at(entry.line, cause, RESTORE));
            }
        },
        None => {
            let old = find(OLD_TICKS_KEY).is_some() && find(KEYS[0].1).is_none();
            let (major, name) = (if old { 3 } else { 4 }, &file.name);
            reading.warn(format!("{name} has no `config_version`, and is read as Godot {major}'s"));
            major
        }
    };
    let features = find("application/config/features").map_or("", |entry| entry.value);
    let prefix = format!("{major}.");
    let minor = features.split('"').find(|feature| feature.starts_with(&prefix));
    reading.set_version(Some(minor.unwrap_or(&major.to_string())));
    Ok(major)
}

fn store(
    reading: &mut Reading,
    file: &File,
    entries: &[Entry<'_>],
    major: u32,
) -> Result<(), Error> {
    let keys = KEYS.into_iter().chain([(TICKS, OLD_TICKS_KEY, 3)]);
    // The last of a repeated key wins.
    let mut stored = std::collections::BTreeMap::new();
    for &Entry { ref key, value, line } in entries {
        let (key, tag) = key.split_once('.').map_or((&**key, None), |(key, tag)| (key, Some(tag)));
        let (place, value) = (format!("{}:{line}", file.name), unquoted(value));
        if let Some((setting, _, since)) = keys.clone().find(|known| known.1 == key) {
            if since > major || key == OLD_TICKS_KEY && major > 3 {
                reading.warn(format!("{place}: Godot {major} ignores `{key}`"));
            } else if let Some(tag) = tag {
                let value: String = value.chars().take(24).collect();
                reading.warn(format!(
                    "{place}: with the feature tag `{tag}`, {setting} is {value}; for that platform, add `,{setting}={value}`"
                ));
            } else {
                stored.insert(setting, (value, line));
            }
        }
        let unsynced = match key {
            "display/window/vsync/vsync_mode" => value != "1",
            "display/window/vsync/use_vsync" => major == 3 && value == "false",
            _ => false,
        };
        if unsynced && tag.is_none() {
            reading.warn(format!(
                "{place}: without plain vsync Godot does not smooth deltas; to follow that, add `,delta_smoothing=false`"
            ));
        }
    }
    stored
        .into_iter()
        .try_for_each(|(setting, (value, line))| reading.store(setting, value, file, line))
}
