//! Finds the project that a path means.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use substep_base::Source;
use substep_compat::Error;

use super::folder::{Folder, has_extension, is_foreign, is_named, lowercase_name};
use super::reading::Reading;
use super::{cocos, godot, unity, unreal, web};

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

type Read = fn(&Site) -> Result<Reading, Error>;

/// A project that was found, and not yet read.
pub(super) struct Site {
    pub(super) root: Folder,
    /// The file or folder with its settings. Each reader says which it expects.
    pub(super) settings: PathBuf,
    pub(super) read: Read,
    /// It is a project's output, which yields to any source project nearby.
    built: bool,
}

impl Site {
    pub(super) fn new(root: &Folder, settings: PathBuf, read: Read) -> Self {
        Self { root: root.clone(), settings, read, built: false }
    }

    pub(super) fn built(self) -> Self {
        Self { built: true, ..self }
    }
}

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

pub(super) fn project(path: &Path, warnings: &mut Vec<String>) -> Result<Site, Error> {
    let name = path.display().to_string();
    let metadata = fs::metadata(path).map_err(|cause| Source::unreadable(&name, &cause))?;
    if !metadata.is_dir() {
        return from_file(path);
    }
    fs::read_dir(path).map_err(|cause| Source::unreadable(&name, &cause))?;
    let top = Folder(path.to_owned());
    if let Some(site) = around(path) {
        return Ok(site);
    }
    if let Some(site) = recognise(&top)? {
        return Ok(site);
    }
    let mut sites = below(&top)?;
    let names: Vec<String> = sites.iter().map(|site| top.name_of(&site.root.0)).collect();
    match sites.pop() {
        Some(site) if sites.is_empty() => {
            warnings.push(format!("the project is in the subfolder {}", names[0]));
            Ok(site)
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
fn recognise(root: &Folder) -> Result<Option<Site>, Error> {
    for detect in [godot::detect, unreal::detect, unity::detect] {
        if let Some(site) = detect(root) {
            return Ok(Some(site));
        }
    }
    cocos::detect(root)?.map_or_else(|| web::detect(root), |site| Ok(Some(site)))
}

/// The project whose settings the folder at `path` holds.
fn around(path: &Path) -> Option<Site> {
    let is_inner = |folder: &Path| SETTINGS_FOLDERS.contains(&lowercase_name(folder).as_str());
    let real = path.canonicalize().ok()?;
    let root = real.ancestors().find(|folder| !is_inner(folder)).filter(|root| *root != real)?;
    let site = recognise(&Folder(root.to_owned())).ok()??;
    site.settings.starts_with(&real).then_some(site)
}

fn below(top: &Folder) -> Result<Vec<Site>, Error> {
    let (mut sites, mut level, mut seen) = (Vec::new(), vec![top.clone()], 0);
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
                Some(site) => sites.push(site),
                None => level.push(folder),
            }
        }
    }
    if sites.iter().any(|site| !site.built) {
        sites.retain(|site| !site.built);
    }
    Ok(sites)
}

fn from_file(path: &Path) -> Result<Site, Error> {
    // The folders above tell what the file belongs to, so their names are needed.
    let named = path.ancestors().take(MAX_DEPTH).all(|part| part.file_name().is_some());
    let folder = parent(path);
    let folder = Folder(if named { folder } else { folder.canonicalize().unwrap_or(folder) });
    let path = folder.0.join(path.file_name().unwrap_or_default());
    let site = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("godot") => Some(godot::site(&folder, path.clone())),
        Some("uproject" | "ini") => Some(unreal::site_of_file(&path)),
        Some("asset" | "txt") => Some(unity::site_of_file(&path)),
        Some("js") => match cocos::site_of_script(&path) {
            None if is_named(&path, "__settings__.js") => web::detect(&folder)?,
            site => site,
        },
        Some("json") => {
            let json = folder.open(&path)?.object()?;
            cocos::site_of_file(&path, &json)?.or_else(|| web::site_of_file(&path, &json))
        }
        _ => None,
    };
    site.ok_or_else(|| {
        let error = Error::new("this is no settings file of a game project");
        error.in_file(path.display().to_string()).with_help(MARKERS)
    })
}

/// The folder that holds `path`, also where `path` is a bare name.
pub(super) fn parent(path: &Path) -> PathBuf {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref()).to_owned()
}

/// The root of a project that keeps the file `path` in its folder `name`. A file that was copied
/// out of there has only its own folder.
pub(super) fn root_above(path: &Path, name: &str) -> Folder {
    let folder = parent(path);
    Folder(if is_named(&folder, name) { parent(&folder) } else { folder })
}

/// The JSON object at `relative`, if its text bears `telltale`. Such file names are common in
/// other software, whose files may be anything.
pub(super) fn marker(
    root: &Folder,
    relative: &str,
    telltale: &str,
) -> Result<Option<(PathBuf, Json)>, Error> {
    let Some(path) = root.file(relative) else { return Ok(None) };
    let file = root.open(&path).ok();
    let file = file.filter(|file| file.text().to_ascii_lowercase().contains(telltale));
    file.map(|file| Ok((path, file.object()?))).transpose()
}
