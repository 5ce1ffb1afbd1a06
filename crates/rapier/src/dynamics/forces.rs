//! Ends forces when the engine would. Rapier keeps them until they are reset.

use rapier3d::prelude::*;

/// How many bodies a step looks at for forces that did not wake them.
const LOOKED_AT: u32 = 16;

#[inline]
pub(super) fn clear(bodies: &mut RigidBodySet, handle: RigidBodyHandle) -> bool {
    let was_pushed = bodies.get(handle).is_some_and(is_pushed);
    if was_pushed {
        bodies[handle].reset_forces(false);
        bodies[handle].reset_torques(false);
    }
    was_pushed
}

/// Finds forces that were added to a sleeping body without waking it, and would pile up there.
///
/// Rapier does not tell which bodies the game has touched, and a step must not cost more for each
/// body that sleeps. So each step looks at the next few, and watches those that it finds pushed.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SleepersForces {
    next_index: u32,
    watched: Vec<RigidBodyHandle>,
}

impl SleepersForces {
    /// `known_slots` bounds the indices of the bodies that were ever awake.
    pub(super) fn clear_some(&mut self, bodies: &mut RigidBodySet, known_slots: usize) {
        self.watched.retain(|&handle| clear(bodies, handle));
        let slots = known_slots.max(bodies.len()) as u32;
        for _ in 0..LOOKED_AT.min(slots) {
            self.next_index = (self.next_index + 1) % slots;
            if let Some((body, handle)) = bodies.get_unknown_gen(self.next_index)
                && is_pushed(body)
            {
                clear(bodies, handle);
                self.watched.push(handle);
            }
        }
    }
}

#[inline]
fn is_pushed(body: &RigidBody) -> bool {
    body.user_force() != Vector::ZERO || body.user_torque() != Vector::ZERO
}
