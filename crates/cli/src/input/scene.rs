//! A SCENE: a file or a built-in name.

use std::path::Path;

use substep_base::unknown;
use substep_compat::Error;
use substep_import::scene;
use substep_model::Scene;

use super::looks_like_a_path;
use crate::terminal;

pub(crate) fn load(name: &str) -> Result<Scene, Error> {
    let path = Path::new(name);
    if let Some(builtin) = scene::builtin(name).filter(|_| !path.is_file()) {
        return Ok(builtin);
    }
    if !path.exists() && !looks_like_a_path(name) {
        return Err(unknown("scene", name, &scene::builtin_names().collect::<Vec<_>>()));
    }
    terminal::stage(&format!("reading {name}"));
    let scene = scene::read(path)?;
    for what in &scene.left_out {
        terminal::warn(&format!("left out of {}: {what}", scene.name));
    }
    Ok(scene)
}
