//! Puts a scene's body into a rapier world.

use rapier3d::prelude::*;
use substep_compat::Error;
use substep_model::{Body, BodyKind, Shape};
use substep_rapier::Defaults;

pub(super) fn vector(parts: [f64; 3]) -> Vector {
    Vector::from_array(parts.map(|part| part as Real))
}

fn pose(position: [f64; 3], rotation: [f64; 4]) -> Pose {
    let rotation = Rotation::from_array(rotation.map(|part| part as Real)).normalize();
    Pose::from_parts(vector(position), rotation)
}

pub(super) fn insert(
    world: &mut PhysicsWorld,
    body: &Body,
    engine: Defaults,
) -> Result<RigidBodyHandle, Error> {
    let colliders: Vec<_> = body.colliders.iter().map(|part| collider(part, engine)).collect();
    let volume: Real =
        colliders.iter().map(|collider| collider.shape.mass_properties(1.0).mass()).sum();
    // A body without a shape has the mass and the inertia of a 1 m cube of that weight.
    let density = body.mass as Real / if colliders.is_empty() { 1.0 } else { volume };
    let start = pose(body.position, body.rotation);
    if !(density.is_normal() && density > 0.0 && start.is_finite()) {
        return Err(Error::new(format!(
            "the pose, size or mass of `{}` is out of range",
            body.name
        ))
        .with_help("use finite numbers, and a mass and a size above 0"));
    }
    let mut built = rigid_body(body, engine).pose(start);
    if colliders.is_empty() {
        let cube = MassProperties::from_cuboid(density, Vector::splat(0.5));
        built = built.additional_mass_properties(cube);
    }
    let handle = world.insert_body(built);
    for collider in colliders {
        world.insert_collider(collider.density(density), Some(handle));
    }
    Ok(handle)
}

fn rigid_body(body: &Body, engine: Defaults) -> RigidBodyBuilder {
    match body.kind {
        BodyKind::Fixed => return RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => return RigidBodyBuilder::kinematic_position_based(),
        _ => {}
    }
    let [x, y, z] = body.lock_position.map(|locked| !locked);
    let [pitch, yaw, roll] = body.lock_rotation.map(|locked| !locked);
    // Rapier's locks stop what would change a velocity, not the velocity itself.
    let free = |velocity, locks: [bool; 3]| vector(velocity) * vector(locks.map(|is| (!is).into()));
    let mut built = engine
        .dynamic()
        .linvel(free(body.velocity, body.lock_position))
        .angvel(free(body.angular_velocity, body.lock_rotation))
        .gravity_scale(body.gravity.into())
        .can_sleep(body.can_sleep)
        .enabled_translations(x, y, z)
        .enabled_rotations(pitch, yaw, roll);
    built.linear_damping = body.linear_damping.map_or(built.linear_damping, |own| own as Real);
    built.angular_damping = body.angular_damping.map_or(built.angular_damping, |own| own as Real);
    built
}

fn collider(part: &substep_model::Collider, engine: Defaults) -> ColliderBuilder {
    let shape = match part.shape {
        Shape::Ball(radius) => ColliderBuilder::ball(radius as Real),
        Shape::Box([x, y, z]) => ColliderBuilder::cuboid(x as Real, y as Real, z as Real),
        Shape::Capsule { half_height, radius } => {
            ColliderBuilder::capsule_y(half_height as Real, radius as Real)
        }
        // It has no volume, so its body is refused.
        _ => ColliderBuilder::ball(0.0),
    };
    let mut built =
        engine.collider(shape).position(pose(part.offset, part.rotation)).sensor(part.trigger);
    built.friction = part.friction.map_or(built.friction, |own| own as Real);
    built.restitution = part.restitution.map_or(built.restitution, |own| own as Real);
    built
}
