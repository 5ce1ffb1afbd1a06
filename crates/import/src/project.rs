//! Game projects: their stored settings, what their scripts assign, and Cocos scenes.
//!
//! [`Project::open`] reads Cocos Creator, Unity, Godot, Unreal, PlayCanvas and Galacean projects.

mod cocos;
mod export;
mod find;
mod godot;
mod location;
mod reading;
mod scenes;
mod scripts;
mod stored;
mod unity;
mod unreal;
mod web;

use std::path::Path;

use substep_base::one_line;
use substep_compat::{Error, Profile};
use substep_model::ScriptFinding;

pub use export::{preset_file, preset_file_extending};
pub use find::is_project_file;
pub use scripts::{Assignment, Scripts};

/// A game project, read as a built-in preset with the project's own settings.
///
/// ```
/// use substep_import::project::{Project, Scripts};
///
/// let folder = tempfile::tempdir()?;
/// let settings = "config_version=5\n[physics]\ncommon/physics_ticks_per_second=120\n";
/// std::fs::write(folder.path().join("project.godot"), settings)?;
///
/// let project = Project::open(folder.path(), Scripts::Warn)?;
/// assert_eq!(project.profile.base(), Some("godot"));
/// assert_eq!(project.profile.config().step.seconds(), 1.0 / 120.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// The engine's preset. Each setting's origin names a file by its path in the project.
    /// Where a script's call of substep's adapter was applied, it is the preset of that call.
    pub profile: Profile,
    /// The version of that preset's engine, where the project states it.
    pub version: Option<String>,
    /// All that the user should be told, a line each. Every assignment is among them.
    pub warnings: Vec<String>,
    /// The same in short: all the assignments of one setting share a line.
    pub short_warnings: Vec<String>,
    /// What the project's own scripts assign, in the order of their files and lines.
    pub assignments: Vec<Assignment>,
    /// What else those scripts do to physics, in the same order.
    pub findings: Vec<ScriptFinding>,
    /// The warnings that ask for a setting, each with its name.
    requests: Vec<(String, String)>,
}

impl Project {
    /// Reads the project at `path`: its folder, one of its settings files, or a folder that holds
    /// just one project.
    pub fn open(path: &Path, scripts: Scripts) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let location = find::project(path, &mut warnings)?;
        let mut reading = (location.read)(&location)?;
        if let Some(warning) = version_warning(&reading.profile) {
            reading.ask_for("version", warning);
        }
        warnings.append(&mut reading.warnings);
        let scan = scripts::scan(&location.root, &reading.dialect, &mut reading.profile, scripts);
        let with = |more: &[String]| warnings.iter().chain(more).map(|it| one_line(it)).collect();
        let adapters_version = reading.profile.version().map(str::to_owned);
        Ok(Self {
            profile: reading.profile,
            version: if scan.adapted { adapters_version } else { reading.version },
            warnings: with(&scan.warnings),
            short_warnings: with(&scan.short_warnings),
            assignments: scan.assignments,
            findings: scan.findings,
            requests: reading.requests,
        })
    }

    /// Drops the warnings that the user has answered by giving `setting`, which may be `version`.
    pub fn drop_warnings_answered_by(&mut self, setting: &str) {
        for (answered, _) in self.requests.iter().filter(|(_, name)| name == setting) {
            self.warnings.retain(|warning| warning != answered);
            self.short_warnings.retain(|warning| warning != answered);
        }
    }
}

/// The warning for a profile whose version its preset is not known to describe.
#[doc(hidden)]
pub fn version_warning(profile: &Profile) -> Option<String> {
    let (version, (first, last)) = (profile.version()?, profile.engine().versions.as_ref()?);
    let range = if first == last { first.clone() } else { format!("{first} to {last}") };
    let preset = profile.base().unwrap_or(profile.name());
    (!profile.engine().covers(version)?).then(|| format!(
        "the engine's version is {version}, outside the range that the `{preset}` preset is believed to cover ({range}); it may step differently"
    ))
}
