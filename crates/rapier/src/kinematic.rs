//! Spreads a kinematic body's move over the steps of a frame.
//!
//! Rapier alone reaches a target in the first step, which flings what the body carries.

use rapier3d::prelude::*;

#[derive(Debug, Default)]
pub(crate) struct Kinematics {
    /// The number of bodies when `known` was made; `None` if it must be made again.
    population: Option<usize>,
    /// Those that may be asleep, and so missing from rapier's active bodies.
    known: Vec<RigidBodyHandle>,
    moves: Vec<Move>,
}

#[derive(Debug)]
struct Move {
    body: RigidBodyHandle,
    from: Pose,
    to: Pose,
    /// Where the step before was to bring it.
    reached: Pose,
}

impl Kinematics {
    pub(crate) fn plan(&mut self, world: &PhysicsWorld, steps: u32) {
        self.moves.clear();
        if steps < 2 {
            return;
        }
        if self.population != Some(world.bodies.len()) {
            self.population = Some(world.bodies.len());
            self.known.clear();
            let all = world.bodies.iter().filter(|(_, body)| has_targets(body));
            self.known.extend(all.map(|(handle, _)| handle));
        }
        self.moves.extend(self.known.iter().filter_map(|&handle| {
            let body = world.bodies.get(handle).filter(|body| has_targets(body))?;
            let (from, to) = (*body.position(), *body.next_position());
            (from != to).then_some(Move { body: handle, from, to, reached: from })
        }));
    }

    /// Sets the targets of step `number` of `steps`, counted from 1.
    pub(crate) fn aim(&mut self, bodies: &mut RigidBodySet, number: u32, steps: u32) {
        self.moves.retain_mut(|plan| {
            // A body that the game has moved or removed since is the game's again.
            if bodies.get(plan.body).is_none_or(|body| *body.position() != plan.reached) {
                return false;
            }
            plan.reached = match number == steps {
                true => plan.to,
                false => plan.from.lerp(&plan.to, number as Real / steps as Real),
            };
            bodies[plan.body].set_next_kinematic_position(plan.reached);
            true
        });
    }

    /// Looks among `moved` for a kinematic body that came without a change in the count of bodies.
    pub(crate) fn notice(&mut self, bodies: &RigidBodySet, moved: &[RigidBodyHandle]) {
        let is_new = |handle: &RigidBodyHandle| {
            let key = RigidBodyHandle::into_raw_parts;
            bodies.get(*handle).is_some_and(has_targets)
                && self.known.binary_search_by_key(&key(*handle), |known| key(*known)).is_err()
        };
        if self.population.is_some() && moved.iter().any(is_new) {
            self.population = None;
        }
    }
}

fn has_targets(body: &RigidBody) -> bool {
    body.body_type() == RigidBodyType::KinematicPositionBased
}
