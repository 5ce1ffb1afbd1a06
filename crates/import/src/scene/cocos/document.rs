//! A `.scene`, `.prefab` or `.fire` file: a list of objects that refer to each other by their index.

use serde_json::Value as Json;
use serde_json::value::RawValue;
use substep_base::Error;

use super::class::is_from_2x;
use crate::files::{File, get, get_text, number};

const SAVE_AGAIN: &str = "save it again in the editor, or restore it from version control";

pub(super) struct Document {
    file: File,
    objects: Vec<Json>,
    is_from_2x: bool,
}

impl Document {
    pub(super) fn new(file: File) -> Result<Self, Error> {
        let is_from_2x = is_from_2x(&file.source.name, file.text());
        match file.json()? {
            Json::Array(objects) => Ok(Self { file, objects, is_from_2x }),
            _ => Err(not_a_scene(&file)),
        }
    }

    pub(super) fn is_from_2x(&self) -> bool {
        self.is_from_2x
    }

    pub(super) fn len(&self) -> usize {
        self.objects.len()
    }

    pub(super) fn object(&self, index: usize) -> &Json {
        &self.objects[index]
    }

    pub(super) fn class(&self, index: usize) -> &str {
        get_text(self.object(index), "__type__").unwrap_or_default().trim()
    }

    /// The scene's or the prefab's top node.
    pub(super) fn root(&self) -> Result<usize, Error> {
        let key = |index| match self.class(index).to_ascii_lowercase().as_str() {
            "cc.sceneasset" => Some((index, "scene")),
            "cc.prefab" => Some((index, "data")),
            _ => None,
        };
        let (asset, key) = (0..self.len()).find_map(key).ok_or_else(|| not_a_scene(&self.file))?;
        self.link(asset, key)?.ok_or_else(|| self.error(asset, &format!("`{key}` is missing")))
    }

    /// The object that the member `key` of object `index` refers to.
    pub(super) fn link(&self, index: usize, key: &str) -> Result<Option<usize>, Error> {
        get(self.object(index), key).map(|link| self.follow(index, key, link)).transpose()
    }

    pub(super) fn links(&self, index: usize, key: &str) -> Result<Vec<usize>, Error> {
        let Some(list) = get(self.object(index), key) else { return Ok(Vec::new()) };
        let list =
            list.as_array().ok_or_else(|| self.error(index, &format!("`{key}` must be a list")))?;
        list.iter()
            .filter(|link| !link.is_null())
            .map(|link| self.follow(index, key, link))
            .collect()
    }

    /// The object that `link`, which object `index` holds under `key`, refers to.
    pub(super) fn follow(&self, index: usize, key: &str, link: &Json) -> Result<usize, Error> {
        let target = get(link, "__id__").and_then(number);
        let target = target.filter(|id| id.fract() == 0.0 && (0.0..self.len() as f64).contains(id));
        let cause = || self.error(index, &format!("`{key}` refers to no object of the file"));
        target.map(|id| id as usize).ok_or_else(cause)
    }

    /// The texts in the list `key`.
    pub(super) fn texts(&self, index: usize, key: &str) -> Vec<&str> {
        let list = get(self.object(index), key).and_then(Json::as_array);
        list.into_iter().flatten().map(|text| text.as_str().unwrap_or_default()).collect()
    }

    pub(super) fn error(&self, index: usize, cause: &str) -> Error {
        self.locate(index, Error::new(format!("in object {index}: {cause}")).with_help(SAVE_AGAIN))
    }

    /// Gives `error` the line of the object at `index`.
    pub(super) fn locate(&self, index: usize, error: Error) -> Error {
        let (source, text) = (&self.file.source, self.file.text());
        let raw: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
        let offset = raw.get(index).map_or(0, |it| it.get().as_ptr().addr() - text.as_ptr().addr());
        error.at_line(&source.name, source.line_of(offset))
    }
}

fn not_a_scene(file: &File) -> Error {
    let help = "name a .scene, .fire or .prefab file from the project's assets folder";
    file.error("this is no scene or prefab of Cocos Creator", help)
}
