//! The materials and prefabs of a Cocos 3.x project, which refer to each other by UUID.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use substep_compat::Error;
use walkdir::DirEntry;

use crate::files::{File, Folder, get, get_text, has_extension, is_named, number, parent, walk};

pub(in crate::project) struct Assets {
    root: Folder,
    /// A file outside any project has only its neighbours.
    loose: bool,
    by_uuid: OnceCell<HashMap<String, PathBuf>>,
}

impl Assets {
    pub(in crate::project) fn new(root: Folder) -> Self {
        Self { root, loose: false, by_uuid: OnceCell::new() }
    }

    /// Those of the project that holds the asset at `path`.
    pub(in crate::project) fn around(path: &Path) -> Self {
        let folder = parent(path);
        let folder = folder.canonicalize().unwrap_or(folder);
        let tops = folder.ancestors().filter(|folder| is_named(folder, "assets"));
        let roots = tops.map(|top| Folder(parent(top)));
        let root = roots.clone().find(|root| root.file("package.json").is_some());
        match root.or_else(|| roots.last()) {
            Some(root) => Self::new(root),
            None => Self { loose: true, ..Self::new(Folder(folder.clone())) },
        }
    }

    /// The asset's file. A model's prefab exists only in the editor's `library`.
    pub(in crate::project) fn open(&self, uuid: &str) -> Result<Option<File>, Error> {
        let uuid = uuid.trim().to_ascii_lowercase();
        let is_plain = uuid.bytes().all(|byte| byte.is_ascii_hexdigit() || b"-@".contains(&byte));
        let path = match uuid.contains('@') && is_plain && uuid.len() > 2 {
            true => self.root.file(&format!("library/{}/{uuid}.json", &uuid[..2])),
            false => self.by_uuid.get_or_init(|| self.index()).get(&uuid).cloned(),
        };
        path.map(|path| self.root.open(&path)).transpose()
    }

    pub(in crate::project) fn material(&self, uuid: &str) -> Result<Option<Material>, Error> {
        match uuid {
            Material::BUILT_IN_UUID => Ok(Some(Material { friction: 0.8, restitution: 0.1 })),
            _ => self.open(uuid)?.map(|file| Material::read(&file)).transpose(),
        }
    }

    fn index(&self) -> HashMap<String, PathBuf> {
        let top = self.root.find(if self.loose { "" } else { "assets" });
        let skip = |entry: &DirEntry| self.loose && entry.file_type().is_dir();
        let metas = top.iter().flat_map(|top| walk(top, skip)).flatten();
        let entry = |meta: PathBuf| {
            let asset = meta.with_extension("");
            let wanted = has_extension(&asset, "pmtl") || has_extension(&asset, "prefab");
            (wanted && has_extension(&meta, "meta")).then_some(())?;
            let asset = Folder(asset.parent()?.to_owned()).file(asset.file_name()?.to_str()?)?;
            let json = self.root.open(&meta).ok()?.object().ok()?;
            Some((get_text(&json, "uuid")?.to_ascii_lowercase(), asset))
        };
        metas.filter_map(entry).collect()
    }
}

/// A `.pmtl` file.
#[derive(Clone, Copy)]
pub(in crate::project) struct Material {
    pub(in crate::project) friction: f64,
    pub(in crate::project) restitution: f64,
}

impl Material {
    /// The engine's own default material, which no project holds.
    pub(in crate::project) const BUILT_IN_UUID: &str = "ba21476f-2866-4f81-9c4d-6e359316e448";

    pub(in crate::project) fn read(file: &File) -> Result<Self, Error> {
        let json = file.object()?;
        let amount = |key, default| {
            let stored = get(&json, key).map_or(Some(default), number);
            stored
                .filter(|n| *n >= 0.0)
                .ok_or_else(|| file.misshapen(key, "a number of at least 0"))
        };
        Ok(Self { friction: amount("_friction", 0.6)?, restitution: amount("_restitution", 0.0)? })
    }
}
