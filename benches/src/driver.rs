//! The driver beside the same bodies on plain rapier, at rapier's own defaults.

use rapier3d::prelude::*;
use substep_compat::Profile;
use substep_rapier::{Defaults, Driver};

use crate::{allocations_in, compare};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bodies {
    /// Boxes that are awake on the ground, in stacks of four.
    Stacked,
    /// Boxes that touch nothing: the least work that rapier can have with them.
    Floating,
    /// Balls on the ground, each of which needs the contact pass in every step.
    Rolling,
    Asleep,
}

/// Slow enough that plain rapier is spared its continuous collision detection.
const ROLLING_SPEED: Real = 4.0;
/// Light enough that no ball stops within the rounds.
const ROLLING_FRICTION: Real = 0.02;

fn fill(world: &mut PhysicsWorld, engine: Defaults, count: usize, state: Bodies) {
    world.insert_collider(engine.collider(ColliderBuilder::cuboid(400.0, 0.5, 400.0)), None);
    for index in 0..count {
        let at = |place: [usize; 3]| Vector::from_array(place.map(|part| part as Real));
        let stacked = at([index / 4 % 50 * 2, index % 4 + 1, index / 200 * 2]);
        let body = engine.dynamic().can_sleep(state == Bodies::Asleep);
        let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5);
        let (body, shape) = match state {
            Bodies::Stacked | Bodies::Asleep => (body.translation(stacked), cube),
            Bodies::Floating => {
                (body.translation(stacked * 2.0).gravity_scale(0.0).linvel(Vector::X), cube)
            }
            Bodies::Rolling => {
                let body = body.translation(at([index % 100 * 2, 1, index / 100 * 2]));
                let spin = Vector::Z * -2.0 * ROLLING_SPEED;
                (body.linvel(Vector::X * ROLLING_SPEED).angvel(spin), ColliderBuilder::ball(0.5))
            }
        };
        world.insert(body, engine.collider(shape));
    }
}

fn row(preset: &str, count: usize, state: Bodies) {
    let (mut driven, mut plain) = (PhysicsWorld::new(), PhysicsWorld::new());
    let mut driver = Driver::new(&Profile::builtin(preset).unwrap(), &mut driven);
    plain.gravity = driven.gravity;
    fill(&mut driven, driver.defaults(), count, state);
    fill(&mut plain, driver.defaults(), count, state);
    if state == Bodies::Rolling {
        driven
            .colliders
            .iter()
            .for_each(|(it, _)| driver.set_rolling_friction(it, ROLLING_FRICTION));
    }

    let step = driver.stepper().config().step.seconds();
    let mut frame =
        |world: &mut PhysicsWorld| assert_eq!(driver.advance(world, step, |_, _| {}).steps, 1);
    let (warm_up, steps) = if state == Bodies::Asleep { (150, 200) } else { (30, 1) };
    for _ in 0..warm_up {
        frame(&mut driven);
        plain.step();
    }
    let [ours, theirs, ratio] = compare(
        151,
        || (0..steps).for_each(|_| frame(&mut driven)),
        || (0..steps).for_each(|_| plain.step()),
    );
    for world in [&driven, &plain] {
        let awake = world.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count();
        assert_eq!(awake, if state == Bodies::Asleep { 0 } else { count });
        assert!(state != Bodies::Rolling || world.bodies.iter().all(|(_, it)| it.linvel().x > 1.0));
    }
    let allocations = [allocations_in(|| frame(&mut driven)), allocations_in(|| plain.step())];
    let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e6 / f64::from(steps));
    let state = format!("{state:?}").to_lowercase();
    println!(
        "{preset:10} {count:6} {state:9} {ours:9.2} us {theirs:9.2} us {ratio:6.3}x  {allocations:?}"
    );
}

pub fn run() {
    println!("a step     bodies                 driver plain rapier   ratio  allocations of each");
    for preset in ["cocos", "playcanvas"] {
        for state in [Bodies::Stacked, Bodies::Floating, Bodies::Rolling, Bodies::Asleep] {
            [1000, 10_000].into_iter().for_each(|count| row(preset, count, state));
        }
    }
}
