//! The members of JSON objects, as the engines read them.

use serde_json::Value as Json;

/// The member called `key`, in any letter case. To the engines, null is the same as none.
pub(crate) fn get<'a>(json: &'a Json, key: &str) -> Option<&'a Json> {
    let object = json.as_object()?;
    let loosely = || object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|m| m.1);
    object.get(key).or_else(loosely).filter(|value| !value.is_null())
}

pub(crate) fn get_text<'a>(json: &'a Json, key: &str) -> Option<&'a str> {
    get(json, key)?.as_str()
}

/// A finite number, which may be stored as a string.
pub(crate) fn number(json: &Json) -> Option<f64> {
    let parsed = || json.as_str()?.trim().parse().ok();
    json.as_f64().or_else(parsed).filter(|number: &f64| number.is_finite())
}

/// A vector, stored as a list or with `x`, `y`, `z` and `w`. Parts left out are `default`'s.
pub(crate) fn vector<const N: usize>(json: &Json, default: [f64; N]) -> Option<[f64; N]> {
    let mut vector = default;
    for (axis, part) in vector.iter_mut().enumerate() {
        let stored = match json {
            Json::Array(parts) if parts.len() == N => parts.get(axis),
            Json::Object(_) => get(json, ["x", "y", "z", "w"][axis]),
            _ => return None,
        };
        *part = stored.map_or(Some(*part), number)?;
    }
    Some(vector)
}
