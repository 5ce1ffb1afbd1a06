//! Makes rapier's step of a dynamic body equal an engine's.
//!
//! With one solver substep, rapier does `v += a h; x += v h`, and then damps. So its damping is
//! switched off for the length of a step, and the engine's is applied on the side where it belongs.

use rapier3d::prelude::*;
use substep_compat::{Bodies, ForceLifetime, Integration};

use crate::awake::Awake;
use crate::per_body::PerBody;
use crate::solver::{restore_bounce, stiffen_joints};

/// A step that takes this many steps' worth of gravity off a fall was an impact.
const IMPACT: Real = 6.0;
const UNDAMPED: [Real; 2] = [0.0; 2];

#[derive(Clone, Debug)]
pub(crate) struct Dynamics {
    pub(crate) rules: Bodies,
    fixed_step: f64,
    step: f64,
    /// [`IMPACT`] for this step, in the unit of a record's `fall`.
    impact: Real,
    /// Rises whenever what the records cache goes stale.
    edition: u64,
    records: PerBody<Record>,
    /// The numbers of joints and of bodies at the latest step.
    population: [usize; 2],
}

#[derive(Clone, Debug, Default)]
struct Record {
    edition: u64,
    /// The body's linear and angular damping numbers.
    numbers: [Real; 2],
    /// The shares of velocity that a step takes. A share kept, near 1, would round badly in `f32`.
    lost: [Real; 2],
    /// The fixed step when the numbers were set.
    fixed_step: f64,
    /// The sleep speed and time that we gave the body, to tell them from the game's own.
    sleep: Option<[Real; 2]>,
    /// Its velocity before the step, times gravity.
    fall: Real,
}

impl Dynamics {
    pub(crate) fn new(rules: Bodies, fixed_step: f64) -> Self {
        Self {
            rules,
            fixed_step,
            step: 0.0,
            impact: 0.0,
            edition: 1,
            records: PerBody::default(),
            population: [0; 2],
        }
    }

    pub(crate) fn set_rules(&mut self, rules: Bodies, fixed_step: f64) {
        (self.rules, self.fixed_step) = (rules, fixed_step);
        self.edition += 1;
    }

    pub(crate) fn before_step(&mut self, world: &mut PhysicsWorld, awake: &Awake, step: f64) {
        if step != self.step {
            self.step = step;
            self.edition += 1;
        }
        let population = [world.impulse_joints.len(), world.bodies.len()];
        if std::mem::replace(&mut self.population, population) != population {
            stiffen_joints(world);
        }
        self.impact = IMPACT * world.gravity.length_squared() * step as Real;
        for &handle in &awake.expected {
            // A body that had no damping is not looked at. If it has some now, its step is redone.
            let record = self.records.entry(handle);
            if record.edition != self.edition || record.numbers != UNDAMPED {
                self.damp_before(world, handle);
            }
        }
    }

    #[inline]
    fn damp_before(&mut self, world: &mut PhysicsWorld, handle: RigidBodyHandle) {
        let (order, step) = (self.rules.integration, self.step as Real);
        let Some(body) = world.bodies.get_mut(handle) else { return };
        let record = self.record(handle, body);
        record.fall = body.linvel().dot(world.gravity);
        if record.numbers == UNDAMPED {
            return;
        }
        body.set_linear_damping(0.0);
        body.set_angular_damping(0.0);
        let gain = match order {
            Integration::AccelerateMoveDamp => return,
            Integration::AccelerateDampMove => gain(body, world.gravity, step),
            _ => [Vector::ZERO; 2],
        };
        body.set_linvel(body.linvel() - (body.linvel() + gain[0]) * record.lost[0], false);
        body.set_angvel(body.angvel() - (body.angvel() + gain[1]) * record.lost[1], false);
    }

    /// Ends the step of a body that `before_step` knew of. `last` is true for an update's last.
    #[inline]
    pub(crate) fn after_step(
        &mut self,
        world: &mut PhysicsWorld,
        handle: RigidBodyHandle,
        last: bool,
    ) {
        let clears_forces = self.ends_forces(last);
        let record = self.records.entry(handle);
        let Record { numbers, lost, fall, .. } = *record;
        if numbers == UNDAMPED {
            let Some(body) = world.bodies.get(handle) else { return };
            record.fall = body.linvel().dot(world.gravity);
            if numbers_of(body) != UNDAMPED || (clears_forces && is_pushed(body)) {
                self.after_unforeseen_step(world, handle, last);
            }
        } else {
            let Some(body) = world.bodies.get_mut(handle) else { return };
            record.fall = body.linvel().dot(world.gravity);
            body.set_linear_damping(numbers[0]);
            body.set_angular_damping(numbers[1]);
            if self.rules.integration == Integration::AccelerateMoveDamp {
                body.set_linvel(body.linvel() - body.linvel() * lost[0], false);
                body.set_angvel(body.angvel() - body.angvel() * lost[1], false);
            }
            if clears_forces && is_pushed(body) {
                clear_forces(body);
            }
        }
        if fall > self.impact && self.records.entry(handle).fall < fall - self.impact {
            restore_bounce(world, handle, self.step as Real);
        }
    }

    /// Ends a step that rapier ran on the body by its own rules.
    pub(crate) fn after_unforeseen_step(
        &mut self,
        world: &mut PhysicsWorld,
        handle: RigidBodyHandle,
        last: bool,
    ) {
        let body = &mut world.bodies[handle];
        self.redo_damping(handle, body, world.gravity);
        if self.ends_forces(last) {
            clear_forces(body);
        }
    }

    #[inline]
    fn ends_forces(&self, last: bool) -> bool {
        last || self.rules.force_lifetime == ForceLifetime::Step
    }

    /// Turns a step that rapier damped in its own way into the engine's.
    fn redo_damping(&mut self, handle: RigidBodyHandle, body: &mut RigidBody, gravity: Vector) {
        let (order, step) = (self.rules.integration, self.step as Real);
        let Record { numbers, lost, .. } = *self.record(handle, body);
        if numbers == UNDAMPED {
            return;
        }
        let spared = match order {
            Integration::DampAccelerateMove => gain(body, gravity, step),
            _ => [Vector::ZERO; 2],
        };
        let moved =
            [body.linvel() * (1.0 + numbers[0] * step), body.angvel() * (1.0 + numbers[1] * step)];
        let loss = [0, 1].map(|part| (moved[part] - spared[part]) * lost[part]);
        body.set_linvel(moved[0] - loss[0], false);
        body.set_angvel(moved[1] - loss[1], false);
        if order != Integration::AccelerateMoveDamp {
            let back = RigidBodyVelocity { linvel: -loss[0], angvel: -loss[1] };
            let pose = back.integrate(step, body.position(), &body.local_center_of_mass());
            body.set_position(pose, false);
        }
    }

    /// The body's record, brought up to date.
    #[inline]
    fn record(&mut self, handle: RigidBodyHandle, body: &mut RigidBody) -> &mut Record {
        let numbers = numbers_of(body);
        let record = self.records.entry(handle);
        if record.edition != self.edition || record.numbers != numbers {
            if record.edition == 0 || record.numbers != numbers {
                record.fixed_step = self.fixed_step;
            }
            let kept =
                |number: Real| self.rules.damping.kept(number.into(), self.step, record.fixed_step);
            record.lost = numbers.map(|number| (1.0 - kept(number)) as Real);
            (record.edition, record.numbers) = (self.edition, numbers);
            if body.is_dynamic() {
                record.give_sleep_rule(body, &self.rules);
            }
        }
        record
    }
}

impl Record {
    /// A body keeps a rule that the game gave it, such as never to sleep.
    fn give_sleep_rule(&mut self, body: &mut RigidBody, rules: &Bodies) {
        let rule_of =
            |own: &RigidBodyActivation| [own.normalized_linear_threshold, own.time_until_sleep];
        // Rapier lets a body sleep at twice its nominal threshold.
        let speed = if rules.allow_sleep { rules.sleep_speed as Real / 2.0 } else { -1.0 };
        let wanted = [speed, rules.sleep_time as Real];
        let current = rule_of(body.activation());
        let ours = self.sleep.unwrap_or(rule_of(&RigidBodyActivation::active()));
        if current == ours && current != wanted {
            let activation = body.activation_mut();
            [activation.normalized_linear_threshold, activation.time_until_sleep] = wanted;
            self.sleep = Some(wanted);
        }
    }
}

/// Only a dynamic body's count.
#[inline]
fn numbers_of(body: &RigidBody) -> [Real; 2] {
    if body.is_dynamic() { [body.linear_damping(), body.angular_damping()] } else { UNDAMPED }
}

#[inline]
fn is_pushed(body: &RigidBody) -> bool {
    body.user_force() != Vector::ZERO || body.user_torque() != Vector::ZERO
}

fn clear_forces(body: &mut RigidBody) {
    body.reset_forces(false);
    body.reset_torques(false);
}

/// The linear and angular velocity that gravity and forces add in a step.
fn gain(body: &RigidBody, gravity: Vector, step: Real) -> [Vector; 2] {
    let mass = body.mass_properties();
    let force = gravity * body.gravity_scale() * body.mass() + body.user_force();
    let spin = mass.effective_world_inv_inertia.mul_vec(body.user_torque());
    [force * mass.effective_inv_mass * step, spin * step]
}
