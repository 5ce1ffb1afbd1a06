//! Finds the bodies that a step moves, without visiting those that sleep.
//!
//! Rapier lists a new or woken body as active only once a step has begun. A change in the number
//! of bodies sets off one full search; any other such body is found after its first step.

use rapier3d::prelude::*;

use crate::per_body::PerBody;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Awake {
    /// The number of bodies at the latest step.
    population: usize,
    /// Counted from 1.
    step: u64,
    last_seen: PerBody<u64>,
    /// Those known before the step.
    pub(crate) expected: Vec<RigidBodyHandle>,
    /// Those found after it.
    pub(crate) late: Vec<RigidBodyHandle>,
}

impl Awake {
    pub(crate) fn before_step(&mut self, world: &PhysicsWorld) {
        self.step += 1;
        self.expected.clear();
        if world.bodies.len() == self.population {
            self.expected.extend(world.islands.active_bodies());
        } else {
            self.population = world.bodies.len();
            let awake = world.bodies.iter().filter(|(_, body)| {
                body.is_dynamic_or_kinematic() && body.is_enabled() && !body.is_sleeping()
            });
            self.expected.extend(awake.map(|(handle, _)| handle));
        }
    }

    pub(crate) fn after_step(&mut self, world: &PhysicsWorld) {
        self.late.clear();
        if world.islands.active_bodies().eq(self.expected.iter().copied()) {
            return;
        }
        for handle in &self.expected {
            *self.last_seen.entry(*handle) = self.step;
        }
        let unseen = |handle: &_| self.last_seen.get(*handle) != Some(&self.step);
        self.late.extend(world.islands.active_bodies().filter(unseen));
    }
}
