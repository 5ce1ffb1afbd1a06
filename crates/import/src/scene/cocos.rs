//! The scenes and prefabs of Cocos Creator 3.x and 2.x.
//!
//! A file becomes a tree of nodes with its prefabs expanded, then a list of the active nodes at
//! their places in the world, and then 3D or 2D bodies.

mod assets;
mod class;
mod document;
mod flat;
mod item;
mod material;
mod model;
mod output;
mod placed;
mod pose;
mod settings;
mod solid;
mod survey;
mod tree;

use std::path::Path;
use std::rc::Rc;

use substep_base::Error;
use substep_model::Scene;

use crate::files::File;
use class::Dimension;
use document::Document;
use model::Models;
use output::Output;
use settings::Settings;
use tree::Tree;

pub(crate) use assets::Assets;
pub(crate) use material::Material;
pub(super) use survey::EXTENSIONS;
pub(crate) use survey::dimensions;

/// Reads the bodies of a `.scene`, `.prefab` or `.fire` file, at their world transforms. There may
/// be none.
///
/// Prefabs, materials, models and settings are looked for in the project that holds the file. What
/// cannot be simulated is named in [`Scene::left_out`].
pub(super) fn read(path: &Path) -> Result<Scene, Error> {
    let file = File::read(path, path.display().to_string())?;
    let document = Rc::new(Document::new(file)?);
    let assets = Assets::around(path);
    let mut models = Models::new(&assets);
    let Tree { root, links, strays } = tree::build(&document, &assets, &mut models)?;
    let settings = Settings::read(&assets, document.is_from_2x())?;

    let mut output = Output::default();
    for class in &strays {
        output.note("a component on no node of the scene", class);
    }
    let mut nodes = placed::active_nodes(&root, &mut output)?;
    match placed::keep_one_dimension(&mut nodes, &mut output) {
        Dimension::Two => flat::add_bodies(&nodes, &links, &settings, &mut output)?,
        Dimension::Three => {
            solid::add_bodies(&nodes, &links, &settings, &assets, models, &mut output)?;
        }
    }
    Ok(output.finish())
}
