//! Runs a scene on rapier, as a profile's engine would.

mod build;
mod limits;

use rapier3d::prelude::*;
use substep_compat::{Error, Interpolation};
use substep_model::{Body, BodyKind, Scene, Track};
use substep_rapier::{Call, Driver};

use crate::timeline::{GameAction, Timeline};
use build::{insert, vector};

pub(crate) fn simulate(
    timeline: &Timeline,
    dt: &[f64],
    scene: &Scene,
) -> Result<Vec<Track>, Error> {
    limits::refuse_too_much(timeline, dt, scene)?;
    let mut world = PhysicsWorld::new();
    let mut driver = Driver::from_rules(&timeline.start, &mut world)
        .ok_or_else(|| Error::new("these rules cannot be stepped"))?;
    let mut actors = Vec::new();
    for body in &scene.bodies {
        let handle = insert(&mut world, body, driver.defaults());
        actors.push(Actor::new(body, handle.map_err(|error| error.in_file(&scene.name))?));
    }
    limits::refuse_a_heap(&world, scene)?;
    let interpolated =
        timeline.rules().any(|rules| rules.frame.interpolation != Interpolation::None);
    let mut tracks: Vec<Track> = scene.bodies.iter().map(|body| Track::new(&body.name)).collect();
    let forces_persist = timeline.start.bodies.is_none();
    let mut actions = timeline.actions.iter().peekable();
    for (frame, dt) in dt.iter().enumerate() {
        while let Some((_, action)) = actions.next_if(|(due, _)| *due <= frame) {
            match action {
                GameAction::Rules(rules) => driver.set_rules(rules, &mut world),
                GameAction::Step(delta) => {
                    _ = driver.manual_step(&mut world, *delta, &(), |_, _| {})
                }
                GameAction::Reset => driver.stepper_mut().clear_backlog(),
            }
        }
        driver.advance(&mut world, *dt, |world, call| {
            if let Call::Update(delta) = call {
                for actor in &mut actors {
                    actor.update(&mut world.bodies, frame, delta, forces_persist);
                }
            }
        });
        for (actor, track) in actors.iter().zip(&mut tracks) {
            let body = &world.bodies[actor.handle];
            if !body.is_enabled() {
                return Err(overflowed(actor.body, frame, scene));
            }
            track.position.push(body.translation().to_array().map(f64::from));
            track.velocity.push(body.linvel().to_array().map(f64::from));
            track.rotation.push(body.rotation().to_array().map(f64::from));
            track.angular_velocity.push(body.angvel().to_array().map(f64::from));
            if let Some(pose) = driver.shown(&world, actor.handle).filter(|_| interpolated) {
                track
                    .shown
                    .get_or_insert_default()
                    .push(pose.translation.to_array().map(f64::from));
            }
        }
    }
    Ok(tracks)
}

/// A body and its script.
struct Actor<'a> {
    body: &'a Body,
    handle: RigidBodyHandle,
    /// The latest first.
    impulses: Vec<substep_model::Impulse>,
}

impl<'a> Actor<'a> {
    fn new(body: &'a Body, handle: RigidBodyHandle) -> Self {
        let mut impulses = body.impulses.clone();
        impulses.sort_by_key(|impulse| std::cmp::Reverse(impulse.frame));
        Self { body, handle, impulses }
    }

    fn update(
        &mut self,
        bodies: &mut RigidBodySet,
        frame: usize,
        delta: f64,
        forces_persist: bool,
    ) {
        let script = self.body;
        if script.kind == BodyKind::Kinematic {
            let (linvel, angvel) = (vector(script.velocity), vector(script.angular_velocity));
            let body = &mut bodies[self.handle];
            let motion = RigidBodyVelocity { linvel, angvel };
            let target = motion.integrate(delta as Real, body.next_position(), &Vector::ZERO);
            body.set_next_kinematic_position(target);
        }
        if script.force != [0.0; 3] || script.torque != [0.0; 3] {
            let body = &mut bodies[self.handle];
            if forces_persist {
                body.reset_forces(false);
                body.reset_torques(false);
            }
            body.add_force(vector(script.force), true);
            body.add_torque(vector(script.torque), true);
        }
        // An impulse whose frame ran no scripts is never applied.
        while let Some(due) = self.impulses.pop_if(|impulse| impulse.frame <= frame) {
            if due.frame == frame {
                bodies[self.handle].apply_impulse(vector(due.impulse), true);
            }
        }
    }
}

/// Rapier disables a body whose state is no longer finite.
fn overflowed(body: &Body, frame: usize, scene: &Scene) -> Error {
    Error::new(format!("in frame {frame}, the motion of `{}` overflowed", body.name))
        .in_file(&scene.name)
        .with_help("check the units of its mass, forces and velocity, and of gravity")
}
