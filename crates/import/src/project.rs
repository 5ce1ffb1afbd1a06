//! Game projects: their stored settings, what their scripts assign, and Cocos scenes.
//!
//! [`Project::open`] reads Cocos Creator, Unity, Godot, Unreal, PlayCanvas and Galacean projects.

mod cocos;
mod export;
mod find;
mod godot;
mod location;
mod reading;
mod scripts;
mod unity;
mod unreal;
mod web;

use std::path::Path;

use substep_base::one_line;
use substep_compat::{Error, Profile};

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
    pub profile: Profile,
    /// The engine's version, where the project states it.
    pub version: Option<String>,
    /// All that the user should be told, a line each. Every assignment is among them.
    pub warnings: Vec<String>,
    /// What the project's own scripts assign, in the order of their files and lines.
    pub assignments: Vec<Assignment>,
}

impl Project {
    /// Reads the project at `path`: its folder, one of its settings files, or a folder that holds
    /// just one project.
    pub fn open(path: &Path, scripts: Scripts) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let location = find::project(path, &mut warnings)?;
        let mut reading = (location.read)(&location)?;
        reading.check_version();
        warnings.append(&mut reading.warnings);
        let assignments = scripts::scan(
            &location.root,
            &reading.dialect,
            &mut reading.profile,
            scripts,
            &mut warnings,
        );
        let warnings = warnings.iter().map(|warning| one_line(warning)).collect();
        Ok(Self { profile: reading.profile, version: reading.version, warnings, assignments })
    }
}
