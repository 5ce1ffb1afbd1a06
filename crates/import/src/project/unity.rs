//! Unity. Its assets are YAML with custom tags, and regular enough to read by line.

use std::path::Path;

use substep_compat::{Error, Value};

use super::location::{Location, root_above};
use super::reading::Reading;
use super::scripts::Dialect;
use crate::files::{File, Folder, RESTORE, is_named, parent, unquoted};

const TIME: &str = "TimeManager.asset";
const DYNAMICS: &str = "DynamicsManager.asset";
const VERSION: &str = "ProjectVersion.txt";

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
    read_time(&mut reading, &root.open(&location.settings)?)?;
    match settings.find(DYNAMICS) {
        Some(path) => read_dynamics(&mut reading, &root.open(&path)?)?,
        None => reading.warn(format!("{DYNAMICS} is missing, so the default gravity is assumed")),
    }
    if let Some(path) = settings.find(VERSION) {
        let file = root.open(&path)?;
        reading.set_version(entry(&file, "m_EditorVersion")?.as_ref().map(|entry| &*entry.value));
    }
    Ok(reading)
}

fn read_time(reading: &mut Reading, file: &File) -> Result<(), Error> {
    let step = required(file, "Fixed Timestep")?;
    let value = match step.is_mapping() {
        true => Value::Number(rational(file, &step)?),
        false => step.value.as_str().into(),
    };
    reading.store("fixedDeltaTime", value, file, step.line)?;
    for (setting, key) in
        [("maximumDeltaTime", "Maximum Allowed Timestep"), ("timeScale", "m_TimeScale")]
    {
        match entry(file, key)? {
            Some(found) => reading.store(setting, found.value, file, found.line)?,
            None => reading.warn(format!("{} lacks `{key}`, so its default is assumed", file.name)),
        }
    }
    Ok(())
}

/// Unity 6 stores the step as a count of ticks, and the ticks in a second as a fraction.
fn rational(file: &File, step: &Entry) -> Result<f64, Error> {
    let part = |key| {
        step.number(key).filter(|number| *number > 0.0).ok_or_else(|| {
            let cause = format!("`Fixed Timestep` needs a number, or `{key}` as a number above 0");
            file.error_at(step.line, cause, RESTORE)
        })
    };
    Ok(part("m_Count")? * part("m_Denominator")? / part("m_Numerator")?)
}

fn read_dynamics(reading: &mut Reading, file: &File) -> Result<(), Error> {
    let gravity = required(file, "m_Gravity")?;
    let closed = gravity.value.starts_with('{') == gravity.value.contains('}');
    let ([Some(x), Some(y), Some(z)], true) =
        (["x", "y", "z"].map(|key| gravity.number(key)), closed)
    else {
        return Err(file.error_at(
            gravity.line,
            "`m_Gravity` needs numbers for x, y and z",
            RESTORE,
        ));
    };
    reading.take("gravity", [x, y, z].into(), file)?;
    // The newer key wins where an upgrade has left both.
    let modes = [
        ("m_AutoSimulation", &["Script", "FixedUpdate"][..]),
        ("m_SimulationMode", &["FixedUpdate", "Update", "Script"]),
    ];
    for (key, names) in modes {
        let Some(Entry { line, value }) = entry(file, key)? else { continue };
        let Some(name) = value.parse().ok().and_then(|index: usize| names.get(index)) else {
            let cause = format!("`{key}` must be a whole number up to {}", names.len() - 1);
            return Err(file.error_at(line, cause, RESTORE));
        };
        reading.take("simulationMode", (*name).into(), file)?;
    }
    Ok(())
}

struct Entry {
    line: usize,
    /// What follows the key, with any lines that are nested under it joined by commas.
    value: String,
}

impl Entry {
    fn is_mapping(&self) -> bool {
        self.value.contains(':')
    }

    /// The number under `key`, at any depth of this mapping.
    fn number(&self, key: &str) -> Option<f64> {
        let pairs: Vec<&str> = self.value.split([',', '{', '}']).collect();
        // A piece without a key is the tail of a number that a decimal comma has split.
        pairs.iter().all(|pair| pair.contains(':') || pair.trim().is_empty()).then_some(())?;
        let value = pairs.iter().find_map(|pair| value_of(pair, key))?;
        Value::from(value).as_number()
    }
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = line.split_once(':')?;
    let value = value.split(" #").next().unwrap_or(value);
    unquoted(name).eq_ignore_ascii_case(key).then(|| unquoted(value))
}

fn entry(file: &File, key: &str) -> Result<Option<Entry>, Error> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut found: Option<Entry> = None;
    let is_content =
        |(_, text): &(usize, &str)| text.trim().chars().next().is_some_and(|c| c != '#');
    let mut lines = file.lines().filter(is_content).peekable();
    while let Some((line, text)) = lines.next() {
        let Some(mut value) = value_of(text, key).map(str::to_owned) else { continue };
        let open = value.is_empty() || value.starts_with('{') && !value.ends_with('}');
        while let Some((_, nested)) = lines.next_if(|(_, next)| open && indent(next) > indent(text))
        {
            value += if value.is_empty() { "" } else { "," };
            value += nested.trim();
        }
        if found.as_ref().is_some_and(|earlier| earlier.value != value) {
            return Err(file.error_at(
                line,
                format!("`{key}` is given twice"),
                "remove one of them",
            ));
        }
        found = Some(Entry { line, value });
    }
    Ok(found)
}

fn required(file: &File, key: &str) -> Result<Entry, Error> {
    entry(file, key)?.ok_or_else(|| {
        let cause = format!("the asset is empty or damaged: it has no `{key}`");
        file.error(cause, "restore the file from version control")
    })
}
