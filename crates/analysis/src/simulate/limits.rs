//! Refuses a simulation that would take hours, or all memory, before it starts.

use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude::*;
use substep_compat::Error;
use substep_model::Scene;

use crate::player::Player;
use crate::timeline::Timeline;
use crate::words::count;

/// The most frames times bodies: each is a pose to keep.
const MAX_POSES: usize = 20_000_000;
/// The most steps times bodies. A step costs about as much as ten more bodies.
const MAX_WORK: u64 = 200_000_000;
/// The colliders that a dynamic one may start out overlapping, on average. A tight pile has 27.
const MAX_OVERLAPS: usize = 200;

pub(super) fn refuse_too_much(timeline: &Timeline, dt: &[f64], scene: &Scene) -> Result<(), Error> {
    let bodies = scene.bodies.len();
    let too_many = |number: u64, what: &str, limit: u64| {
        Error::new(format!(
            "{} of {} bodies are too many: the limit is {limit} {what}s times bodies",
            count(number, what),
            bodies
        ))
        .in_file(&scene.name)
        .with_help("use a shorter trace, or fewer bodies")
    };
    if dt.len().saturating_mul(bodies) > MAX_POSES {
        return Err(too_many(dt.len() as u64, "frame", MAX_POSES as u64));
    }
    let mut player = Player::new(timeline, dt.len())?;
    let mut steps = 0;
    for dt in dt {
        steps += u64::from(player.advance(*dt)?.steps);
    }
    steps += player.manual.iter().map(|frame| u64::from(frame.steps)).sum::<u64>();
    match steps.saturating_mul(bodies as u64 + 10) > MAX_WORK {
        true => Err(too_many(steps, "step", MAX_WORK)),
        false => Ok(()),
    }
}

/// Bodies in one place make a contact for each pair of them.
pub(super) fn refuse_a_heap(world: &PhysicsWorld, scene: &Scene) -> Result<(), Error> {
    let colliders = || world.colliders.iter().map(|(_, collider)| collider);
    let bounds: Vec<Aabb> = colliders().map(Collider::compute_aabb).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::default(), &bounds);
    let is_dynamic =
        |collider: &Collider| collider.parent().is_some_and(|body| world.bodies[body].is_dynamic());
    let moving = colliders().zip(&bounds).filter(|(collider, _)| is_dynamic(collider));
    let limit = (MAX_OVERLAPS * bounds.len()).min(4_000_000);
    match moving.flat_map(|(_, bounds)| tree.intersect_aabb(bounds)).nth(limit) {
        None => Ok(()),
        Some(_) => Err(Error::new(format!("the bodies start over the limit of {limit} overlaps"))
            .in_file(&scene.name)
            .with_help("give each body a `position` of its own")),
    }
}
