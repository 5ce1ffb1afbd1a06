//! The meshes and terrains that colliders refer to.

mod built_in;
mod fbx;
mod file;
mod gltf;
mod terrain;

use std::collections::HashMap;

use serde_json::Value as Json;
use substep_base::Error;
use substep_model::{Mesh, Terrain};

use super::assets::{Asset, Assets};
use crate::files::{get, get_text, has_extension, number};
use file::Budget;

pub(super) use file::Found;

enum Content {
    Gltf(Box<gltf::Model>),
    Fbx(fbx::Model),
}

/// A model's file, and what the editor noted when it imported it.
struct Model {
    content: Content,
    meta: Json,
}

/// Reads each model of a project once.
pub(super) struct Models<'a> {
    assets: &'a Assets,
    budget: Budget,
    loaded: HashMap<String, Model>,
}

impl<'a> Models<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        Self { assets, budget: Budget::default(), loaded: HashMap::new() }
    }

    /// The mesh `uuid@id`, in its own frame. The transforms of a model's nodes do not apply.
    pub(super) fn mesh(&mut self, reference: &str) -> Result<Found<Mesh>, Error> {
        const NO_MODEL: &str = "a mesh collider whose model is not among the assets";
        let (uuid, id) = reference.split_once('@').unwrap_or((reference, ""));
        if uuid == built_in::UUID {
            return Ok(built_in::mesh(id).ok_or("a mesh collider with an unknown built-in mesh"));
        }
        let Some(asset) = self.assets.find(uuid) else { return Ok(Err(NO_MODEL)) };
        if !self.loaded.contains_key(uuid) {
            let model = self.load(asset)?;
            self.loaded.insert(uuid.to_owned(), model);
        }
        let Some(Model { content, meta }) = self.loaded.get_mut(uuid) else {
            return Ok(Err(NO_MODEL));
        };
        let part = get(meta, "subMetas").and_then(|parts| get(parts, id));
        let noted = |key| number(get(get(part?, "userData")?, key)?).map(|it| it as usize);
        let Some(index) = noted("gltfIndex") else { return Ok(Err(file::NO_MESH)) };
        let mesh = match content {
            Content::Gltf(model) => model.mesh(index, self.assets, &mut self.budget),
            Content::Fbx(model) => {
                let name = part.and_then(|part| get_text(part, "name")).unwrap_or_default();
                model.mesh(index, name.trim_end_matches(".mesh"), noted("triangleCount"))
            }
        };
        let mesh = mesh.map_err(|error| error.in_file(asset.path.display().to_string()))?;
        Ok(mesh.and_then(|mesh| {
            if mesh.triangles.is_empty() {
                Err("a mesh collider without triangles")
            } else {
                Ok(mesh)
            }
        }))
    }

    pub(super) fn terrain(&mut self, uuid: &str) -> Result<Found<Terrain>, Error> {
        let Some(Asset { path, .. }) = self.assets.find(uuid) else {
            return Ok(Err("a terrain that is not among the assets"));
        };
        terrain::read(&self.budget.read(path)?).map_err(|it| it.in_file(path.display().to_string()))
    }

    fn load(&mut self, Asset { path, meta }: &Asset) -> Result<Model, Error> {
        let meta = self.assets.read(Some(meta.clone()))?.map(|file| file.object()).transpose()?;
        let meta = meta.unwrap_or_default();
        let bytes = self.budget.read(path)?;
        let content = if has_extension(path, "fbx") {
            fbx::Model::new(&bytes, &meta, &mut self.budget).map(Content::Fbx)
        } else {
            gltf::Model::new(path, &bytes).map(|model| Content::Gltf(Box::new(model)))
        };
        Ok(Model { content: content.map_err(|it| it.in_file(path.display().to_string()))?, meta })
    }
}
