//! What would take a difference away.

use std::cell::OnceCell;

use substep_compat::{Advice, Parameter, Profile, Section, SettingType, Value};

use super::causes::is_of_pacer;
use super::difference::Mend;
use super::report::ParameterChange;
use crate::change::values::time_in_unit;
use crate::change::{Change, with};
use crate::port::{RouteKind, port};
use crate::rule_value::{ROUNDING, amount, are_close};

/// The parameters that a game gives to each body or material, and that `port` converts.
const OF_EACH_BODY: [&str; 7] = [
    "damping",
    "linear_damping",
    "angular_damping",
    "friction",
    "restitution",
    "friction_combine",
    "restitution_combine",
];

/// The displays on which two pacers must give one frame rate, in hertz.
const DISPLAYS: [f64; 2] = [60.0, 144.0];

/// How the second profile comes to have the first's value for all of `causes`.
///
/// `route` remembers which library can run the first's rules in the second, once that was needed.
pub(super) fn of(
    causes: &[ParameterChange],
    [old, new]: [&Profile; 2],
    route: &OnceCell<Option<RouteKind>>,
) -> Mend {
    let mut mended = new.clone();
    let mut unset = Vec::new();
    for parameter in causes.iter().filter_map(|cause| Parameter::named(cause.parameter)) {
        if agree(parameter, old, &mended) {
            continue;
        }
        match with_old_value(parameter, old, &mended) {
            Some(changed) => mended = changed,
            None => unset.push(parameter),
        }
    }
    let mut changes = Change::between(new, &mended);
    if unset.is_empty() && !changes.is_empty() {
        // A switch alone, such as `vSyncCount = 0`, does not show the limit that it turns on.
        if mended.rules().frame.pacer.has_rate() && !new.rules().frame.pacer.has_rate() {
            let limit = mended.setting_behind("pacer_rate").map(Change::of);
            changes.extend(limit.filter(|limit| !changes.contains(limit)));
        }
        Mend::Set(changes)
    } else if !unset.is_empty() && unset.iter().all(|it| OF_EACH_BODY.contains(&it.name())) {
        Mend::ConvertBodies
    } else if matches!(unset[..], [only] if only.name() == "interpolation") {
        Mend::Interpolate(new.advice(Advice::Interpolation).map(String::from))
    } else {
        let find = || Some(port(&old.clone().into(), &new.clone().into()).ok()?.route?.kind);
        let is_of_bodies = unset.iter().any(|it| it.section() == Section::Bodies);
        Mend::Port(
            route.get_or_init(find).filter(|kind| !is_of_bodies || kind.runs_the_bodies_of(old)),
        )
    }
}

fn agree(parameter: &Parameter, old: &Profile, new: &Profile) -> bool {
    if is_of_pacer(parameter.name()) {
        // Engines limit their frames in many ways, and it is the rate that a game feels.
        return DISPLAYS.into_iter().all(|hertz| {
            let [old, new] = [old, new].map(|it| it.rules().frame.frames_per_second(hertz));
            (old / new - 1.0).abs() < 0.02
        });
    }
    match (parameter.get(old.rules()), parameter.get(new.rules())) {
        (Some(old), Some(new)) => are_close(&old, &new, ROUNDING),
        (old, new) => old == new,
    }
}

/// `new` with one setting changed so that `parameter` agrees, and all that agreed still does.
fn with_old_value(parameter: &Parameter, old: &Profile, new: &Profile) -> Option<Profile> {
    let wanted = parameter.get(old.rules())?;
    let converted = new.setting_for(parameter.name(), &wanted).map(|(_, value)| value);
    let mends = |tried: &Profile| {
        let keeps = |other| agree(other, old, tried) || !agree(other, old, new);
        agree(parameter, old, tried) && Parameter::all().iter().all(keeps)
    };
    new.settings_affecting(parameter.name()).into_iter().find_map(|setting| {
        let mut values = Vec::from_iter(old.setting(&setting.name).map(|same| same.value.clone()));
        values.extend(amount(&wanted).map(|seconds| Value::from(time_in_unit(setting, seconds))));
        values.extend(converted.clone());
        if is_of_pacer(parameter.name()) {
            // A limit is switched on by its rate, or by turning vsync off.
            values.extend([old.rules().frame.pacer_rate, 0.0].map(Value::from));
        }
        values.extend(setting.words.iter().map(|word| Value::from(word.as_str())));
        if setting.kind == SettingType::Boolean {
            values.extend([true, false].map(Value::from));
        }
        values.iter().filter_map(|value| with(new, &setting.name, value)).find(mends)
    })
}
