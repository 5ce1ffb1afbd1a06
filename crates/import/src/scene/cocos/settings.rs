//! What a scene takes from its project's settings: the collision matrix, version and backend.

use serde_json::Value as Json;
use substep_base::Error;

use super::assets::Assets;
use super::item::{Item, bits};
use crate::files::{File, Folder, cocos_backend, cocos_modules, cocos_settings, cocos_version};

/// For each group, by the index of its bit, the groups that it meets.
type Matrix = [u32; 32];

pub(super) struct Settings {
    /// A scene that lies in no project has none.
    matrix: Option<Matrix>,
    version: Option<[u32; 3]>,
    /// `None` stands for Bullet, the default.
    pub(super) backend: Option<&'static str>,
    pub(super) is_from_2x: bool,
}

impl Settings {
    pub(super) fn read(assets: &Assets, is_from_2x: bool) -> Result<Self, Error> {
        let Some(root) = assets.project() else {
            return Ok(Self { matrix: None, version: None, backend: None, is_from_2x });
        };
        let packages = cocos_settings(root).map(Folder);
        let (path, key) = if is_from_2x {
            (root.file("settings/project.json"), "collision-matrix")
        } else {
            (packages.as_ref().and_then(|it| it.file("project.json")), "physics.collisionMatrix")
        };
        let matrix = assets.read(path)?.map(|file| matrix(&file, key)).transpose()?;
        let package = assets.read(root.file("package.json"))?.filter(|_| !is_from_2x);
        let version = package.and_then(|file| version(&file.object().ok()?));
        let engine = packages.and_then(|it| it.file("engine.json"));
        let modules = assets.read(engine)?.map(|file| cocos_modules(&file)).transpose()?;
        let backend = modules.flatten().and_then(|modules| cocos_backend(&modules));
        Ok(Self { matrix, version, backend, is_from_2x })
    }

    /// Whether a 3.x project is older than `version`. One that does not say counts as the newest.
    pub(super) fn is_before(&self, version: [u32; 3]) -> bool {
        self.version.is_some_and(|own| own < version)
    }

    /// The groups that `group` meets, if the matrix is known. The engine finds no row for a number
    /// that is not one bit, so that meets nothing.
    pub(super) fn mask(&self, group: u32) -> Option<u32> {
        let row = group.is_power_of_two().then(|| group.trailing_zeros() as usize);
        self.matrix.map(|matrix| row.map_or(0, |row| matrix[row]))
    }
}

/// In 2.x a group belongs to the node, which stores the index of its bit.
pub(super) fn group_of_node(node: &Item) -> Result<u32, Error> {
    // JavaScript shifts by the lowest five bits.
    Ok(1_u32.wrapping_shl(node.bits("_groupIndex", 0)?))
}

/// Without a row the first group meets itself, and any other meets nothing.
fn matrix(file: &File, key: &str) -> Result<Matrix, Error> {
    let json = file.object()?;
    let misshapen = || file.misshapen(key, "a mask for each group, by its index");
    let rows: Vec<(Option<usize>, &Json)> = match file.member(&json, key)? {
        None => Vec::new(),
        Some(Json::Object(rows)) => rows.iter().map(|(at, row)| (at.parse().ok(), row)).collect(),
        Some(Json::Array(rows)) => (0..).map(Some).zip(rows).collect(),
        Some(_) => return Err(misshapen()),
    };
    let mut matrix = [0; 32];
    matrix[0] = 1;
    for (index, row) in rows {
        let mask = match row {
            Json::Null => 0,
            // 2.x has a flag for each group, or null for false.
            Json::Array(flags) => {
                (0..32).zip(flags).filter(|(_, flag)| **flag == true).map(|(bit, _)| 1 << bit).sum()
            }
            mask => bits(mask).ok_or_else(misshapen)?,
        };
        matrix[index.ok_or_else(misshapen)? % 32] = mask;
    }
    Ok(matrix)
}

fn version(package: &Json) -> Option<[u32; 3]> {
    let text = cocos_version(package)?;
    let mut numbers = text.trim().split(['.', '-']).map_while(|part| part.parse().ok());
    Some([numbers.next()?, numbers.next()?, numbers.next().unwrap_or(0)])
}
