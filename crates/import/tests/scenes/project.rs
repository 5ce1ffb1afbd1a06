//! Writes small Cocos projects.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use substep_compat::Error;
use substep_model::Scene;
use tempfile::TempDir;

/// The project's folder lies within another, which stands for the rest of the disk.
pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new(version: &str) -> Self {
        let package = json!({"creator": {"version": version}});
        Self(TempDir::new().unwrap()).with("package.json", package.to_string())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join(name)
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn with_asset(self, name: &str, meta: Value, content: impl AsRef<[u8]>) -> Self {
        self.with(&format!("assets/{name}"), content)
            .with(&format!("assets/{name}.meta"), meta.to_string())
    }

    /// Reads a scene whose top has `nodes`.
    pub(crate) fn read(&self, nodes: Value) -> Result<Scene, Error> {
        self.read_as("main.scene", json!({"__type__": "cc.Scene", "_children": nodes}))
    }

    pub(crate) fn read_as(&self, name: &str, top: Value) -> Result<Scene, Error> {
        let path = self.path("assets").join(name);
        fs::create_dir_all(self.path("assets")).unwrap();
        fs::write(&path, file(json!({"__type__": "cc.SceneAsset", "scene": top}))).unwrap();
        substep_import::scene::read(&path)
    }
}

pub(crate) fn latest() -> Project {
    Project::new("3.8.4")
}

/// An object of the class `cc.CLASS`.
pub(crate) fn cc(class: &str, mut members: Value) -> Value {
    members["__type__"] = format!("cc.{class}").into();
    members
}

pub(crate) fn node(name: &str, mut members: Value, components: &[Value]) -> Value {
    (members["_name"], members["_components"]) = (name.into(), components.into());
    cc("Node", members)
}

pub(crate) fn prefab(root: Value) -> String {
    file(cc("Prefab", json!({"data": root})))
}

/// An instance of the prefab `uuid`, whose root has the id `root`.
pub(crate) fn instance(uuid: &str, root: &str, changes: Value) -> Value {
    let info = json!({"asset": {"__uuid__": uuid}, "fileId": root, "instance": cc("PrefabInstance", changes)});
    cc("Node", json!({"_prefab": cc("PrefabInfo", info)}))
}

pub(crate) fn target(id: &str) -> Value {
    cc("TargetInfo", json!({"localID": [id]}))
}

pub(crate) fn change(id: &str, path: &[&str], value: Value) -> Value {
    cc("Override", json!({"targetInfo": target(id), "propertyPath": path, "value": value}))
}

/// Lays nested objects out as the editor does: in one list, where they refer to each other by
/// index. `{"to": LABEL}` refers to the object that has that `label`.
fn file(asset: Value) -> String {
    let mut objects = vec![asset];
    let mut next = 0;
    while next < objects.len() {
        let mut object = objects[next].take();
        each_member(&mut object, &mut |member| {
            if member.get("__type__").is_some() {
                let link = json!({"__id__": objects.len()});
                objects.push(std::mem::replace(member, link));
            }
        });
        objects[next] = object;
        next += 1;
    }
    let labels: Vec<Value> = objects.iter().map(|object| object["label"].clone()).collect();
    for object in &mut objects {
        each_member(object, &mut |member| {
            if let Some(label) = member.get("to") {
                *member = json!({"__id__": labels.iter().position(|it| it == label).unwrap()});
            }
        });
    }
    Value::from(objects).to_string()
}

fn each_member(object: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    for member in object.as_object_mut().unwrap().values_mut() {
        match member {
            Value::Array(items) => items.iter_mut().for_each(&mut *visit),
            single => visit(single),
        }
    }
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(found: [f64; N], right: [f64; N]) {
    let is_near = found.iter().zip(right).all(|(found, right)| (found - right).abs() < 1e-6);
    assert!(is_near, "{found:?} is not {right:?}");
}
