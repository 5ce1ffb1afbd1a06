//! Cocos Creator 3.x scenes and prefabs.

mod bodies;
mod document;
mod item;
mod left_out;
mod pose;
mod tree;

use std::path::Path;
use std::rc::Rc;

use substep_base::one_line;
use substep_compat::Error;
use substep_model::Scene;

use super::cocos::assets::Assets;
use crate::files::File;
use bodies::Collector;
use document::Document;
use item::Object;
use pose::Pose;
use tree::Builder;

/// Reads the bodies of a Cocos Creator 3.x `.scene` or `.prefab` file, at their world transforms.
///
/// Prefabs and materials are looked for in the `assets` folder that holds the file. What cannot be
/// simulated, such as a mesh collider or a joint, is named in [`Scene::left_out`].
pub(crate) fn read_cocos_scene(path: &Path) -> Result<Scene, Error> {
    read(path).map_err(|error| error.in_file(path.display().to_string()))
}

fn read(path: &Path) -> Result<Scene, Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let document = Rc::new(Document::new(File::read(path, name.clone())?)?);
    let assets = Assets::around(path);
    let mut builder = Builder::new(&assets);
    let root = builder.node(&Object(document.clone(), document.root()?), 0)?;
    let mut collector = Collector::new(&assets);
    collector.visit(&root, &Pose::WORLD)?;
    for class in builder.strays(&document) {
        collector.left_out.add("a component on no node of the scene", &one_line(class));
    }
    let mut scene = Scene::new(name, collector.bodies);
    scene.left_out = collector.left_out.into_lines();
    if scene.bodies.is_empty() {
        let mut cause =
            String::from("the scene has no body with a sphere, box or capsule collider");
        scene.left_out.iter().for_each(|line| cause += &format!("\n  left out: {line}"));
        return Err(Error::new(cause).with_help("name a scene or a prefab that has one"));
    }
    Ok(scene)
}
