//! Finds the project that a path means.

use std::fs;
use std::path::Path;

use substep_base::Source;
use substep_compat::Error;

use super::location::Location;
use super::{cocos, godot, unity, unreal, web};
use crate::files::{Folder, has_extension, is_foreign, is_named, lowercase_name, parent};

/// How far below a folder that is no project itself one is looked for.
const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 20_000;
const MAX_LISTED: usize = 8;
const CACHES: [&str; 6] =
    ["library", "temp", "target", "intermediate", "saved", "deriveddatacache"];
/// Folders that a user may take for the project, since its settings are in them.
const SETTINGS_FOLDERS: [&str; 6] =
    ["projectsettings", "config", "settings", "v2", "packages", "src"];
const MARKERS: &str = "name the folder that holds settings/ and package.json (Cocos Creator 3), project.json (Cocos Creator 2), src/settings.json (a built Cocos game), ProjectSettings/ (Unity), project.godot, a .uproject, config.json (PlayCanvas), or a package.json that depends on @galacean/engine";

/// Whether `path` is named like a project's settings file, and so is no preset file.
///
/// ```
/// use substep_import::project::is_project_file;
///
/// assert!(is_project_file("game/ProjectSettings/TimeManager.asset".as_ref()));
/// assert!(!is_project_file("game/physics.toml".as_ref()));
/// ```
pub fn is_project_file(path: &Path) -> bool {
    let extensions = ["json", "asset", "godot", "uproject", "ini", "js"];
    extensions.iter().any(|extension| has_extension(path, extension))
        || is_named(path, "ProjectVersion.txt")
}

pub(super) fn project(path: &Path, warnings: &mut Vec<String>) -> Result<Location, Error> {
    let name = path.display().to_string();
    let metadata = fs::metadata(path).map_err(|cause| Source::unreadable(&name, &cause))?;
    if !metadata.is_dir() {
        return from_file(path);
    }
    fs::read_dir(path).map_err(|cause| Source::unreadable(&name, &cause))?;
    let top = Folder(path.to_owned());
    if let Some(location) = around(path) {
        return Ok(location);
    }
    if let Some(location) = recognise(&top)? {
        return Ok(location);
    }
    let mut locations = below(&top)?;
    let names: Vec<String> =
        locations.iter().map(|location| top.name_of(&location.root.0)).collect();
    match locations.pop() {
        Some(location) if locations.is_empty() => {
            warnings.push(format!("the project is in the subfolder {}", names[0]));
            Ok(location)
        }
        Some(_) => {
            let listed = names[..names.len().min(MAX_LISTED)].join(", ");
            let more = if names.len() > MAX_LISTED { ", ..." } else { "" };
            let cause = format!("this folder holds {} projects: {listed}{more}", names.len());
            Err(Error::new(cause).in_file(name).with_help("name one of them"))
        }
        None => {
            // A marker that is too damaged to recognise is the likelier cause.
            for marker in ["package.json", "project.json", "config.json", "src/settings.json"] {
                top.read(marker)?.map(|file| file.object()).transpose()?;
            }
            Err(Error::new("this folder is no game project").in_file(name).with_help(MARKERS))
        }
    }
}

/// The project whose root is `root`.
fn recognise(root: &Folder) -> Result<Option<Location>, Error> {
    for detect in [godot::detect, unreal::detect, unity::detect] {
        if let Some(location) = detect(root) {
            return Ok(Some(location));
        }
    }
    cocos::detect(root)?.map_or_else(|| web::detect(root), |location| Ok(Some(location)))
}

/// The project whose settings the folder at `path` holds.
fn around(path: &Path) -> Option<Location> {
    let is_inner = |folder: &Path| SETTINGS_FOLDERS.contains(&lowercase_name(folder).as_str());
    let real = path.canonicalize().ok()?;
    let root = real.ancestors().find(|folder| !is_inner(folder)).filter(|root| *root != real)?;
    let location = recognise(&Folder(root.to_owned())).ok()??;
    location.settings.starts_with(&real).then_some(location)
}

fn below(top: &Folder) -> Result<Vec<Location>, Error> {
    let (mut locations, mut level, mut seen) = (Vec::new(), vec![top.clone()], 0);
    for _ in 0..MAX_DEPTH {
        let inside = std::mem::take(&mut level).into_iter().flat_map(|folder| folder.list(""));
        for path in inside.filter(|path| path.is_dir() && !path.is_symlink()) {
            if is_foreign(&path) || CACHES.contains(&lowercase_name(&path).as_str()) {
                continue;
            }
            seen += 1;
            if seen > MAX_FOLDERS {
                let cause =
                    format!("this is no game project, and holds over {MAX_FOLDERS} folders");
                return Err(Error::new(cause)
                    .in_file(top.0.display().to_string())
                    .with_help(MARKERS));
            }
            let folder = Folder(path);
            match recognise(&folder)? {
                Some(location) => locations.push(location),
                None => level.push(folder),
            }
        }
    }
    if locations.iter().any(|location| !location.built) {
        locations.retain(|location| !location.built);
    }
    Ok(locations)
}

fn from_file(path: &Path) -> Result<Location, Error> {
    // The folders above tell what the file belongs to, so their names are needed.
    let named = path.ancestors().take(MAX_DEPTH).all(|part| part.file_name().is_some());
    let folder = parent(path);
    let folder = Folder(if named { folder } else { folder.canonicalize().unwrap_or(folder) });
    let path = folder.0.join(path.file_name().unwrap_or_default());
    let location = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("godot") => Some(godot::location(&folder, path.clone())),
        Some("uproject" | "ini") => Some(unreal::locate_file(&path)),
        Some("asset" | "txt") => Some(unity::locate_file(&path)),
        Some("js") => match cocos::locate_script(&path) {
            None if is_named(&path, "__settings__.js") => web::detect(&folder)?,
            location => location,
        },
        Some("json") => {
            let json = folder.open(&path)?.object()?;
            cocos::locate_file(&path, &json)?.or_else(|| web::locate_file(&path, &json))
        }
        _ => None,
    };
    location.ok_or_else(|| {
        let error = Error::new("this is no settings file of a game project");
        error.in_file(path.display().to_string()).with_help(MARKERS)
    })
}
