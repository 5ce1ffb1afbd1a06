//! A node or a component, as its prefab instances have changed it.

use std::rc::Rc;

use serde_json::Value as Json;
use substep_compat::{Error, Value};

use super::document::Document;
use crate::files::{get, get_text, number, vector};

/// An object of a file.
#[derive(Clone)]
pub(super) struct Object(pub(super) Rc<Document>, pub(super) usize);

impl Object {
    pub(super) fn json(&self) -> &Json {
        self.0.object(self.1)
    }

    pub(super) fn link(&self, key: &str) -> Result<Option<Self>, Error> {
        Ok(self.0.link(self.1, key)?.map(|index| Self(self.0.clone(), index)))
    }

    pub(super) fn links(&self, key: &str) -> Result<Vec<Self>, Error> {
        Ok(self
            .0
            .links(self.1, key)?
            .into_iter()
            .map(|index| Self(self.0.clone(), index))
            .collect())
    }

    pub(super) fn texts(&self, key: &str) -> Vec<&str> {
        self.0.texts(self.1, key)
    }

    pub(super) fn class(&self) -> &str {
        self.0.class(self.1)
    }

    pub(super) fn error(&self, cause: &str) -> Error {
        self.0.error(self.1, cause)
    }
}

pub(super) struct Item {
    pub(super) object: Object,
    /// Each has a `propertyPath` and a `value`. The later wins.
    pub(super) overrides: Vec<Object>,
}

impl Item {
    pub(super) fn new(object: Object) -> Self {
        Self { object, overrides: Vec::new() }
    }

    /// The stored member `key`, such as `_mass`, and the object that set it last.
    pub(super) fn member(&self, key: &str) -> Option<(Json, &Object)> {
        let mut found = get(self.object.json(), key).map(|value| (value.clone(), &self.object));
        for change in &self.overrides {
            let value = get(change.json(), "value").cloned();
            match change.texts("propertyPath")[..] {
                [name] if is_member(name, key) => found = value.map(|value| (value, change)),
                [name, part] if is_member(name, key) => {
                    let whole = found.and_then(|(whole, _)| whole.as_object().cloned());
                    let mut whole = whole.unwrap_or_default();
                    whole.insert(part.to_owned(), value.unwrap_or_default());
                    found = Some((whole.into(), change));
                }
                _ => {}
            }
        }
        found
    }

    fn read<T>(
        &self,
        key: &str,
        default: T,
        expected: &str,
        convert: impl FnOnce(&Json) -> Option<T>,
    ) -> Result<T, Error> {
        let Some((value, source)) = self.member(key) else { return Ok(default) };
        convert(&value).ok_or_else(|| source.error(&format!("`{key}` must be {expected}")))
    }

    pub(super) fn amount(&self, key: &str, default: f64) -> Result<f64, Error> {
        self.read(key, default, "a number of at least 0", |it| number(it).filter(|n| *n >= 0.0))
    }

    pub(super) fn vector<const N: usize>(
        &self,
        key: &str,
        default: [f64; N],
    ) -> Result<[f64; N], Error> {
        self.read(key, default, &format!("{N} numbers"), |it| vector(it, default))
    }

    pub(super) fn flag(&self, key: &str, default: bool) -> Result<bool, Error> {
        self.read(key, default, "true or false", |it| match number(it) {
            Some(bit @ (0.0 | 1.0)) => Some(bit == 1.0),
            _ => it.as_bool().or_else(|| Value::from(it.as_str()?).as_bool()),
        })
    }

    /// The meaning of a member that holds one of the numbers in `meanings`.
    pub(super) fn choice<T: Copy>(
        &self,
        key: &str,
        default: T,
        meanings: &[(u8, T)],
    ) -> Result<T, Error> {
        let numbers: Vec<String> = meanings.iter().map(|(code, _)| code.to_string()).collect();
        self.read(key, default, &format!("one of {}", numbers.join(", ")), |it| {
            let found = meanings.iter().find(|(code, _)| number(it) == Some(f64::from(*code)));
            found.map(|(_, meaning)| *meaning)
        })
    }

    /// The UUID of the asset that `key` refers to.
    pub(super) fn asset(&self, key: &str) -> Result<Option<String>, Error> {
        let uuid = |it: &Json| Some(Some(get_text(it, "__uuid__")?.trim().to_owned()));
        self.read(key, None, "an asset's `__uuid__`", uuid)
    }
}

/// An override names a member as it is stored, or by its accessor.
fn is_member(name: &str, key: &str) -> bool {
    let stored = match name {
        "position" => "lpos",
        "rotation" => "lrot",
        "scale" => "lscale",
        "sharedMaterial" => "material",
        _ => name.trim_start_matches('_'),
    };
    stored.eq_ignore_ascii_case(key.trim_start_matches('_'))
}
