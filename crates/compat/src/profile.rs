use std::path::Path;
use std::sync::Arc;

use substep_core::{Config, Stepper};

use crate::preset::{self, Loaded, Preset};
use crate::setting::{assign, position};
use crate::{Advice, Control, Engine, Error, Origin, Rules, Setting, Value};

/// A preset, with a value for each of its engine's settings. It is always valid.
///
/// ```
/// use substep_compat::{Origin, Profile};
///
/// let mut profile = Profile::builtin("playcanvas")?;
/// let mut stepper = profile.stepper();
///
/// // Open a menu: physics stops, and the backlog waits.
/// profile.update(&[("rigidbody.timeScale", 0.into())], &Origin::Code)?;
/// stepper.set_config(*profile.config())?;
/// assert!(stepper.advance(0.05).skipped);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Profile {
    preset: Arc<Preset>,
    settings: Vec<Setting>,
    /// [`Control::Paused`], where the engine has no switch of its own for it.
    paused: bool,
    rules: Rules,
}

impl Profile {
    /// The names that [`builtin`](Self::builtin) takes.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        substep_presets::ALL.iter().map(|(name, _)| *name)
    }

    /// A built-in preset, with its engine's defaults.
    pub fn builtin(name: &str) -> Result<Self, Error> {
        Self::new(preset::builtin(name)?)
    }

    /// Reads a preset file, and the files that it extends.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(preset::from_file(path.as_ref())?)
    }

    /// Reads a preset's text, which can extend only built-in presets. Errors call it `name`.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, Error> {
        Self::new(preset::from_text(name, text)?)
    }

    fn new(Loaded { preset, settings, .. }: Loaded) -> Result<Self, Error> {
        let rules = preset.resolve(&settings, false).map_err(|fault| fault.error)?;
        Ok(Self { preset: Arc::new(preset), settings, paused: false, rules })
    }

    /// Changes one setting, under the engine's own name for it.
    pub fn set(mut self, name: &str, value: impl Into<Value>) -> Result<Self, Error> {
        self.update(&[(name, value.into())], &Origin::Code)?;
        Ok(self)
    }

    /// Changes several settings at once. On an error nothing changes.
    pub fn update(&mut self, changes: &[(&str, Value)], origin: &Origin) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        for (name, value) in changes {
            let index = position(&settings, name)?;
            assign(&mut settings[index], value, origin)?;
        }
        self.rules = self.preset.resolve(&settings, self.paused).map_err(|fault| fault.error)?;
        self.settings = settings;
        Ok(())
    }

    /// Pauses or scales through whichever setting the engine has for that. Returns false, and
    /// changes nothing, where it has none, or none that can take this value.
    pub fn control(&mut self, control: Control, value: &Value) -> Result<bool, Error> {
        let misfit = |expected| {
            Error::new(format!("`{control}` must be {expected}, found {}", value.quoted()))
                .with_help(format!("set it to {expected}"))
        };
        let value = match control {
            Control::Paused => Value::Bool(value.as_bool().ok_or_else(|| misfit("true or false"))?),
            _ => Value::Number(value.as_number().ok_or_else(|| misfit("a number"))?),
        };
        let preset = self.preset.clone();
        let Some(route) = preset.routes.iter().find(|route| route.control == control) else {
            return Ok(false);
        };
        let value = match value {
            Value::Bool(paused) if route.while_paused.is_some() => {
                self.rules = preset.resolve(&self.settings, paused).map_err(|fault| fault.error)?;
                self.paused = paused;
                return Ok(true);
            }
            Value::Number(scale) if route.inverse => Value::Number(1.0 / scale),
            value => value,
        };
        let name = self.settings[route.setting].name.clone();
        Ok(self.update(&[(&name, value)], &Origin::Code).is_ok())
    }

    /// A new stepper that follows this profile.
    pub fn stepper(&self) -> Stepper {
        Stepper::new(self.rules.config)
            .expect("a profile's configuration is checked when it is made")
    }

    /// The stepping rule.
    pub fn config(&self) -> &Config {
        &self.rules.config
    }

    /// The stepping rule, the order of a frame and the rules for bodies.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The preset's name; for a file that gives none, the file's.
    pub fn name(&self) -> &str {
        &self.preset.name
    }

    /// The built-in preset that this one is or extends.
    pub fn base(&self) -> Option<&'static str> {
        self.preset.base
    }

    /// The engine, and what the preset rests on.
    pub fn engine(&self) -> &Engine {
        &self.preset.engine
    }

    /// All the engine's settings.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The setting called `name`.
    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    /// The value that the engine really uses for `setting`: some are raised to a lower bound.
    pub fn effective(&self, setting: &Setting) -> Value {
        preset::effective(setting, &self.settings)
    }
}

/// What reports need in order to speak of an engine in its own words. Not a stable API.
#[doc(hidden)]
impl Profile {
    /// The setting that gives `parameter` its value now, or whose value chose it.
    pub fn setting_behind(&self, parameter: &str) -> Option<&Setting> {
        Some(&self.settings[self.preset.setting_behind(parameter, &self.settings)?])
    }

    /// Every setting that can change `parameter`.
    pub fn settings_affecting(&self, parameter: &str) -> Vec<&Setting> {
        let all = self.settings.iter().enumerate();
        all.filter(|(i, _)| self.preset.depends(parameter, *i)).map(|(_, s)| s).collect()
    }

    /// The setting through which the engine offers `control`.
    pub fn control_setting(&self, control: Control) -> Option<&Setting> {
        let route = self.preset.routes.iter().find(|route| route.control == control)?;
        Some(&self.settings[route.setting])
    }

    /// What a game should do about `subject`, in the engine's words.
    pub fn advice(&self, subject: Advice) -> Option<&str> {
        let found = self.preset.advice.iter().find(|(known, _)| *known == subject);
        found.map(|(_, text)| text.as_str())
    }
}
