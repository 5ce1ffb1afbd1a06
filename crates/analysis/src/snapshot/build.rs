//! What a body is made of, as a short hash.
//!
//! A game's scripts push its bodies in ways that no scene file shows. So a mass or a material is
//! held even where the simulation leaves its body at rest.

use std::collections::HashMap;

use serde_json::Value;
use substep_model::{Body, BodyKind, Collider, Scene, Shape};

use crate::noise::scrambled;

/// The keys of a body's table that its build leaves out. Its motion holds its start.
const NOT_BUILD: [&str; 5] = ["name", "position", "rotation", "velocity", "angular_velocity"];
/// A number is hashed to this many parts of 1, so that rounding in an editor does not count.
const PRECISION: f64 = 1e4;

pub(super) struct Builds {
    /// By name, for each body that can move, with the joints that hold it.
    pub(super) moving: HashMap<String, String>,
    /// The materials and groups of all the fixed colliders together.
    pub(super) fixed: String,
}

pub(super) fn of(scene: &Scene) -> Builds {
    let (fixed, moving): (Vec<_>, Vec<_>) =
        scene.bodies.iter().cloned().partition(|body| body.kind == BodyKind::Fixed);
    let mut part = scene.clone();
    part.bodies = moving;
    let file = serde_json::to_value(&part).unwrap_or_default();
    let mut hashes: HashMap<&str, u64> = HashMap::new();
    for (body, table) in part.bodies.iter().zip(tables(&file, "body")) {
        // A file leaves a mass of 1 out, and would have one of 1.0000001.
        let mass = hash(&body.mass.into());
        hashes.insert(
            &body.name,
            mix(mass, hash_without(table, &[&NOT_BUILD[..], &["mass"]].concat())),
        );
    }
    for (joint, table) in part.joints.iter().zip(tables(&file, "joint")) {
        let joint_hash = hash_without(table, &["body", "other"]);
        for name in [&joint.body].into_iter().chain(&joint.other) {
            hashes.entry(name).and_modify(|sum| *sum = sum.wrapping_add(joint_hash));
        }
    }
    let moving = hashes.into_iter().map(|(name, hash)| (name.to_owned(), short(hash))).collect();
    Builds { moving, fixed: short(materials(&fixed)) }
}

/// A fixed collider of the default material adds nothing, and nor does any one's shape or place.
fn materials(fixed: &[Body]) -> u64 {
    let plain = Collider::new(Shape::Ball(1.0));
    let material = |collider: &Collider| {
        let mut material = *collider;
        material.shape = plain.shape;
        material.offset = plain.offset;
        material.rotation = plain.rotation;
        (material != plain).then(|| Body::new("", material))
    };
    let samples = fixed.iter().flat_map(|body| &body.colliders).filter_map(material).collect();
    let file = serde_json::to_value(Scene::new("", samples)).unwrap_or_default();
    tables(&file, "body")
        .iter()
        .map(|table| hash_without(table, &NOT_BUILD))
        .fold(0, u64::wrapping_add)
}

fn tables<'a>(file: &'a Value, key: &str) -> &'a [Value] {
    file[key].as_array().map_or(&[], Vec::as_slice)
}

fn short(hash: u64) -> String {
    format!("{:06x}", hash >> 40)
}

fn hash_without(table: &Value, left_out: &[&str]) -> u64 {
    let entries = table.as_object().into_iter().flatten();
    let kept = entries.filter(|(key, _)| !left_out.contains(&key.as_str()));
    kept.map(|(key, value)| mix(hash_text(key), hash(value))).fold(0, u64::wrapping_add)
}

/// Neither the order of keys counts, nor that of a list of tables.
fn hash(value: &Value) -> u64 {
    match value {
        Value::Null => 0,
        Value::Bool(flag) => mix(1, u64::from(*flag)),
        Value::Number(number) => {
            mix(2, (number.as_f64().unwrap_or(0.0) * PRECISION).round() as i64 as u64)
        }
        Value::String(text) => hash_text(text),
        Value::Array(list) if list.iter().all(Value::is_object) => {
            list.iter().map(|table| mix(3, hash(table))).fold(0, u64::wrapping_add)
        }
        Value::Array(list) => list.iter().map(hash).fold(4, mix),
        Value::Object(_) => hash_without(value, &[]),
    }
}

fn hash_text(text: &str) -> u64 {
    text.bytes().map(u64::from).fold(5, mix)
}

fn mix(state: u64, next: u64) -> u64 {
    scrambled(state.rotate_left(23) ^ next)
}
