//! The `physics` block and the backend, which Cocos 3.x projects and their builds share.

use serde_json::Value as Json;
use substep_compat::{Error, Origin};

use crate::files::{File, Folder, get};
use crate::project::reading::Reading;
use crate::project::scripts::Dialect;
use crate::scene::cocos::{Assets, Material};

const BACKENDS: [(&str, &str); 3] =
    [("physics-ammo", "bullet"), ("physics-cannon", "cannon"), ("physics-physx", "physx")];
const KEYS: [&str; 6] =
    ["fixedTimeStep", "maxSubSteps", "autoSimulation", "gravity", "allowSleep", "sleepThreshold"];
const FRICTION: &str = "defaultMaterial.friction";
const RESTITUTION: &str = "defaultMaterial.restitution";

/// Starts a reading with the preset and backend that `modules`, from `file`, call for. `dialect`
/// is told whether the game is 2D.
pub(super) fn with_modules(
    modules: &[String],
    file: &File,
    dialect: fn(bool) -> Dialect,
) -> Result<Reading, Error> {
    let on = |prefix: &str| modules.iter().any(|module| module.starts_with(prefix));
    let backend = BACKENDS.iter().find(|(module, _)| on(module));
    let solid = backend.is_some() || on("physics-builtin");
    let flat = !solid && (on("physics-2d-box2d") || on("physics-2d-builtin"));
    let mut reading = Reading::new(if flat { "cocos-2d" } else { "cocos" }, dialect(flat))?;
    let name = &file.name;
    match backend {
        Some((_, backend)) => reading.take("backend", (*backend).into(), file)?,
        None if flat && on("physics-2d-box2d") => {}
        None if flat || solid => reading.warn(format!(
            "{name}: the `builtin` backend only detects collisions; its steps are as shown, but it moves no body"
        )),
        None => reading.warn(format!(
            "{name}: no physics module is on; this is how 3D physics would step if it were"
        )),
    }
    Ok(reading)
}

/// Takes the settings that `file`, which holds `json`, stores.
pub(super) fn store(
    reading: &mut Reading,
    root: &Folder,
    file: &File,
    json: &Json,
) -> Result<(), Error> {
    for key in KEYS {
        reading.store_member(key, file, json, &format!("physics.{key}"))?;
    }
    reading.store_member("frameRate", file, json, "screen.frameRate")?;
    if reading.profile.setting(FRICTION).is_none() {
        return Ok(());
    }
    match file.member(json, "physics.defaultMaterial")? {
        None => Ok(()),
        Some(Json::String(uuid)) if uuid.trim().is_empty() => Ok(()),
        Some(Json::String(uuid)) => material_asset(reading, root, file, uuid.trim()),
        Some(inline) => match get(inline, "__uuid__").and_then(Json::as_str) {
            Some(uuid) => material_asset(reading, root, file, uuid),
            None => inline_material(reading, file, json),
        },
    }
}

fn inline_material(reading: &mut Reading, file: &File, json: &Json) -> Result<(), Error> {
    // Editors that store the material inline fill in these, and not the built-in asset's values.
    let untouched = [(FRICTION, 0.5.into()), (RESTITUTION, 0.1.into())];
    reading.profile.update(&untouched, &Origin::ProjectDefault)?;
    [FRICTION, RESTITUTION]
        .into_iter()
        .try_for_each(|key| reading.store_member(key, file, json, &format!("physics.{key}")))
}

fn material_asset(
    reading: &mut Reading,
    root: &Folder,
    settings: &File,
    uuid: &str,
) -> Result<(), Error> {
    if uuid == Material::BUILT_IN_UUID {
        return Ok(());
    }
    let Some(file) = Assets::new(root.clone()).open(uuid)? else {
        let name = &settings.name;
        reading.warn(format!(
            "{name}: the default material is not among the assets, so the built-in friction and restitution are assumed"
        ));
        return Ok(());
    };
    let Material { friction, restitution, .. } = Material::read(&file)?;
    reading.take(FRICTION, friction.into(), &file)?;
    reading.take(RESTITUTION, restitution.into(), &file)
}
