//! A scene as JSON, which is how trajectories hold one.

use substep_compat::Error;
use substep_model::Scene;

use crate::trace::input::file_name;
use crate::trace::json::Json;

/// The object under a trajectory's `scene`.
pub(crate) fn read(json: &mut Json<'_>) -> Result<Scene, Error> {
    let file = json.input.name;
    let source = substep_base::Source::new(file, json.value()?.to_string());
    let mut scene: Scene = substep_base::document::from_json(&source)?;
    scene.name = file_name(file);
    Ok(scene)
}
