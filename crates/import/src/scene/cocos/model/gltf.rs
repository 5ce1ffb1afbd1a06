//! A glTF model, as text or binary.
//!
//! The `gltf` crate parses it. Its accessors panic on counts and indices that are out of range, so
//! the bytes of a mesh are found here.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use glam::{DAffine3, DMat4};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use substep_base::{Error, Source, decode, document};
use substep_model::Mesh;

use super::file::{Budget, Found, NO_MESH, check_size, damaged};
use super::prefab::{Hierarchy, Node};
use crate::files::{Folder, parent};
use crate::scene::cocos::assets::Assets;
use crate::scene::cocos::pose::{Local, quaternion};

const GLB_HEADER_BYTES: u32 = 12;

pub(super) struct Model {
    root: Root,
    folder: PathBuf,
    /// Those that have been read, by their index.
    buffers: HashMap<usize, Vec<u8>>,
}

impl Model {
    pub(super) fn new(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut buffers = HashMap::new();
        let text = if bytes.starts_with(b"glTF") {
            let length = bytes.get(8..).and_then(<[u8]>::first_chunk).copied();
            if length.is_none_or(|length| u32::from_le_bytes(length) < GLB_HEADER_BYTES) {
                return Err(damaged("model", "it is cut short"));
            }
            let glb = gltf::Glb::from_slice(bytes).map_err(|cause| damaged("model", cause))?;
            buffers.extend(glb.bin.map(|bin| (0, bin.into_owned())));
            decode(&glb.json)
        } else {
            decode(bytes)
        };
        let root = document::from_json(&Source::new(path.display().to_string(), text))
            .map_err(|error| error.with_help("export the model again, as glTF 2.0"))?;
        Ok(Self { root, folder: parent(path), buffers })
    }

    /// All the triangles of the mesh at `index`.
    pub(super) fn mesh(
        &mut self,
        index: usize,
        assets: &Assets,
        budget: &mut Budget,
    ) -> Result<Found<Mesh>, Error> {
        let Some(stored) = self.root.meshes.get(index) else { return Ok(Err(NO_MESH)) };
        let mut mesh = Mesh::default();
        for primitive in stored.primitives.clone() {
            // The engine makes no shape of points and lines.
            let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) =
                primitive.mode
            else {
                continue;
            };
            let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
                continue;
            };
            for accessor in [positions].into_iter().chain(primitive.indices) {
                if let Err(what) = self.load_buffer(accessor, assets, budget)? {
                    return Ok(Err(what));
                }
            }
            if component_type(self.accessor(positions)?) != Some(ComponentType::F32) {
                return Ok(Err(PACKED));
            }
            self.append(mode, positions, primitive.indices, &mut mesh)?;
            check_size((mesh.vertices.len() + mesh.triangles.len()) as u64)?;
        }
        Ok(Ok(mesh))
    }

    /// The nodes of the scene at `index`, and its name if the file has several.
    pub(super) fn hierarchy(&self, index: usize) -> (Hierarchy, Option<String>) {
        let indices = |nodes: &[Index<_>]| nodes.iter().map(Index::value).collect();
        let node = |(index, node): (usize, &gltf::json::Node)| Node {
            name: node.name.clone().unwrap_or_else(|| format!("Node-{index}")),
            children: indices(node.children.as_deref().unwrap_or_default()),
            local: match node.matrix {
                Some(matrix) => {
                    Local::from_matrix(DAffine3::from_mat4(DMat4::from_cols_array(&widen(matrix))))
                }
                None => Local {
                    position: widen(node.translation.unwrap_or_default()).into(),
                    rotation: quaternion(widen(node.rotation.unwrap_or_default().0)),
                    scale: widen(node.scale.unwrap_or([1.0; 3])).into(),
                },
            },
        };
        let scene = self.root.scenes.get(index);
        let name = (self.root.scenes.len() > 1)
            .then(|| scene.and_then(|it| it.name.clone()).unwrap_or(format!("Scene-{index}")));
        let nodes = self.root.nodes.iter().enumerate().map(node).collect();
        (Hierarchy { nodes, top: scene.map(|it| indices(&it.nodes)).unwrap_or_default() }, name)
    }

    fn append(
        &self,
        mode: Mode,
        positions: Index<Accessor>,
        indices: Option<Index<Accessor>>,
        mesh: &mut Mesh,
    ) -> Result<(), Error> {
        let first = mesh.vertices.len() as u32;
        for bytes in self.elements(positions, Type::Vec3)? {
            let parts = bytes.as_chunks().0;
            mesh.vertices.push([0, 1, 2].map(|axis| f32::from_le_bytes(parts[axis]).into()));
        }
        let count = mesh.vertices.len() as u32 - first;
        let little_endian =
            |bytes: &[u8]| bytes.iter().rfold(0, |it, &byte| it << 8 | u32::from(byte));
        let indices: Vec<u32> = match indices {
            Some(indices) => self.elements(indices, Type::Scalar)?.map(little_endian).collect(),
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|index| **index >= count) {
            return Err(damaged("model", format!("a triangle names vertex {index} of {count}")));
        }
        let corners = |at: [usize; 3]| at.map(|at| first + indices[at]);
        let starts = 0..indices.len().saturating_sub(2);
        if mode == Mode::TriangleStrip {
            mesh.triangles.extend(starts.map(|at| corners([at, at + 1 + at % 2, at + 2 - at % 2])));
        } else if mode == Mode::TriangleFan {
            mesh.triangles.extend(starts.map(|at| corners([0, at + 1, at + 2])));
        } else {
            mesh.triangles.extend(starts.step_by(3).map(|at| corners([at, at + 1, at + 2])));
        }
        Ok(())
    }

    fn accessor(&self, index: Index<Accessor>) -> Result<&Accessor, Error> {
        self.root.get(index).ok_or_else(|| damaged("model", format!("it has no accessor {index}")))
    }

    /// The bytes of each of an accessor's elements, whose buffer has been read.
    fn elements(
        &self,
        index: Index<Accessor>,
        kind: Type,
    ) -> Result<impl Iterator<Item = &[u8]>, Error> {
        let accessor = self.accessor(index)?;
        // Three indices make one triangle.
        check_size(if kind == Type::Scalar { accessor.count.0 / 3 } else { accessor.count.0 })?;
        let elements = || {
            let view = self.root.get(accessor.buffer_view?)?;
            let size = component_type(accessor)?.size() * kind.multiplicity();
            let stride = view.byte_stride.map_or(size, |stride| stride.0);
            let bytes = self.buffers.get(&view.buffer.value())?;
            let bytes =
                bytes.get(usize::try_from(view.byte_offset.unwrap_or_default().0).ok()?..)?;
            let bytes = bytes.get(..usize::try_from(view.byte_length.0).ok()?)?;
            let bytes =
                bytes.get(usize::try_from(accessor.byte_offset.unwrap_or_default().0).ok()?..)?;
            let count = accessor.count.0 as usize;
            let end = stride.checked_mul(count.checked_sub(1)?)?.checked_add(size)?;
            let is_sound = accessor.type_ == Valid(kind) && stride >= size && end <= bytes.len();
            is_sound.then(|| (0..count).map(move |at| &bytes[at * stride..][..size]))
        };
        elements()
            .ok_or_else(|| damaged("model", format!("accessor {index} does not fit its buffer")))
    }

    /// Reads the buffer that an accessor's elements are in.
    fn load_buffer(
        &mut self,
        index: Index<Accessor>,
        assets: &Assets,
        budget: &mut Budget,
    ) -> Result<Found<()>, Error> {
        let accessor = self.accessor(index)?;
        let is_compressed = self.root.extensions_required.iter().any(|it| it.contains("meshopt"));
        let (Some(view), None, false) = (accessor.buffer_view, &accessor.sparse, is_compressed)
        else {
            return Ok(Err(PACKED));
        };
        let missing = || damaged("model", format!("accessor {index} has no buffer"));
        let buffer = self.root.get(view).ok_or_else(missing)?.buffer;
        if self.buffers.contains_key(&buffer.value()) {
            return Ok(Ok(()));
        }
        let uri = self.root.get(buffer).and_then(|it| it.uri.as_deref()).ok_or_else(missing)?;
        let bytes = match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
            Some((_, text)) => base64::prelude::BASE64_STANDARD_NO_PAD
                .decode(text.trim_end_matches('='))
                .map_err(|_| damaged("model", format!("buffer {buffer} is not base64")))?,
            None => match self.file_of(uri, assets)? {
                Some(path) => budget.read(&path)?,
                None => return Ok(Err("a mesh collider whose model lacks its .bin file")),
            },
        };
        self.buffers.insert(buffer.value(), bytes);
        Ok(Ok(()))
    }

    /// The file that a buffer's `uri` names, if it is there.
    fn file_of(&self, uri: &str, assets: &Assets) -> Result<Option<PathBuf>, Error> {
        let relative =
            percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let outside = || {
            Error::new(format!("the model's buffer `{uri:.80}` lies outside the project"))
                .with_help("put it beside the model, or export the model as one .glb file")
        };
        let climbs = Path::new(&relative).components().filter(|it| *it == Component::ParentDir);
        let highest = self.folder.ancestors().nth(climbs.count());
        if relative.starts_with('/')
            || relative.contains(':')
            || !highest.is_some_and(|folder| assets.holds(folder))
        {
            return Err(outside());
        }
        match Folder(self.folder.clone()).file(&relative) {
            Some(path) if !assets.holds(&path) => Err(outside()),
            found => Ok(found),
        }
    }
}

const PACKED: &str = "a mesh collider whose model is compressed, quantized or sparse";

fn widen<const N: usize>(numbers: [f32; N]) -> [f64; N] {
    numbers.map(f64::from)
}

fn component_type(accessor: &Accessor) -> Option<ComponentType> {
    match accessor.component_type {
        Valid(GenericComponentType(kind)) => Some(kind),
        _ => None,
    }
}
