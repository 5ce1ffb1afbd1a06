//! A setting's new value, as the engine's users would apply it.

use serde::{Serialize, Serializer};
use serde_json::json;
use substep_compat::{Profile, Setting, Value};

/// A new value for one of an engine's settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The engine's name for the setting.
    pub setting: String,
    /// Its new value.
    #[serde(serialize_with = "serialize_value")]
    pub value: Value,
    /// The line of script that sets it.
    pub script: Option<String>,
    /// Where a project's files hold it.
    pub stored: Option<String>,
}

impl Change {
    /// The settings in which `after` differs from `before`.
    pub(crate) fn between(before: &Profile, after: &Profile) -> Vec<Self> {
        let pairs = before.settings().iter().zip(after.settings());
        pairs.filter(|(old, new)| old.value != new.value).map(|(_, new)| Self::of(new)).collect()
    }

    fn of(setting: &Setting) -> Self {
        Self {
            setting: setting.name.clone(),
            value: setting.value.clone(),
            script: setting.script.as_deref().map(|line| fill(line, &setting.value)),
            stored: setting.stored.clone(),
        }
    }
}

/// Numbers are written as decimals, since `1/60` is 0 in C#, GDScript and Rust.
fn fill(template: &str, value: &Value) -> String {
    let literal = match value {
        Value::Vector([x, y, z]) => {
            let parts = [("{x}", x), ("{y}", y), ("{z}", z)];
            return parts.iter().fold(template.into(), |line: String, (slot, part)| {
                line.replace(slot, &part.to_string())
            });
        }
        Value::Number(number) => number.to_string(),
        Value::Text(word) if word == "infinite" => "Infinity".into(),
        // A word after a dot names an enum's member; anywhere else it is a string.
        Value::Text(word)
            if !template.contains(".{}") || !word.chars().all(char::is_alphanumeric) =>
        {
            json!(word).to_string()
        }
        other => other.to_string(),
    };
    template.replace("{}", &literal)
}

/// A value as JSON, with whole numbers written without a point.
pub fn value_json(value: &Value) -> serde_json::Value {
    let number = |number: &f64| match number.fract() == 0.0 && number.abs() < 1e15 {
        true => json!(*number as i64),
        false => json!(number),
    };
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Number(amount) => number(amount),
        Value::Vector(parts) => parts.iter().map(number).collect(),
        other => json!(other.to_string()),
    }
}

pub(crate) fn serialize_value<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    value_json(value).serialize(to)
}

/// The number that `setting` needs for a time of `seconds`, in its own unit.
pub(crate) fn time_in_unit(setting: &Setting, seconds: f64) -> f64 {
    let exact = match setting.unit.to_ascii_lowercase().as_str() {
        "ms" => seconds * 1000.0,
        "hz" | "fps" => 1.0 / seconds,
        _ => return seconds,
    };
    let whole = setting.kind == substep_compat::SettingType::Integer;
    if whole || (exact - exact.round()).abs() < 1e-9 { exact.round() } else { exact }
}
