//! The driver beside the same steps on bare rapier, with the same solver settings.

use rapier3d::prelude::*;
use substep_compat::Profile;
use substep_rapier::Driver;

use crate::compare;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bodies {
    /// Awake on the ground, in stacks of four.
    Stacked,
    /// Awake, and touching nothing: the least work that rapier can have with them.
    Floating,
    Asleep,
}

fn fill(world: &mut PhysicsWorld, body: &RigidBodyBuilder, count: usize, state: Bodies) {
    world.insert_collider(ColliderBuilder::cuboid(200.0, 0.5, 200.0), None);
    for index in 0..count {
        let place = [index / 4 % 50 * 2, index % 4 + 1, index / 200 * 2].map(|part| part as Real);
        let body = body.clone().translation(place.into()).can_sleep(state == Bodies::Asleep);
        let body = match state {
            Bodies::Floating => {
                body.translation(Vector::from(place) * 2.0).gravity_scale(0.0).linvel(Vector::X)
            }
            _ => body,
        };
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
}

fn row(preset: &str, count: usize, state: Bodies) {
    let (mut driven, mut bare) = (PhysicsWorld::new(), PhysicsWorld::new());
    let mut driver = Driver::new(&Profile::builtin(preset).unwrap(), &mut driven);
    (bare.gravity, bare.integration_parameters) = (driven.gravity, driven.integration_parameters);
    let body = driver.defaults().dynamic();
    fill(&mut driven, &body, count, state);
    fill(&mut bare, &body, count, state);

    let step = driver.stepper().config().step.seconds();
    let mut frame =
        |world: &mut PhysicsWorld| assert_eq!(driver.advance(world, step, |_, _| {}).steps, 1);
    let (warm_up, steps) = if state == Bodies::Asleep { (150, 200) } else { (30, 1) };
    for _ in 0..warm_up {
        frame(&mut driven);
        bare.step();
    }
    let [ours, theirs, ratio] = compare(
        151,
        || (0..steps).for_each(|_| frame(&mut driven)),
        || (0..steps).for_each(|_| bare.step()),
    );
    for world in [&driven, &bare] {
        let awake = world.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count();
        assert_eq!(awake, if state == Bodies::Asleep { 0 } else { count });
    }
    let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e6 / f64::from(steps));
    let state = format!("{state:?}").to_lowercase();
    println!("{preset:10} {count:6} {state:9} {ours:9.2} us {theirs:9.2} us {ratio:6.3}x");
}

pub fn run() {
    println!("a step     bodies                 driver  bare rapier   ratio");
    for preset in ["cocos", "playcanvas"] {
        for state in [Bodies::Stacked, Bodies::Floating, Bodies::Asleep] {
            [1000, 10_000].into_iter().for_each(|count| row(preset, count, state));
        }
    }
}
