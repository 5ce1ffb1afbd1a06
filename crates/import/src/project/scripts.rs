//! The settings that a project's scripts assign, which override its files when the game runs.

mod code;
mod constant;
mod dialect;
mod finder;
mod lexer;
mod names;
mod search;
mod sources;

use std::collections::HashMap;

use substep_compat::{Origin, Profile, Value};

use crate::files::Folder;
use constant::Constant;
use finder::Found;

pub(super) use dialect::Dialect;

/// What to do about the settings that a project's scripts assign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scripts {
    /// Warn of each assignment, and apply none.
    #[default]
    Warn,
    /// Warn of each, and apply those that are constant and do not conflict.
    Apply,
}

/// A place where a script changes one of the engine's settings.
///
/// ```
/// use substep_import::project::{Project, Scripts};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("project.godot"), "config_version=5\n")?;
/// std::fs::write(folder.path().join("main.gd"), "func _ready():\n\tEngine.time_scale = 0.5\n")?;
///
/// let found = &Project::open(folder.path(), Scripts::Apply)?.assignments[0];
/// assert_eq!((found.file.as_str(), found.line, found.applied), ("main.gd", 2, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// The script's path in the project.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The preset's name for the setting, or the engine's where the preset has none. One of the
    /// engine's other physics system starts with `2D` or `3D`.
    pub setting: String,
    /// The value, where it is constant.
    pub value: Option<Value>,
    /// Whether the profile has it.
    pub applied: bool,
}

impl Assignment {
    fn new(file: &str, found: Found) -> Self {
        let Found { line, rule, setting, value } = found;
        let value = value.map(|value| match value {
            // Unity's obsolete `autoSimulation`.
            Constant::Bool(on) if setting == "simulationMode" => {
                if on { "FixedUpdate" } else { "Script" }.into()
            }
            Constant::Bool(flag) => flag.into(),
            Constant::Integer(number) | Constant::Real(number) => number.into(),
            Constant::Vector(parts) => parts.map(|part| part / rule.units_per_metre).into(),
            Constant::Word(word) => word.into(),
        });
        let setting =
            rule.foreign.map_or(setting.to_owned(), |physics| format!("{physics} {setting}"));
        Self { file: file.to_owned(), line, setting, value, applied: false }
    }

    fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

/// Finds the assignments, warns of each, and applies those that `mode` allows.
pub(super) fn scan(
    root: &Folder,
    dialect: &Dialect,
    profile: &mut Profile,
    mode: Scripts,
    warnings: &mut Vec<String>,
) -> Vec<Assignment> {
    let scripts = sources::list(root, dialect, warnings);
    let found = scripts.iter().zip(search::search(&scripts, dialect, warnings));
    let mut assignments: Vec<Assignment> = found
        .flat_map(|(script, found)| found.into_iter().map(|it| Assignment::new(&script.name, it)))
        .collect();
    let obstacles = obstacles(&assignments, profile);
    for (assignment, obstacle) in assignments.iter_mut().zip(obstacles) {
        let (place, setting) = (assignment.place(), assignment.setting.as_str());
        let outcome = match (obstacle, mode, &assignment.value) {
            (Some(obstacle), ..) => format!("not applied, since {obstacle}"),
            (None, Scripts::Apply, Some(value)) => {
                let change = [(setting, value.clone())];
                let is_first =
                    |it: &substep_compat::Setting| !matches!(it.origin, Origin::Script(_));
                let result = match profile.setting(setting).is_some_and(is_first) {
                    true => profile.update(&change, &Origin::Script(place.clone())),
                    false => Ok(()),
                };
                assignment.applied = result.is_ok();
                result.map_or_else(
                    |e| format!("not applied, since {}", e.message()),
                    |()| "applied".into(),
                )
            }
            (None, ..) => "not applied without --from-scripts".into(),
        };
        let value = assignment.value.as_ref().map_or(String::new(), |value| format!(" to {value}"));
        warnings.push(format!("{place}: a script sets {setting}{value}; {outcome}"));
    }
    assignments
}

/// For each assignment, why it cannot be applied.
fn obstacles(assignments: &[Assignment], profile: &Profile) -> Vec<Option<String>> {
    // For each setting, its first assignment, and the first that differs from that.
    let mut rivals: HashMap<&str, (&Assignment, Option<&Assignment>)> = HashMap::new();
    for assignment in assignments {
        let (first, other) = rivals.entry(&assignment.setting).or_insert((assignment, None));
        *other = other.or(Some(assignment).filter(|it| it.value != first.value));
    }
    let obstacle = |assignment: &Assignment| {
        let setting = assignment.setting.as_str();
        if profile.setting(setting).is_none() {
            return Some(format!("the `{}` preset has no such setting", profile.name()));
        }
        let Some(value) = &assignment.value else {
            return Some("its value is known only when the game runs".into());
        };
        if let (first, Some(other)) = rivals[setting] {
            let rival = if first.value == assignment.value { other } else { first };
            return Some(format!("it conflicts with {}", rival.place()));
        }
        let (mut trial, origin) = (profile.clone(), Origin::Script(assignment.place()));
        match trial.update(&[(setting, value.clone())], &origin) {
            Ok(()) if trial.setting(setting)?.origin == origin => None,
            Ok(()) => Some("the engine ignores that value".into()),
            Err(error) => Some(error.message().to_owned()),
        }
    };
    assignments.iter().map(obstacle).collect()
}
