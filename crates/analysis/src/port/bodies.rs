//! Gravity, damping and materials, from one engine's terms into another's.

use serde_json::json;
use substep_compat::{
    Advice, Bodies, Combine, Damping, ForceLifetime, PhysicsOrder, Profile, Value,
};

use super::{Conversion, with};
use crate::value_json;

/// Gives the target's own settings for bodies the values that match the source.
pub(super) fn carry_settings(source: &Profile, target: &mut Profile) {
    let (Some(old), Some(new)) = (source.rules().bodies, target.rules().bodies) else { return };
    let wanted: [(&str, Value); 5] = [
        ("gravity", old.gravity.into()),
        ("allow_sleep", old.allow_sleep.into()),
        ("sleep_speed", old.sleep_speed.into()),
        ("friction", material(old.friction, old.friction_combine, new.friction_combine).into()),
        (
            "restitution",
            material(old.restitution, old.restitution_combine, new.restitution_combine).into(),
        ),
    ];
    for (name, value) in wanted {
        let setting = target.setting_behind(name).filter(|setting| setting.value != value);
        if let Some(changed) = setting.and_then(|setting| with(target, &setting.name, &value)) {
            *target = changed;
        }
    }
}

pub(super) fn conversions(source: &Profile, target: &Profile) -> Vec<Conversion> {
    let (Some(old), Some(new)) = (source.rules().bodies, target.rules().bodies) else {
        return Vec::new();
    };
    let steps = [source, target].map(|profile| profile.config().step.seconds());
    let gravity = value_json(&old.gravity.into());
    let rule = "set it as it is".to_owned();
    let mut conversions =
        vec![Conversion { property: "gravity", from: gravity.clone(), to: gravity, rule }];
    for (property, number) in
        [("linear_damping", old.linear_damping), ("angular_damping", old.angular_damping)]
    {
        let converted = damping(number, [&old, &new], steps);
        let rule = damping_rule(old.damping, new.damping);
        conversions.push(Conversion { property, from: json!(number), to: json!(converted), rule });
    }
    for (property, number, from, to) in [
        ("friction", old.friction, old.friction_combine, new.friction_combine),
        ("restitution", old.restitution, old.restitution_combine, new.restitution_combine),
    ] {
        let rule = match from == to {
            true => "set it as it is".to_owned(),
            false => {
                format!("for two such materials; or keep it, and combine by `{from}`, not `{to}`")
            }
        };
        conversions.push(Conversion {
            property,
            from: json!(number),
            to: json!(material(number, from, to)),
            rule,
        });
    }
    conversions
}

fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// The number with which the target loses as much speed in a second.
fn damping(number: f64, [old, new]: [&Bodies; 2], [old_step, new_step]: [f64; 2]) -> f64 {
    let kept = old.damping.kept(number, old_step, old_step).powf(new_step / old_step);
    tidy(new.damping.number_for(kept, new_step))
}

fn damping_rule(from: Damping, to: Damping) -> String {
    let kept = match from {
        Damping::Linear => "(1 - d*h)",
        Damping::Reciprocal => "1/(1 + d*h)",
        _ => "(1 - d)^h",
    };
    let rule = match to {
        Damping::Linear => format!("(1 - {kept}) / h"),
        Damping::Reciprocal => format!("(1 / ({kept}) - 1) / h"),
        _ => format!("1 - ({kept})^(1/h)"),
    };
    let by_share =
        |damping| matches!(damping, Damping::SharePerSecond | Damping::SharePerSecondLinearized);
    match from == to || (by_share(from) && by_share(to)) {
        true => "set it as it is".into(),
        false => format!("d becomes {rule}, with h the step"),
    }
}

/// The value with which two equal materials combine as they did.
fn material(value: f64, from: Combine, to: Combine) -> f64 {
    match (from, to) {
        _ if from == to => value,
        (Combine::Multiply, _) => tidy(value * value),
        (_, Combine::Multiply) => tidy(value.sqrt()),
        _ => value,
    }
}

pub(super) fn notes(source: &Profile, target: &Profile, names: &[String]) -> Vec<String> {
    let (from, to) = (&names[0], &names[1]);
    let (Some(old), Some(new)) = (source.rules().bodies, target.rules().bodies) else {
        let unknown = if source.rules().bodies.is_none() { from } else { to };
        return vec![format!(
            "The preset of {unknown} gives stepping only, so nothing is converted for bodies."
        )];
    };
    let mut notes = Vec::new();
    let order = source.rules().frame.physics_order;
    if order != target.rules().frame.physics_order {
        let [before, after] =
            if order == PhysicsOrder::BeforeScripts { [from, to] } else { [to, from] };
        notes.push(format!(
            "Physics runs after the scripts' update in {after} and before it in {before}, where what a script does shows a frame later."
        ));
    }
    if old.force_lifetime != new.force_lifetime {
        let [step, update] =
            if old.force_lifetime == ForceLifetime::Step { [from, to] } else { [to, from] };
        let advice =
            target.advice(Advice::Forces).map(|advice| format!(" {advice}.")).unwrap_or_default();
        notes.push(format!("A force lasts for one step in {step}, and for all of a frame's steps in {update}.{advice}"));
    }
    if old != new {
        notes.push(
            "Contact solvers differ between engines, so test sliding and bouncing in the game."
                .into(),
        );
    }
    notes
}
