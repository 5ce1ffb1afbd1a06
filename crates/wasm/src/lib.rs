//! The WebAssembly module of the npm package `substep`.
//!
//! It only carries values between JavaScript and [`substep_compat`]; `js/stepper.ts` is the API
//! that users see. Values come in as text, as on the command line, so the errors are the same.

use strum::VariantNames;
use substep_base::unknown;
use substep_compat::{Control, Error, Frame, Origin, Parameter, Profile, Stepper, Value};
use wasm_bindgen::prelude::*;

/// The name of the built-in preset at `index`.
#[wasm_bindgen]
pub fn preset_name(index: usize) -> Option<String> {
    Profile::builtin_names().nth(index).map(String::from)
}

/// A profile and its stepper.
///
/// ```
/// let mut handle = substep_wasm::Handle::load("cocos", None)?;
/// handle.advance(0.05);
/// assert!((handle.backlog() - (0.05 - 1.0 / 60.0)).abs() < 1e-12);
/// # Ok::<(), String>(())
/// ```
#[wasm_bindgen]
#[derive(Clone)]
pub struct Handle {
    profile: Profile,
    stepper: Stepper,
    staged: Vec<(String, String)>,
    /// The latest frame. JavaScript reads it in place, so that a frame allocates nothing.
    frame: Box<[f64; 7]>,
}

#[wasm_bindgen]
impl Handle {
    /// Loads the preset `toml`, which errors call `name`, or else the built-in preset `name`.
    pub fn load(name: &str, toml: Option<String>) -> Result<Self, String> {
        let profile = match toml {
            Some(text) => Profile::from_toml(name, &text),
            None => Profile::builtin(name),
        };
        let profile = profile.map_err(message)?;
        Ok(Self { stepper: profile.stepper(), profile, staged: Vec::new(), frame: Box::default() })
    }

    /// The built-in preset that this one is or extends.
    pub fn base(&self) -> Option<String> {
        self.profile.base().map(String::from)
    }

    /// Notes a change of a setting, for [`commit`](Self::commit).
    pub fn stage(&mut self, name: String, value: String) {
        self.staged.push((name, value));
    }

    /// Makes all the staged changes, or none of them.
    pub fn commit(&mut self) -> Result<(), String> {
        let staged = std::mem::take(&mut self.staged);
        let changes: Vec<_> =
            staged.iter().map(|(name, value)| (name.as_str(), value.as_str().into())).collect();
        self.profile.update(&changes, &Origin::Code).map_err(message)?;
        self.follow_profile();
        Ok(())
    }

    /// See [`Profile::control`].
    pub fn control(&mut self, name: &str, value: String) -> Result<bool, String> {
        let control: Control =
            name.parse().map_err(|_| message(unknown("control", name, Control::VARIANTS)))?;
        let routed = self.profile.control(control, &value.into()).map_err(message)?;
        self.follow_profile();
        Ok(routed)
    }

    /// The name of the setting at `index`.
    pub fn setting_name(&self, index: usize) -> Option<String> {
        Some(self.profile.settings().get(index)?.name.clone())
    }

    /// The value of the setting at `index`, or its engine's default.
    pub fn setting_value(&self, index: usize, default: bool) -> JsValue {
        let setting = self.profile.settings().get(index);
        to_js(setting.map(|setting| if default { &setting.default } else { &setting.value }))
    }

    /// The value of a core parameter. Those for bodies have none where the preset gives none.
    pub fn parameter(&self, name: &str) -> Result<JsValue, String> {
        let parameter = Parameter::named(name).ok_or_else(|| {
            let names: Vec<_> = Parameter::all().iter().map(Parameter::name).collect();
            message(unknown("parameter", name, &names))
        })?;
        Ok(to_js(parameter.get(self.profile.rules()).as_ref()))
    }

    /// The damping number with which `host`'s engine slows a body, in a step of `step` seconds,
    /// as this engine does with `damping`.
    pub fn damping_in(&self, host: &Self, damping: f64, step: f64) -> f64 {
        let rules = self.profile.rules();
        match (rules.bodies, host.profile.rules().bodies) {
            (Some(from), Some(to)) if from.damping != to.damping => {
                let kept = from.damping.kept(damping, step, rules.config.step.seconds());
                to.damping.number_for(kept, step)
            }
            _ => damping,
        }
    }

    /// Where the latest frame is in memory. It does not move.
    pub fn frame_address(&self) -> usize {
        self.frame.as_ptr().addr()
    }

    /// See [`Stepper::advance`].
    pub fn advance(&mut self, dt: f64) {
        *self.frame = flatten(self.stepper.advance(dt));
    }

    /// See [`Stepper::manual_step`].
    pub fn manual_step(&mut self, dt: f64) {
        *self.frame = flatten(self.stepper.manual_step(dt));
    }

    /// See [`Stepper::backlog`].
    pub fn backlog(&self) -> f64 {
        self.stepper.backlog()
    }

    /// See [`Stepper::clear_backlog`].
    pub fn clear_backlog(&mut self) {
        self.stepper.clear_backlog();
    }

    /// Forgets all earlier frames, and keeps the settings.
    pub fn restart(&mut self) {
        self.stepper = self.profile.stepper();
    }

    /// A copy that goes its own way.
    pub fn duplicate(&self) -> Self {
        self.clone()
    }

    /// Takes over the settings and the state of `other`. The frame stays at its address.
    pub fn copy_from(&mut self, other: &Self) {
        (self.profile, self.stepper) = (other.profile.clone(), other.stepper.clone());
    }

    fn follow_profile(&mut self) {
        let changed = self.stepper.set_config(*self.profile.config());
        changed.expect("a profile's configuration is checked when it is made");
    }
}

fn message(error: Error) -> String {
    error.to_string()
}

fn to_js(value: Option<&Value>) -> JsValue {
    match value {
        Some(Value::Bool(flag)) => (*flag).into(),
        Some(Value::Number(number)) => (*number).into(),
        Some(Value::Text(text)) => text.into(),
        Some(Value::Vector(vector)) => vector.to_vec().into(),
        _ => JsValue::UNDEFINED,
    }
}

/// In the order in which `js/stepper.ts` reads it.
fn flatten(frame: Frame) -> [f64; 7] {
    let Frame { steps, step, alpha, backlog, dropped, script_delta, .. } = frame;
    let flags = u8::from(frame.capped)
        | u8::from(frame.skipped) << 1
        | u8::from(frame.paused) << 2
        | u8::from(frame.invalid) << 3;
    [steps.into(), step, alpha, backlog, dropped, script_delta, flags.into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_change_takes_the_other_staged_ones_with_it() {
        let mut handle = Handle::load("cocos", None).unwrap();
        handle.stage("maxSubSteps".into(), "3".into());
        handle.stage("fixedTimeStep".into(), "0".into());
        assert!(handle.commit().unwrap_err().starts_with("`fixedTimeStep` must be"));
        handle.commit().unwrap();
        handle.advance(0.1);
        assert_eq!(handle.frame[0], 1.0);
    }

    #[test]
    fn damping_from_cocos_to_galacean_is_what_cocos_gives_physx() {
        let [cocos, galacean] = ["cocos", "galacean"].map(|name| Handle::load(name, None).unwrap());
        let step = 1.0 / 60.0;
        let expected = (1.0 - 0.5_f64.powf(step)) / step;
        assert!((cocos.damping_in(&galacean, 0.5, step) - expected).abs() < 1e-12);
        assert_eq!(galacean.damping_in(&galacean, 7.0, step), 7.0);
    }
}
