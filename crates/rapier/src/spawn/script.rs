//! What a scene does to a body in every frame.

use rapier3d::prelude::*;
use substep_model::{Body, BodyKind};

use super::convert::vector;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Script {
    body: RigidBodyHandle,
    action: Action,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Action {
    /// A body that does not carry jumps to each pose, and has no velocity.
    Move {
        linvel: Vector,
        angvel: Vector,
        carries: bool,
    },
    Push {
        force: Vector,
        force_per_second: Vector,
        torque: Vector,
    },
}

impl Script {
    /// `None` where there is nothing to do, so that the body is left to the game and can sleep.
    pub(super) fn of(body: &Body, handle: RigidBodyHandle, carries: bool) -> Option<Self> {
        let any = |vectors: &[Vector]| vectors.iter().any(|it| *it != Vector::ZERO);
        let action = if body.kind == BodyKind::Kinematic {
            let [linvel, angvel] = [body.velocity, body.angular_velocity].map(vector);
            any(&[linvel, angvel]).then_some(Action::Move { linvel, angvel, carries })
        } else {
            let pushes = [body.force, body.force_per_second, body.torque].map(vector);
            let [force, force_per_second, torque] = pushes;
            any(&pushes).then_some(Action::Push { force, force_per_second, torque })
        };
        Some(Self { body: handle, action: action? })
    }

    pub(super) fn run(&self, bodies: &mut RigidBodySet, dt: f64, forces_persist: bool) {
        let Some(body) = bodies.get_mut(self.body) else { return };
        match self.action {
            Action::Move { linvel, angvel, carries } => {
                let motion = RigidBodyVelocity { linvel, angvel };
                let target = motion.integrate(dt as Real, body.next_position(), &Vector::ZERO);
                if carries {
                    body.set_next_kinematic_position(target);
                } else {
                    body.set_position(target, true);
                }
            }
            Action::Push { force, force_per_second, torque } => {
                if forces_persist {
                    body.reset_forces(false);
                    body.reset_torques(false);
                }
                body.add_force(force + force_per_second * dt as Real, true);
                body.add_torque(torque, true);
            }
        }
    }
}
