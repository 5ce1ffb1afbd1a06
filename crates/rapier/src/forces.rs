//! Changes the forces that wait for a step.

use rapier3d::prelude::*;

/// Multiplies the force and the torque that the game has added to each body; 0 clears them.
///
/// It looks at every body, because rapier lists one that a force has woken only in the next step.
pub(crate) fn scale_forces(bodies: &mut RigidBodySet, factor: Real) {
    let pushes = |body: &RigidBody| [body.user_force(), body.user_torque()];
    // Rapier takes every body that is borrowed mutably for changed, so they are sought first.
    let pushed = bodies.iter().filter(|(_, body)| pushes(body) != [Vector::ZERO; 2]);
    for handle in pushed.map(|(handle, _)| handle).collect::<Vec<_>>() {
        let body = &mut bodies[handle];
        let [force, torque] = pushes(body);
        body.reset_forces(false);
        body.reset_torques(false);
        if factor != 0.0 {
            body.add_force(force * factor, false);
            body.add_torque(torque * factor, false);
        }
    }
}
