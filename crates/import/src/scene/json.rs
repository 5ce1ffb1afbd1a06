//! A scene as JSON, which is how trajectories hold one.

use serde_json::{Map, Value, json};
use substep_base::Source;
use substep_compat::Error;
use substep_compat::support::parse_toml;
use substep_model::{Body, Collider, Scene, Shape};

use super::body::{Bodies, defaults};
use crate::trace::json::Json;

/// `{"body": [...]}`, with a scene file's keys. Defaults are left out, and [`read`](super::read)
/// gives the same bodies back.
///
/// ```
/// use substep_import::scene::{builtin, to_json};
///
/// let json = to_json(&builtin("fall").unwrap());
/// assert_eq!(json["body"][0]["shape"]["ball"], 0.5);
/// ```
pub fn to_json(scene: &Scene) -> Value {
    json!({ "body": scene.bodies.iter().map(body_to_json).collect::<Vec<_>>() })
}

/// Adds the named fields of `$value` that differ from `$default`'s.
macro_rules! add_changed {
    ($object:ident, $value:expr, $default:expr, $($field:ident),*) => {$(
        if $value.$field != $default.$field {
            $object.insert(stringify!($field).into(), json!($value.$field));
        }
    )*};
}

fn body_to_json(body: &Body) -> Value {
    let (mut object, default) = (Map::new(), defaults());
    object.insert("name".into(), json!(body.name));
    if body.kind != default.kind {
        object.insert("type".into(), json!(<&str>::from(body.kind)));
    }
    let centred = default.colliders[0];
    match &body.colliders[..] {
        [only] if (only.offset, only.rotation) == (centred.offset, centred.rotation) => {
            object.extend(collider_to_json(only));
        }
        all => drop(object.insert("colliders".into(), all.iter().map(collider_to_json).collect())),
    }
    add_changed!(object, body, default, position, rotation, velocity, angular_velocity, mass);
    add_changed!(object, body, default, linear_damping, angular_damping, gravity, can_sleep);
    add_changed!(object, body, default, lock_position, lock_rotation, force, torque);
    if !body.impulses.is_empty() {
        let impulses =
            body.impulses.iter().map(|i| json!({"frame": i.frame, "impulse": i.impulse}));
        object.insert("impulses".into(), impulses.collect());
    }
    object.into()
}

fn collider_to_json(collider: &Collider) -> Map<String, Value> {
    let shape = match collider.shape {
        Shape::Ball(radius) => json!({ "ball": radius }),
        Shape::Box(half_edges) => json!({ "box": half_edges }),
        Shape::Capsule { half_height, radius } => json!({ "capsule": [half_height, radius] }),
        _ => Value::Null,
    };
    let (mut object, default) = (Map::new(), Collider::new(collider.shape));
    object.insert("shape".into(), shape);
    add_changed!(object, collider, default, offset, rotation, friction, restitution, trigger);
    object
}

/// A file with `body`, or a trajectory with `scene`.
pub(super) fn read_file(mut json: Json<'_>) -> Result<Scene, Error> {
    let (mut scene, mut bodies, mut stray) = (None, Bodies::default(), None);
    json.entries(|json, key| match key {
        "scene" if scene.is_some() => Err(json.repeated(key)),
        "scene" => read(json).map(|read| scene = Some(read)),
        "body" => add_all(json, &mut bodies),
        _ => {
            stray.get_or_insert_with(|| unknown_key(json, key));
            json.skip()
        }
    })?;
    json.finish()?;
    let no_scene = |_| {
        Error::new("this JSON has no scene")
            .with_help("give a trajectory, or an object such as `{\"body\": [...]}`")
    };
    match scene {
        Some(scene) => Ok(scene),
        None => {
            let scene = bodies.into_scene(json.input.name).map_err(no_scene)?;
            stray.map_or(Ok(scene), Err)
        }
    }
}

/// The object under a trajectory's `scene`.
pub(crate) fn read(json: &mut Json<'_>) -> Result<Scene, Error> {
    let mut bodies = Bodies::default();
    json.entries(|json, key| match key {
        "body" => add_all(json, &mut bodies),
        _ => Err(unknown_key(json, key)),
    })?;
    bodies.into_scene(json.input.name)
}

fn unknown_key(json: &Json<'_>, key: &str) -> Error {
    super::unknown_scene_key(key).at_line(json.input.name, json.input.line)
}

/// Each body is restated as TOML, so that both formats pass the same checks.
fn add_all(json: &mut Json<'_>, bodies: &mut Bodies) -> Result<(), Error> {
    let mut index = 0;
    json.items(|json| {
        let (file, line) = (json.input.name, json.input.line);
        let source = Source::new(file, format!("body = {}", to_toml(&json.value()?)));
        let added = parse_toml(&source, |root| bodies.add(&root.require("body", "")?.table()?));
        added
            .map_err(|error| error.prefixed(&format!("in `body[{index}]`")).at_line(file, line))?;
        index += 1;
        Ok(())
    })
}

fn to_toml(value: &Value) -> String {
    // TOML takes JSON's escapes, and wants one more.
    let quoted = |text: &str| json!(text).to_string().replace('\u{7f}', "\\u007f");
    match value {
        // This is how JavaScript writes a NaN.
        Value::Null => "nan".into(),
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(to_toml).collect::<Vec<_>>().join(","))
        }
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| format!("{}={}", quoted(key), to_toml(value));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}
