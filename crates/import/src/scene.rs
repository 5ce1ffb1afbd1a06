//! Scenes: TOML files with `[[body]]` tables, the same keys in JSON, and Cocos Creator's own.

mod body;
pub(crate) mod json;
mod values;

use std::path::Path;

use substep_base::{Source, unknown};
use substep_compat::Error;
use substep_compat::support::parse_toml;
use substep_model::Scene;

use crate::trace::input::{self, Input};
use crate::trace::json::Json;
use body::Bodies;

pub use json::to_json;

/// Parsing takes up to 50 times as much memory.
const MAX_TOML_BYTES: u64 = 16 << 20;

const BUILT_IN: [(&str, &str); 4] = [
    ("fall", include_str!("../scenes/fall.toml")),
    ("jump", include_str!("../scenes/jump.toml")),
    ("thrust", include_str!("../scenes/thrust.toml")),
    ("bounce", include_str!("../scenes/bounce.toml")),
];

/// Reads a scene file, the `scene` of a trajectory, or a Cocos Creator `.scene` or `.prefab`.
///
/// ```
/// let path = "../../examples/cocos-marbles/assets/main.scene";
/// let scene = substep_import::scene::read(path.as_ref())?;
/// assert_eq!((scene.bodies[1].name.as_str(), scene.bodies[1].mass), ("red", 0.2));
/// # Ok::<(), substep_compat::Error>(())
/// ```
pub fn read(path: &Path) -> Result<Scene, Error> {
    let name = path.display().to_string();
    let input = Input::new(&name, input::open(path)?)?;
    let scene = match Json::starts(&input) {
        true if is_from_cocos(input.window()) => return crate::project::read_cocos_scene(path),
        true => json::read_file(Json::new(input)),
        false => from_toml(&input.into_source(MAX_TOML_BYTES)?),
    };
    scene.map_err(|error| error.in_file(&name))
}

/// The built-in scene of that name.
///
/// ```
/// let scene = substep_import::scene::builtin("fall").unwrap();
/// assert_eq!(scene.bodies[0].position, [0.0, 100.0, 0.0]);
/// ```
pub fn builtin(name: &str) -> Option<Scene> {
    let (name, text) = BUILT_IN.into_iter().find(|(known, _)| *known == name)?;
    Some(from_toml(&Source::new(name, text)).expect("the built-in scenes are tested"))
}

/// The names that [`builtin`] knows.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.into_iter().map(|(name, _)| name)
}

/// Cocos writes one list of objects. A scene of ours is never a list.
fn is_from_cocos(json: &[u8]) -> bool {
    json.trim_ascii_start().starts_with(b"[")
}

fn from_toml(source: &Source) -> Result<Scene, Error> {
    // Counted first, since parsing that many would take gigabytes.
    if source.text.lines().filter(|line| line.starts_with("[[body]]")).count() > Scene::MAX_BODIES {
        return Err(too_many_bodies());
    }
    parse_toml(source, |root| {
        let mut bodies = Bodies::default();
        for node in root.nodes() {
            if node.key != "body" {
                return Err(node.locate_key(unknown_scene_key(node.key)));
            }
            let tables = node.list().map_err(|error| error.with_help("write `[[body]]`"))?;
            tables.iter().try_for_each(|table| bodies.add(&table.table()?))?;
        }
        bodies.into_scene(&source.name)
    })
}

fn unknown_scene_key(key: &str) -> Error {
    let error = unknown("key", key, &["body"]);
    match key {
        "gravity" => error.with_help("the world's gravity is a setting: `cocos,gravity=[0,-20,0]`"),
        "bodies" => error.with_help("did you mean `body`?"),
        _ if body::KEYS.contains(&key) => error.with_help("put `[[body]]` above it"),
        _ => error,
    }
}

pub(crate) fn too_many_bodies() -> Error {
    Error::new(format!("the scene is over the limit of {} bodies", Scene::MAX_BODIES))
        .with_help("keep the bodies that matter")
}
