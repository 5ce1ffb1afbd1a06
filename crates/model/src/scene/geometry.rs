//! The shapes that are too large to copy, which a scene keeps and its colliders refer to.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use substep_base::{Error, ErrorKind};

use super::limits::{LARGEST, SMALLEST, check_range};
use super::polygon::Polygon;

/// Refers to a [`Mesh`], a [`Terrain`] or a [`Polygon`] of one [`Geometry`].
pub struct Id<T>(usize, PhantomData<fn() -> T>);

// Derives would ask the same traits of `T`.
impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({})", self.0)
    }
}

/// A scene's meshes, terrains and polygons. Each is checked as it is added.
///
/// ```
/// use substep_model::{Mesh, Scene, Shape};
///
/// let mut scene = Scene::default();
/// let corners = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// let floor = Shape::Mesh(scene.geometry.add_mesh(Mesh::new(corners, vec![[0, 1, 2]]))?);
/// # Ok::<(), substep_base::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    meshes: Vec<Mesh>,
    terrains: Vec<Terrain>,
    polygons: Vec<Polygon>,
    size: usize,
}

impl Geometry {
    /// The most vertices, triangles and heights that a scene may have in all.
    pub const MAX_SIZE: usize = 5_000_000;

    /// Keeps `mesh`, unless it is damaged or too large.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<Id<Mesh>, Error> {
        self.grow(mesh.vertices.len() + mesh.triangles.len())?;
        mesh.check()?;
        Ok(push(&mut self.meshes, mesh))
    }

    /// Keeps `terrain`, unless it is damaged or too large.
    pub fn add_terrain(&mut self, terrain: Terrain) -> Result<Id<Terrain>, Error> {
        self.grow(terrain.heights.len())?;
        terrain.check()?;
        Ok(push(&mut self.terrains, terrain))
    }

    /// Keeps `polygon`, unless there is too much.
    pub fn add_polygon(&mut self, polygon: Polygon) -> Result<Id<Polygon>, Error> {
        // Dividing a polygon takes time by the square of its points, so a large one counts for more.
        let points = polygon.outline().len();
        self.grow(points * points.div_ceil(32))?;
        Ok(push(&mut self.polygons, polygon))
    }

    /// The mesh, unless `id` is from another scene.
    pub fn mesh(&self, id: Id<Mesh>) -> Option<&Mesh> {
        self.meshes.get(id.0)
    }

    /// The terrain, unless `id` is from another scene.
    pub fn terrain(&self, id: Id<Terrain>) -> Option<&Terrain> {
        self.terrains.get(id.0)
    }

    /// The polygon, unless `id` is from another scene.
    pub fn polygon(&self, id: Id<Polygon>) -> Option<&Polygon> {
        self.polygons.get(id.0)
    }

    fn grow(&mut self, more: usize) -> Result<(), Error> {
        if self.size + more > Self::MAX_SIZE {
            let limit = Self::MAX_SIZE;
            let cause =
                format!("the scene is over the limit of {limit} vertices, triangles and heights");
            return Err(Error::new(cause)
                .with_kind(ErrorKind::TooLarge)
                .with_help("give the colliders simpler shapes, or keep those that matter"));
        }
        self.size += more;
        Ok(())
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> Id<T> {
    list.push(item);
    Id(list.len() - 1, PhantomData)
}

/// Points, and triangles between them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In the collider's frame.
    pub vertices: Vec<[f64; 3]>,
    /// Three indices into `vertices` each. A hull needs none.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh of these parts.
    pub fn new(vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles }
    }

    fn check(&self) -> Result<(), Error> {
        let count = self.vertices.len();
        if count == 0 {
            return Err(Error::new("the shape has no vertices").with_help("give it some"));
        }
        if let Some(index) = self.triangles.iter().flatten().find(|it| **it as usize >= count) {
            let cause = format!("a triangle names vertex {index}, but there are only {count}");
            return Err(Error::new(cause).with_help("count the vertices from 0"));
        }
        check_range(self.vertices.as_flattened())
    }
}

/// Heights over a square grid that starts at the collider's origin, and runs along +x and +z. Each
/// cell is two triangles, which share the edge from its corner (1, 0) to its corner (0, 1).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// The distance between two neighbouring points.
    pub spacing: f64,
    /// The number of points along x, at least 2.
    pub columns: usize,
    /// At least two rows of `columns` heights, one row after the other along z.
    pub heights: Vec<f64>,
}

impl Terrain {
    /// A terrain of these parts.
    pub fn new(spacing: f64, columns: usize, heights: Vec<f64>) -> Self {
        Self { spacing, columns, heights }
    }

    /// The number of points along z.
    pub fn rows(&self) -> usize {
        self.heights.len().checked_div(self.columns).unwrap_or(0)
    }

    fn check(&self) -> Result<(), Error> {
        if self.columns < 2 || self.rows() < 2 || self.rows() * self.columns != self.heights.len() {
            return Err(Error::new("the terrain's heights are no grid")
                .with_help("give at least two rows, each of the same two or more heights"));
        }
        if !(SMALLEST..=LARGEST).contains(&self.spacing) {
            return Err(Error::new(format!("the terrain's spacing is {:e}", self.spacing))
                .with_help("give the distance between two points, such as 1"));
        }
        check_range(&self.heights)
    }
}
