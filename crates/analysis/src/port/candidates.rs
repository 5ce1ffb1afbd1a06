//! The values worth trying for each of the target's settings.
//!
//! All come from the source's own figures. A free search would also find accidents, such as a time
//! scale that happens to mimic a cap at one frame rate.

use substep_compat::{Control, Parameter, Profile, Section, Setting, SettingType, Value};
use substep_core::{Config, ScaleTarget, Span};

use crate::change::time_in_unit;

/// The longest frame that a cap must pay for where nothing in the source bounds one, in seconds.
const LONG_FRAME: f64 = 10.0;

pub(super) struct Candidates {
    pub(super) setting: String,
    /// The most direct translation first.
    pub(super) values: Vec<Value>,
    /// It switches between ways of counting, and so changes what the other settings mean.
    pub(super) is_mode: bool,
    /// It holds a step's length or a scale, which a port keeps even where no trace tells.
    pub(super) is_essential: bool,
}

pub(super) fn all(source: &Profile, target: &Profile) -> Vec<Candidates> {
    let of_setting = |setting: &Setting| {
        let affected: Vec<&Parameter> = Parameter::all()
            .iter()
            .filter(|parameter| parameter.section() == Section::Parameters)
            .filter(|parameter| target.settings_affecting(parameter.name()).contains(&setting))
            .collect();
        let affects = |name: &str| affected.iter().any(|parameter| parameter.name() == name);
        let mut values: Vec<Value> = Vec::new();
        let mut numbers: Vec<f64> =
            affected.iter().flat_map(|p| numbers(p, setting, source, target)).collect();
        numbers.extend(affects("count").then_some(0.0));
        let options: Vec<Value> = match setting.kind {
            SettingType::Boolean => vec![true.into(), false.into()],
            SettingType::Number | SettingType::Integer => {
                numbers.into_iter().map(Value::from).collect()
            }
            _ => Vec::new(),
        };
        for value in
            options.into_iter().chain(setting.words.iter().map(|word| word.as_str().into()))
        {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        (!affected.is_empty() && !values.is_empty()).then(|| Candidates {
            setting: setting.name.clone(),
            values,
            is_mode: affects("count") || affects("filter"),
            is_essential: !affects("count")
                && ["step", "time_scale", "physics_scale"].into_iter().any(affects),
        })
    };
    target.settings().iter().filter_map(of_setting).collect()
}

fn numbers(
    parameter: &Parameter,
    setting: &Setting,
    source: &Profile,
    target: &Profile,
) -> Vec<f64> {
    let config = source.config();
    let step = config.step.seconds();
    let times =
        |seconds: Vec<f64>| seconds.into_iter().map(|time| time_in_unit(setting, time)).collect();
    match parameter.name() {
        "step" => times(vec![step]),
        "max_delta" | "max_backlog" | "average_longest" => times(longest_frames(config)),
        "replace_with" => times(config.replace_with.map(Span::seconds).into_iter().collect()),
        "min_delta" => times(vec![config.min_delta.map_or(0.0, Span::seconds)]),
        "cap" => {
            let asked = longest_frames(config)
                .into_iter()
                .map(|time| time * config.speed().max(1.0) / step);
            let rounded = asked.flat_map(|steps| [(steps - 1e-6).ceil(), steps.floor() + 1.0]);
            config
                .cap_steps()
                .map(f64::from)
                .into_iter()
                .chain(rounded)
                .filter(|cap| *cap >= 0.0)
                .collect()
        }
        "time_scale" | "physics_scale" => vec![scale(parameter.name(), config, target)],
        "tolerance"
            if !matches!(config.count, substep_core::Count::Rhythm | substep_core::Count::Even) =>
        {
            vec![0.0]
        }
        "average_warm_up" => vec![config.average.warm_up.into()],
        "tolerance" => vec![config.tolerance],
        _ => Vec::new(),
    }
}

/// The frame times past which the source stops keeping up, for one reason or another.
fn longest_frames(config: &Config) -> Vec<f64> {
    let step = config.step.seconds();
    let by_cap =
        config.cap_steps().filter(|_| config.count.has_backlog()).map(|cap| f64::from(cap) * step);
    let once = (config.count == substep_core::Count::Once).then_some(step);
    let averaged =
        config.average.longest.filter(|_| config.filter == substep_core::Filter::Average);
    let bounds = [config.max_delta, config.max_backlog, config.max_step, averaged];
    let found: Vec<f64> =
        bounds.into_iter().flatten().map(Span::seconds).chain(by_cap).chain(once).collect();
    if found.is_empty() { vec![LONG_FRAME] } else { found }
}

fn scale(parameter: &str, source: &Config, target: &Profile) -> f64 {
    let inverse = |config: &Config, scale: f64| match config.scale_target {
        ScaleTarget::StepCost => 1.0 / scale,
        _ => scale,
    };
    let game = inverse(source, source.time_scale);
    match (parameter, target.control_setting(Control::PhysicsScale)) {
        ("physics_scale", _) => source.physics_scale,
        (_, Some(_)) => inverse(target.config(), game),
        (_, None) => inverse(target.config(), game * source.physics_scale.max(0.0)),
    }
}
