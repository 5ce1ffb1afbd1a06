//! Turns nodes into bodies, and lists what it leaves out.

use std::array::from_fn;
use std::collections::HashMap;
use std::f64::consts::FRAC_1_SQRT_2;

use substep_base::one_line;
use substep_compat::Error;
use substep_model::{Body, BodyKind, Collider, Scene, Shape};

use super::item::Item;
use super::left_out::LeftOut;
use super::pose::{Pose, from_euler, rotate};
use super::tree::{Node, has_physics};
use crate::project::cocos::assets::{Assets, Material};
use crate::scene::too_many_bodies;

/// The engine raises smaller sizes and masses to these.
const MIN_SIZE: f64 = 1e-5;
const MIN_MASS: f64 = 1e-4;

pub(super) struct Collector<'a> {
    assets: &'a Assets,
    materials: HashMap<String, Option<Material>>,
    /// Each name that is taken, and the last number that was put after it.
    names: HashMap<String, usize>,
    pub(super) bodies: Vec<Body>,
    pub(super) left_out: LeftOut,
}

impl<'a> Collector<'a> {
    pub(super) fn new(assets: &'a Assets) -> Self {
        let (materials, names, bodies, left_out) = Default::default();
        Self { assets, materials, names, bodies, left_out }
    }

    pub(super) fn visit(&mut self, node: &Node, parent: &Pose) -> Result<(), Error> {
        let name = name_of(&node.item);
        if !node.item.flag("_active", true)? {
            if has_physics(node) {
                self.left_out.add("an inactive node", &name);
            }
            return Ok(());
        }
        node.gaps.iter().for_each(|gap| self.left_out.add(gap, &name));
        let pose = pose_of(&node.item, parent)?;
        self.add_body(node, &name, &pose)?;
        for child in &node.children {
            self.visit(child, &pose)?;
        }
        Ok(())
    }

    fn add_body(&mut self, node: &Node, name: &str, pose: &Pose) -> Result<(), Error> {
        let mut body = Body::new(name, Collider::new(Shape::Ball(0.5)));
        (body.position, body.rotation) = (pose.position, pose.rotation);
        // A collider without a rigid body is static.
        (body.kind, body.colliders) = (BodyKind::Fixed, Vec::new());
        let mut lost_collider = false;
        for item in node.components.iter().filter(|it| !it.removed).map(|it| &it.item) {
            let class = one_line(item.object.class());
            if !item.flag("_enabled", true)? {
                self.left_out.add(&format!("a disabled {class}"), name);
                continue;
            }
            match class.to_ascii_lowercase().as_str() {
                "cc.rigidbody" => self.rigid_body(item, &mut body)?,
                "cc.constantforce" => self.constant_force(item, &mut body)?,
                other => match shape(other, item, pose)? {
                    Some(collider) => body.colliders.push(self.finish(collider, item, pose, name)?),
                    None => {
                        lost_collider |= other.ends_with("collider");
                        self.left_out.add(&class, name);
                    }
                },
            }
        }
        if body.colliders.is_empty() && body.kind == BodyKind::Fixed {
            return Ok(());
        }
        if body.colliders.is_empty() && lost_collider {
            self.left_out.add("a body with no sphere, box or capsule", name);
            return Ok(());
        }
        if self.bodies.len() == Scene::MAX_BODIES {
            return Err(too_many_bodies());
        }
        body.name = self.unique(name);
        self.bodies.push(body);
        Ok(())
    }

    fn rigid_body(&mut self, item: &Item, body: &mut Body) -> Result<(), Error> {
        use BodyKind::{Dynamic, Fixed, Kinematic};
        let mass = item.amount("_mass", 1.0)?;
        // Creator 3D 1.x has no `_type`.
        let untyped = match item.flag("_isKinematic", false)? {
            true => Kinematic,
            false if mass == 0.0 => Fixed,
            false => Dynamic,
        };
        body.kind = item.choice("_type", untyped, &[(1, Dynamic), (2, Fixed), (4, Kinematic)])?;
        body.mass = mass.max(MIN_MASS);
        body.linear_damping = Some(item.amount("_linearDamping", 0.1)?);
        body.angular_damping = Some(item.amount("_angularDamping", 0.1)?);
        body.gravity = item.flag("_useGravity", true)?;
        body.can_sleep = item.flag("_allowSleep", true)?;
        let linear = item.vector("_linearFactor", [1.0; 3])?;
        let angular = item.vector("_angularFactor", [1.0; 3])?;
        let upright = item.flag("_fixedRotation", false)?;
        body.lock_position = linear.map(|factor| factor == 0.0);
        body.lock_rotation = angular.map(|factor| upright || factor == 0.0);
        if linear.iter().chain(&angular).any(|factor| ![0.0, 1.0].contains(factor)) {
            self.left_out.add("a linear or angular factor other than 0 or 1", &body.name);
        }
        if item.amount("_group", 1.0) != Ok(1.0) {
            self.left_out.add("the collision group (it collides with everything)", &body.name);
        }
        Ok(())
    }

    fn constant_force(&mut self, item: &Item, body: &mut Body) -> Result<(), Error> {
        let amounts = [
            (&mut body.force, "_force", "_localForce"),
            (&mut body.torque, "_torque", "_localTorque"),
        ];
        for (sum, world, local) in amounts {
            let (world, local) = (item.vector(world, [0.0; 3])?, item.vector(local, [0.0; 3])?);
            if local != [0.0; 3] {
                self.left_out
                    .add("the turning of a local force or torque with its body", &body.name);
            }
            let local = rotate(body.rotation, local);
            *sum = from_fn(|axis| sum[axis] + world[axis] + local[axis]);
        }
        Ok(())
    }

    /// Gives `collider` what all kinds of collider have.
    fn finish(
        &mut self,
        mut collider: Collider,
        item: &Item,
        pose: &Pose,
        name: &str,
    ) -> Result<Collider, Error> {
        collider.offset = pose.to_body(item.vector("_center", [0.0; 3])?);
        collider.trigger = item.flag("_isTrigger", false)?;
        let Some(uuid) = item.asset("_material")? else { return Ok(collider) };
        if !self.materials.contains_key(&uuid) {
            self.materials.insert(uuid.clone(), self.assets.material(&uuid)?);
        }
        match self.materials[&uuid] {
            Some(Material { friction, restitution }) => {
                (collider.friction, collider.restitution) = (Some(friction), Some(restitution));
            }
            None => self.left_out.add("a material that is not among the assets", name),
        }
        Ok(collider)
    }

    /// The second `ball` is `ball 2`.
    fn unique(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while self.names.contains_key(&candidate) {
            let count = self.names.entry(name.to_owned()).or_insert(1);
            *count += 1;
            candidate = format!("{name} {count}");
        }
        self.names.insert(candidate.clone(), 1);
        candidate
    }
}

fn name_of(item: &Item) -> String {
    let name =
        item.member("_name").map(|(name, _)| name.as_str().map_or(name.to_string(), one_line));
    name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "unnamed".into())
}

fn pose_of(item: &Item, parent: &Pose) -> Result<Pose, Error> {
    // `_euler` only mirrors the rotation, but an override of `eulerAngles` sets it.
    let sets = |change: &&super::item::Object| {
        matches!(
            change.texts("propertyPath").first(),
            Some(&("eulerAngles" | "_lrot" | "rotation"))
        )
    };
    let rotation = match item.overrides.iter().rfind(sets) {
        Some(last) if last.texts("propertyPath")[0] == "eulerAngles" => {
            from_euler(item.vector("eulerAngles", [0.0; 3])?)
        }
        _ => item.vector("_lrot", Pose::WORLD.rotation)?,
    };
    let pose =
        parent.child(item.vector("_lpos", [0.0; 3])?, rotation, item.vector("_lscale", [1.0; 3])?);
    if pose.is_finite() {
        Ok(pose)
    } else {
        Err(item.object.error("the node's transform overflows"))
    }
}

/// The collider of that class, in lower case, as its node's scale makes it.
fn shape(class: &str, item: &Item, pose: &Pose) -> Result<Option<Collider>, Error> {
    let scale = pose.scale();
    let scaled = |size: f64, scale: f64| match (size * scale).abs().max(MIN_SIZE) {
        f64::INFINITY => Err(item.object.error("the collider's size overflows")),
        size => Ok(size),
    };
    Ok(Some(match class {
        "cc.spherecollider" => {
            let largest = scale.into_iter().fold(0.0, f64::max);
            Collider::new(Shape::Ball(scaled(item.amount("_radius", 0.5)?, largest)?))
        }
        "cc.boxcollider" => {
            let size = item.vector("_size", [1.0; 3])?;
            let [x, y, z] = from_fn(|axis| scaled(size[axis] / 2.0, scale[axis]));
            Collider::new(Shape::Box([x?, y?, z?]))
        }
        "cc.capsulecollider" => {
            let axis: usize = item.choice("_direction", 1, &[(0, 0), (1, 1), (2, 2)])?;
            let across = scale[(axis + 1) % 3].max(scale[(axis + 2) % 3]);
            let mut collider = Collider::new(Shape::Capsule {
                half_height: scaled(item.amount("_cylinderHeight", 1.0)? / 2.0, scale[axis])?,
                radius: scaled(item.amount("_radius", 0.5)?, across)?,
            });
            let half = FRAC_1_SQRT_2;
            collider.rotation =
                [[0.0, 0.0, -half, half], Pose::WORLD.rotation, [half, 0.0, 0.0, half]][axis];
            collider
        }
        _ => return Ok(None),
    }))
}
