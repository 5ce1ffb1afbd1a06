//! One `[[body]]` table.

use std::collections::HashSet;

use substep_compat::Error;
use substep_compat::support::Table;
use substep_model::{Body, Collider, Scene, Shape};

use super::values::{axes, impulse, not_negative, positive, rotation, shape, vector};
use crate::trace::input::file_name;

#[rustfmt::skip]
pub(super) const KEYS: [&str; 21] = [
    "name", "type", "shape", "colliders", "position", "rotation", "velocity", "angular_velocity",
    "mass", "linear_damping", "angular_damping", "gravity", "can_sleep", "lock_position",
    "lock_rotation", "force", "torque", "impulses", "friction", "restitution", "trigger",
];

/// The bodies of a scene that is being read.
#[derive(Default)]
pub(super) struct Bodies {
    list: Vec<Body>,
    names: HashSet<String>,
}

impl Bodies {
    pub(super) fn add(&mut self, table: &Table<'_>) -> Result<(), Error> {
        if self.list.len() == Scene::MAX_BODIES {
            return Err(table.locate(super::too_many_bodies()));
        }
        let body = read(table, self.list.len() + 1)?;
        if !self.names.insert(body.name.clone()) {
            let name = crate::trace::number::excerpt(body.name.as_bytes());
            let error = Error::new(format!("two bodies are named `{name}`"))
                .with_help("reports tell bodies apart by name; rename one");
            return Err(match table.get("name") {
                Some(node) => node.locate(error),
                None => table.locate(error),
            });
        }
        self.list.push(body);
        Ok(())
    }

    pub(super) fn into_scene(self, file: &str) -> Result<Scene, Error> {
        if self.list.is_empty() {
            return Err(Error::new("the scene has no bodies")
                .with_help("add a `[[body]]` table with `shape = { ball = 0.5 }`"));
        }
        Ok(Scene::new(file_name(file), self.list))
    }
}

/// A body with every key left out.
pub(super) fn defaults() -> Body {
    Body::new("", Collider::new(Shape::Ball(0.5)))
}

fn read(table: &Table<'_>, number: usize) -> Result<Body, Error> {
    table.allow_only(&KEYS)?;
    let mut body = defaults();
    body.name = format!("body-{number}");
    for node in &table.nodes() {
        match node.key {
            "name" => body.name = node.string()?,
            "type" => body.kind = node.choice()?,
            "position" => body.position = vector(node)?,
            "rotation" => body.rotation = rotation(node)?,
            "velocity" => body.velocity = vector(node)?,
            "angular_velocity" => body.angular_velocity = vector(node)?,
            "mass" => {
                let help = "give kilograms; for a body that never moves, write `type = \"fixed\"`";
                body.mass = positive(node).map_err(|error| error.with_help(help))?;
            }
            "linear_damping" => body.linear_damping = Some(not_negative(node)?),
            "angular_damping" => body.angular_damping = Some(not_negative(node)?),
            "gravity" => body.gravity = node.boolean()?,
            "can_sleep" => body.can_sleep = node.boolean()?,
            "lock_position" => body.lock_position = axes(node)?,
            "lock_rotation" => body.lock_rotation = axes(node)?,
            "force" => body.force = vector(node)?,
            "torque" => body.torque = vector(node)?,
            "impulses" => {
                body.impulses = node.list()?.iter().map(impulse).collect::<Result<_, _>>()?;
            }
            _ => {}
        }
    }
    body.colliders = colliders(table, with_material(body.colliders[0], table)?)?;
    Ok(body)
}

/// `shared` has the body's material, which each collider may override.
fn colliders(body: &Table<'_>, mut shared: Collider) -> Result<Vec<Collider>, Error> {
    let required_shape = |table: &Table<'_>| shape(&table.require("shape", "{ ball = 0.5 }")?);
    let Some(list) = body.get("colliders") else {
        shared.shape = required_shape(body)?;
        return Ok(vec![shared]);
    };
    if let Some(shape) = body.get("shape") {
        let error = Error::new("a body has either `shape` or `colliders`");
        return Err(shape.locate_key(error).with_help("move this shape into `colliders`"));
    }
    let collider = |table: Table<'_>| {
        table.allow_only(&["shape", "offset", "rotation", "friction", "restitution", "trigger"])?;
        let mut collider = with_material(shared, &table)?;
        collider.shape = required_shape(&table)?;
        collider.offset = table.optional("offset", vector)?.unwrap_or(shared.offset);
        collider.rotation = table.optional("rotation", rotation)?.unwrap_or(shared.rotation);
        Ok(collider)
    };
    list.list()?.iter().map(|node| collider(node.table()?)).collect()
}

fn with_material(mut collider: Collider, table: &Table<'_>) -> Result<Collider, Error> {
    collider.friction = table.optional("friction", not_negative)?.or(collider.friction);
    collider.restitution = table.optional("restitution", not_negative)?.or(collider.restitution);
    collider.trigger =
        table.optional("trigger", |node| node.boolean())?.unwrap_or(collider.trigger);
    Ok(collider)
}
