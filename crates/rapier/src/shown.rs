//! The pose to draw between steps.

use rapier3d::prelude::*;
use substep_compat::{Frame, Interpolation};
use substep_core::Count;

use crate::awake::Awake;
use crate::per_body::PerBody;

#[derive(Debug, Default)]
pub(crate) struct Shown {
    /// Counted from 1.
    step: u64,
    /// Where to draw, from the pose before the latest step (0) to the pose after it (1).
    alpha: Real,
    /// The same as seconds, which are negative up to the latest step's end.
    offset: Real,
    last_steps: PerBody<LastStep>,
}

#[derive(Debug, Default)]
struct LastStep {
    number: u64,
    /// With the number of the step that it was before.
    before: Option<(u64, Pose)>,
    after: Pose,
    velocity: RigidBodyVelocity<Real>,
}

impl Shown {
    /// Takes in an update that was not skipped.
    pub(crate) fn place(&mut self, frame: &Frame, count: Count) {
        self.alpha = frame.alpha as Real;
        // Bullet draws further back while a negative time scale is being paid off.
        let debt = if count == Count::Accumulate { frame.backlog.min(0.0) } else { 0.0 };
        self.offset = ((frame.alpha - 1.0) * frame.step + debt) as Real;
    }

    /// Only a blend needs the poses from before a step.
    pub(crate) fn before_step(&mut self, bodies: &RigidBodySet, awake: &Awake, how: Interpolation) {
        self.step += 1;
        if how != Interpolation::Blend {
            return;
        }
        for &handle in &awake.expected {
            if let Some(body) = bodies.get(handle) {
                self.last_steps.entry(handle).before = Some((self.step, *body.position()));
            }
        }
    }

    #[inline]
    pub(crate) fn after_step(&mut self, bodies: &RigidBodySet, handle: RigidBodyHandle) {
        if let Some(body) = bodies.get(handle) {
            let last = self.last_steps.entry(handle);
            (last.number, last.after, last.velocity) = (self.step, *body.position(), *body.vels());
        }
    }

    pub(crate) fn pose(
        &self,
        handle: RigidBodyHandle,
        body: &RigidBody,
        how: Interpolation,
    ) -> Pose {
        // A body that sat the step out, or that the game has put elsewhere since, is drawn as it is.
        let last = self.last_steps.get(handle);
        let last = last.filter(|last| last.number == self.step && last.after == *body.position());
        match (last, how) {
            (
                Some(LastStep { before: Some((number, before)), after, .. }),
                Interpolation::Blend,
            ) if *number == self.step => before.lerp(after, self.alpha),
            (Some(last), Interpolation::Blend) => moved(body, &last.velocity, self.offset),
            (Some(last), Interpolation::Velocity) if body.is_dynamic() => {
                moved(body, &last.velocity, self.offset)
            }
            _ => *body.position(),
        }
    }
}

fn moved(body: &RigidBody, velocity: &RigidBodyVelocity<Real>, seconds: Real) -> Pose {
    velocity.integrate(seconds, body.position(), &body.local_center_of_mass())
}
