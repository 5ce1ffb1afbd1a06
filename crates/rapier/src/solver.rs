//! One solver substep makes flight exact. This sets that, and makes up for what it costs.

use rapier3d::prelude::*;

/// One substep needs more iterations than four do to keep a stack still.
pub(crate) fn configure(solver: &mut IntegrationParameters) {
    solver.num_solver_iterations = 1;
    solver.num_internal_pgs_iterations = 8;
    solver.num_internal_stabilization_iterations = 4;
    solver.normalized_max_linear_velocity = Real::MAX;
}

/// Gives jointed bodies a second substep, without which a chain stretches.
pub(crate) fn stiffen_joints(world: &mut PhysicsWorld) {
    for (_, joint) in world.impulse_joints.iter() {
        for handle in [joint.body1(), joint.body2()] {
            let is_loose =
                |body: &RigidBody| body.is_dynamic() && body.additional_solver_iterations() == 0;
            if world.bodies.get(handle).is_some_and(is_loose) {
                world.bodies[handle].set_additional_solver_iterations(1);
            }
        }
    }
}

/// Gives a body that has just bounced the height that it would reach with rapier's four substeps.
///
/// A velocity lags its position by half a substep. A bounce with restitution `e` turns that lag
/// round, and so loses `(1 + e) g h / 2` of speed with one substep and a quarter of it with four.
#[cold]
pub(crate) fn restore_bounce(world: &mut PhysicsWorld, handle: RigidBodyHandle, step: Real) {
    let body = &world.bodies[handle];
    let pairs = body.colliders().iter().flat_map(|it| world.narrow_phase.contact_pairs_with(*it));
    let bounce = pairs.flat_map(|pair| pair.solver_manifolds()).find_map(
        |ContactManifold { data, .. }| {
            let (away, other) = match data.rigid_body1 == Some(handle) {
                true => (-data.normal, data.rigid_body2),
                false => (data.normal, data.rigid_body1),
            };
            let other = other.and_then(|other| world.bodies.get(other));
            let leaves =
                (body.linvel() - other.map_or(Vector::ZERO, RigidBody::linvel)).dot(away) > 0.0;
            let pressing = -world.gravity.dot(away) * body.gravity_scale();
            let bounced = leaves && data.restitution > 0.0 && data.num_active_contacts() > 0;
            (bounced && pressing > 0.0 && other.is_none_or(|other| !other.is_dynamic()))
                .then(|| away * (1.0 + data.restitution) * pressing * step * 3.0 / 8.0)
        },
    );
    if let Some(lost) = bounce {
        let body = &mut world.bodies[handle];
        // An impulse heeds locked axes.
        body.apply_impulse(lost * body.mass(), false);
    }
}
