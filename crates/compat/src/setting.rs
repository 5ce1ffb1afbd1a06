//! An engine's own settings.

use std::fmt;

use crate::{Error, Value};
use substep_base::{quoted_list, unknown};

choice! {
    /// The kind of value that a setting takes.
    pub enum SettingType {
        /// A finite number, or one of the setting's words.
        Number,
        /// A whole number, or one of the setting's words.
        Integer,
        /// True or false.
        Boolean,
        /// One of the setting's words.
        Choice,
        /// Three numbers.
        Vector,
    }
}

/// Where a setting's value came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The engine's default.
    Default,
    /// The project stores no value, and this is what the engine's builds then hold.
    ProjectDefault,
    /// A preset file or a project's settings file.
    File(String),
    /// An assignment in a script, as `file:line`.
    Script(String),
    /// The command line.
    CommandLine,
    /// The running program.
    Code,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("the engine's default"),
            Self::ProjectDefault => f.write_str("the default in builds; the project stores none"),
            Self::File(place) | Self::Script(place) => f.write_str(place),
            Self::CommandLine => f.write_str("the command line"),
            Self::Code => f.write_str("code"),
        }
    }
}

/// One setting of an engine, under the engine's own name, with its value in a profile.
///
/// ```
/// let unity = substep_compat::Profile::builtin("unity")?;
/// let step = unity.setting("fixedDeltaTime").unwrap();
/// assert_eq!((step.value.as_number(), step.unit.as_str()), (Some(0.02), "s"));
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The engine's name for it.
    pub name: String,
    /// Its value, as it was given. See [`Profile::effective`](crate::Profile::effective).
    pub value: Value,
    /// Where that value came from.
    pub origin: Origin,
    /// The engine's default.
    pub default: Value,
    /// What a project that stores none gets, where that is not the engine's default.
    pub project_default: Option<Value>,
    /// The kind of value that it takes.
    pub kind: SettingType,
    /// The words that it takes.
    pub words: Vec<String>,
    /// Its unit, or nothing.
    pub unit: String,
    /// What it does, in a line.
    pub help: String,
    /// The line of script that sets it, with `{}` for the value, or `{x}`, `{y}` and `{z}`.
    pub script: Option<String>,
    /// Where a project's files hold it.
    pub stored: Option<String>,
    /// A limit of the preset that matters once this setting leaves its default.
    pub caveat: Option<String>,
    /// Whether the profile's version of the engine has it. If not, it acts as its default.
    pub available: bool,
    pub(crate) bounds: Bounds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) above: Option<f64>,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// A lower value acts as this number, or as the setting of this name.
    pub(crate) at_least: Option<Value>,
    /// Assigning a lower value does nothing.
    pub(crate) ignore_below: Option<f64>,
}

impl Setting {
    /// Converts `value` to this setting's type, and checks its range.
    pub(crate) fn accept(&self, value: &Value) -> Result<Value, Error> {
        let word = match value {
            Value::Number(f64::INFINITY) => Some("infinite"),
            _ => value.as_text().map(str::trim),
        };
        if let Some(word) = word
            && let Some(known) = self.words.iter().find(|known| known.eq_ignore_ascii_case(word))
        {
            return Ok(known.as_str().into());
        }
        let number = value.as_number().filter(|number| self.in_range(*number));
        let accepted = match self.kind {
            SettingType::Number => number.map(Value::Number),
            SettingType::Integer => number.filter(|n| n.fract() == 0.0).map(Value::Number),
            SettingType::Boolean => value.as_bool().map(Value::Bool),
            SettingType::Vector => value.as_vector().map(Value::Vector),
            SettingType::Choice => None,
        };
        accepted.ok_or_else(|| self.refusal(value))
    }

    fn in_range(&self, number: f64) -> bool {
        let Bounds { above, min, max, .. } = self.bounds;
        above.is_none_or(|above| number > above)
            && min.is_none_or(|min| number >= min)
            && max.is_none_or(|max| number <= max)
    }

    fn refusal(&self, value: &Value) -> Error {
        let words: Vec<&str> = self.words.iter().map(String::as_str).collect();
        if let (SettingType::Choice, Some(text)) = (self.kind, value.as_text()) {
            return unknown(&format!("`{}`", self.name), text, &words);
        }
        let mut expected = String::from(match self.kind {
            SettingType::Number => "a number",
            SettingType::Integer => "a whole number",
            SettingType::Boolean => "true or false",
            SettingType::Vector => "three numbers in brackets",
            SettingType::Choice => "",
        });
        let Bounds { above, min, max, .. } = self.bounds;
        for (phrase, bound) in [("above", above), ("of at least", min), ("up to", max)] {
            if let Some(bound) = bound {
                expected += &format!(" {phrase} {bound}");
            }
        }
        if !words.is_empty() {
            let joiner = if expected.is_empty() { "" } else { " or " };
            expected += &format!("{joiner}one of {}", quoted_list(&words));
        }
        let unit = if self.kind == SettingType::Integer { "" } else { &self.unit };
        let default = format!("{} {unit}", self.default.quoted());
        Error::new(format!("`{}` must be {expected}, found {}", self.name, value.quoted()))
            .with_help(format!("the default is {}. {}", default.trim_end(), self.help).trim_end())
    }
}

/// The index of the setting called `name`.
pub(crate) fn position(settings: &[Setting], name: &str) -> Result<usize, Error> {
    settings.iter().position(|setting| setting.name == name).ok_or_else(|| {
        let names: Vec<&str> = settings.iter().map(|setting| setting.name.as_str()).collect();
        unknown("setting", name, &names)
    })
}

/// Gives `setting` a value, unless its engine would ignore that one.
pub(crate) fn assign(setting: &mut Setting, value: &Value, origin: &Origin) -> Result<(), Error> {
    let value = setting.accept(value)?;
    let ignored =
        value.as_number().zip(setting.bounds.ignore_below).is_some_and(|(n, low)| n < low);
    if !ignored {
        setting.value = value;
        setting.origin = origin.clone();
    }
    Ok(())
}
