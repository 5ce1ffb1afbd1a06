//! Unity.

mod asset;

use std::path::Path;

use substep_compat::{Error, Profile, Setting, SettingType, Value};

use super::location::{Location, root_above};
use super::reading::Reading;
use super::scripts::Dialect;
use super::stored::key_in;
use crate::files::{File, Folder, RESTORE, is_named, parent};
use asset::{Entry, entry, required};

const TIME: &str = "TimeManager.asset";
const DYNAMICS: &str = "DynamicsManager.asset";
const VERSION: &str = "ProjectVersion.txt";
/// An asset that lacks one of these is damaged.
const REQUIRED: [&str; 2] = ["fixedDeltaTime", "gravity"];
/// What assets that were saved before 2022.2 have in place of the simulation mode.
const AUTO_SIMULATION: &str = "m_AutoSimulation";
/// For each asset, the keys that bear on bodies and that the preset lacks, with their defaults.
const UNAPPLIED: [(&str, &[(&str, &str)]); 2] = [
    (
        DYNAMICS,
        &[
            ("m_DefaultMaterial", "{fileID: 0}"),
            ("m_DefaultContactOffset", "0.01"),
            ("m_DefaultSolverIterations", "6"),
        ],
    ),
    (
        "Physics2DSettings.asset",
        &[
            ("m_Gravity", "{x: 0, y: -9.81}"),
            ("m_DefaultMaterial", "{fileID: 0}"),
            ("m_SimulationMode", "0"),
            (AUTO_SIMULATION, "1"),
        ],
    ),
];

pub(super) fn detect(root: &Folder) -> Option<Location> {
    let settings = Folder(root.find("ProjectSettings")?);
    let known = [TIME, DYNAMICS, VERSION].iter().any(|name| settings.find(name).is_some());
    known.then(|| Location::new(root, time_manager(&settings), read))
}

fn time_manager(settings: &Folder) -> std::path::PathBuf {
    settings.find(TIME).unwrap_or_else(|| settings.0.join(TIME))
}

pub(super) fn locate_file(path: &Path) -> Location {
    let folder = Folder(parent(path));
    // A copy of the time settings may have any name.
    let is_time = is_named(path, TIME)
        || folder.open(path).is_ok_and(|file| file.text().contains("TimeManager:"));
    let time = if is_time { path.to_owned() } else { time_manager(&folder) };
    Location::new(&root_above(path, "ProjectSettings"), time, read)
}

fn read(location: &Location) -> Result<Reading, Error> {
    let (root, settings) = (&location.root, Folder(parent(&location.settings)));
    if !location.settings.exists() {
        return Err(Error::new("the project's time settings are missing")
            .in_file(location.settings.display().to_string())
            .with_help("restore the file, or use the preset `unity` for the engine's defaults"));
    }
    let mut reading = Reading::new("unity", Dialect::UNITY)?;
    if let Some(path) = settings.find(VERSION) {
        let file = root.open(&path)?;
        reading.set_version(entry(&file, "m_EditorVersion")?.as_ref().map(|entry| &*entry.value));
    }
    store(&mut reading, &root.open(&location.settings)?, TIME)?;
    match settings.find(DYNAMICS) {
        Some(path) => {
            let file = root.open(&path)?;
            // The newer key comes later, and so wins where an upgrade has left both.
            store_auto_simulation(&mut reading, &file)?;
            store(&mut reading, &file, DYNAMICS)?;
        }
        None => reading.warn(format!("{DYNAMICS} is missing, so the default gravity is assumed")),
    }
    for (asset, keys) in UNAPPLIED {
        match settings.find(asset).map(|path| root.open(&path)) {
            Some(Ok(file)) => warn_unapplied(&mut reading, &file, keys),
            Some(Err(error)) => reading.warn(format!("{asset} was not read: {}", error.message())),
            None => {}
        }
    }
    Ok(reading)
}

/// Takes the settings that the preset places in `asset` from `file`.
fn store(reading: &mut Reading, file: &File, asset: &str) -> Result<(), Error> {
    // An asset keeps its form until it is saved, so its keys do not follow the editor's version.
    for setting in Profile::builtin("unity")?.settings() {
        let Some(key) = key_in(setting, asset) else { continue };
        let found = if REQUIRED.contains(&&*setting.name) {
            Some(required(file, key)?)
        } else {
            entry(file, key)?
        };
        let Some(found) = found else {
            if asset == TIME {
                reading.warn(format!("{} lacks `{key}`, so its default is assumed", file.name));
            }
            continue;
        };
        match setting.kind {
            SettingType::Vector => reading.take(&setting.name, vector(file, key, &found)?, file)?,
            SettingType::Choice => store_choice(reading, file, setting, key, &found)?,
            _ if found.is_mapping() => {
                reading.store(&setting.name, rational(file, key, &found)?, file, found.line)?;
            }
            _ => reading.store(&setting.name, found.value, file, found.line)?,
        }
    }
    Ok(())
}

/// Unity 6 stores the step as a count of ticks, and the ticks in a second as a fraction.
fn rational(file: &File, key: &str, found: &Entry) -> Result<f64, Error> {
    let part = |part| {
        found.number(part).filter(|number| *number > 0.0).ok_or_else(|| {
            let cause = format!("`{key}` needs a number, or `{part}` as a number above 0");
            file.error_at(found.line, cause, RESTORE)
        })
    };
    Ok(part("m_Count")? * part("m_Denominator")? / part("m_Numerator")?)
}

fn vector(file: &File, key: &str, found: &Entry) -> Result<Value, Error> {
    let closed = found.value.starts_with('{') == found.value.contains('}');
    match ["x", "y", "z"].map(|axis| found.number(axis)) {
        [Some(x), Some(y), Some(z)] if closed => Ok([x, y, z].into()),
        _ => {
            Err(file.error_at(found.line, format!("`{key}` needs numbers for x, y and z"), RESTORE))
        }
    }
}

/// An asset stores a choice as its index.
fn word<'a>(
    file: &File,
    key: &str,
    found: &Entry,
    words: &'a [impl AsRef<str>],
) -> Result<&'a str, Error> {
    let word = found.value.parse().ok().and_then(|index: usize| words.get(index));
    word.map(AsRef::as_ref).ok_or_else(|| {
        let cause = format!("`{key}` must be a whole number up to {}", words.len() - 1);
        file.error_at(found.line, cause, RESTORE)
    })
}

fn store_choice(
    reading: &mut Reading,
    file: &File,
    setting: &Setting,
    key: &str,
    found: &Entry,
) -> Result<(), Error> {
    let word = word(file, key, found, &setting.words)?;
    if reading.take(&setting.name, word.into(), file).is_err() {
        reading.warn(format!(
            "{}:{}: `{key}` is {word}; not applied, since this version of Unity lacks that",
            file.name, found.line
        ));
    }
    Ok(())
}

fn store_auto_simulation(reading: &mut Reading, file: &File) -> Result<(), Error> {
    let Some(found) = entry(file, AUTO_SIMULATION)? else { return Ok(()) };
    let mode = word(file, AUTO_SIMULATION, &found, &["Script", "FixedUpdate"])?;
    reading.take("simulationMode", mode.into(), file)
}

fn warn_unapplied(reading: &mut Reading, file: &File, keys: &[(&str, &str)]) {
    // Old editors write nine digits of a 32-bit float: -9.81000042.
    let numbers = |text: &str| -> Vec<f32> {
        text.split([':', ',', '}']).filter_map(|part| part.trim().parse().ok()).collect()
    };
    let changed = keys.iter().filter_map(|&(key, default)| {
        let found = entry(file, key).ok()??;
        (numbers(&found.value) != numbers(default)).then_some((key, found))
    });
    let changed: Vec<_> = changed.collect();
    let keys = changed.iter().map(|(key, found)| (*key, found.value.as_str(), found.line));
    reading.warn_unapplied(file, &keys.collect::<Vec<_>>());
}
