//! An FBX model, as the editor converts it to glTF.

use std::collections::HashSet;

use serde_json::Value as Json;
use substep_base::Error;
use substep_model::Mesh;

use super::file::{Budget, Found, NO_MESH, check_size, damaged, out_of_memory};
use crate::files::{get, get_text};

/// Deeper nodes are refused.
const MAX_DEPTH: u32 = 256;
/// The most corners of one face. Dividing a face into triangles takes time by their square.
const MAX_CORNERS: usize = 10_000;

pub(super) struct Model {
    scene: ufbx::SceneRoot,
    /// What the editor multiplies the file's lengths by.
    unit: f64,
}

impl Model {
    pub(super) fn new(bytes: &[u8], meta: &Json, budget: &mut Budget) -> Result<Self, Error> {
        let limited = || ufbx::AllocatorOpts { memory_limit: budget.left(), ..Default::default() };
        // Files that the model names, such as textures and caches, are not opened by default.
        let options = ufbx::LoadOpts {
            file_format: ufbx::FileFormat::Fbx,
            ignore_animation: true,
            ignore_embedded: true,
            skip_skin_vertices: true,
            index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
            node_depth_limit: MAX_DEPTH,
            temp_allocator: limited(),
            result_allocator: limited(),
            ..Default::default()
        };
        let scene = ufbx::load_memory(bytes, options).map_err(|cause| match cause.type_ {
            ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => out_of_memory(),
            _ => damaged("model", cause.description.to_lowercase()),
        })?;
        budget.spend(scene.metadata.result_memory_used)?;
        let options = get(meta, "userData");
        let option = |key| get(options?, key);
        let unit = match option("fbx").and_then(|fbx| get_text(fbx, "unitConversion")) {
            // The older importer, FBX2glTF, takes every length as centimetres, and scales the nodes.
            _ if option("legacyFbxImporter").is_some_and(|legacy| legacy == true) => 0.01,
            Some("hierarchy-level" | "disabled") => 1.0,
            _ => scene.settings.unit_meters,
        };
        Ok(Self { scene, unit })
    }

    /// The mesh that the editor noted with this index, name and number of triangles. The importers
    /// count shared meshes differently, so the index decides last.
    pub(super) fn mesh(
        &self,
        index: usize,
        name: &str,
        triangles: Option<usize>,
    ) -> Result<Found<Mesh>, Error> {
        let likeness = |(own_index, (node, mesh)): &(usize, (&ufbx::Node, &ufbx::Mesh))| {
            let is_named = [&*node.element.name, &*mesh.element.name].contains(&name);
            (
                is_named && !name.is_empty(),
                Some(mesh.num_triangles) == triangles,
                *own_index == index,
            )
        };
        match self.meshes().into_iter().enumerate().max_by_key(likeness) {
            Some(best @ (_, (node, mesh))) if likeness(&best) != (false, false, false) => {
                self.convert(node, mesh).map(Ok)
            }
            _ => Ok(Err(NO_MESH)),
        }
    }

    /// Each mesh and the first node that has it, parents before their children.
    fn meshes(&self) -> Vec<(&ufbx::Node, &ufbx::Mesh)> {
        let (mut meshes, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting = vec![&*self.scene.root_node];
        while let Some(node) = waiting.pop() {
            let mesh = node.mesh.as_deref().filter(|mesh| seen.insert(mesh.element.element_id));
            meshes.extend(mesh.map(|mesh| (node, mesh)));
            waiting.extend(node.children.as_ref().iter().rev().map(|child| &**child));
        }
        meshes
    }

    fn convert(&self, node: &ufbx::Node, mesh: &ufbx::Mesh) -> Result<Mesh, Error> {
        check_size((mesh.num_vertices + mesh.num_triangles) as u64)?;
        if mesh.max_face_triangles > MAX_CORNERS {
            return Err(damaged("model", format!("a face has over {MAX_CORNERS} corners")));
        }
        // A node's "geometric" transform, which its children do not share, goes into the vertices.
        let vertices = mesh.vertices.iter().map(|vertex| {
            let ufbx::Vec3 { x, y, z } = ufbx::transform_position(&node.geometry_to_node, *vertex);
            [x, y, z].map(|length| length * self.unit)
        });
        let (mut triangles, mut corners) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
        for face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
            let count = mesh.triangulate_face(&mut corners, *face) as usize;
            let vertex = |corner: u32| mesh.vertex_indices[corner as usize];
            triangles
                .extend(corners.as_chunks().0[..count].iter().map(|it: &[u32; 3]| it.map(vertex)));
        }
        Ok(Mesh::new(vertices.collect(), triangles))
    }
}
