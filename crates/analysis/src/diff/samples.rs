//! Small scenes of our own, which show how bodies with the engines' defaults differ.

use std::sync::Arc;

use substep_compat::{Config, Profile};
use substep_core::Span;
use substep_model::{Body, BodyKind, Collider, Scene, Shape, Trace};

use super::bodies::{Motion, Pair};
use super::difference::{Difference, Effect, Sample};
use super::input::{Simulation, SortedScene};
use crate::timeline::Timeline;
use crate::traces;

const RATE: f64 = 60.0;
/// A game may have no such body, so a sample weighs less than a body of its own scene would.
pub(super) const LIKELIHOOD: f64 = 0.4;

pub(super) fn differences(profiles: [&Profile; 2], setup: usize) -> Vec<Difference> {
    let [Some(old), Some(new)] = profiles.map(|profile| profile.rules().bodies) else {
        return Vec::new();
    };
    if old == new {
        return Vec::new();
    }
    let mut samples = vec![Sample::DriftingBall];
    if [old, new].iter().all(|rules| matches!(rules.gravity, [0.0, ..0.0, 0.0])) {
        samples.extend([Sample::RollingBall, Sample::SlidingBox, Sample::BouncingBall]);
    }
    samples.into_iter().filter_map(|sample| difference(sample, profiles, setup)).collect()
}

fn difference(sample: Sample, profiles: [&Profile; 2], setup: usize) -> Option<Difference> {
    let sorted = Arc::new(SortedScene::new(&scene(sample)));
    let trace = Trace::new("sample", traces::steady(RATE, sample.seconds()));
    let run = |profile: &Profile| {
        // Both get one step in each frame, so that only their rules for bodies differ.
        let mut timeline = Timeline::new(profile, &trace).ok()?;
        timeline.start.config = Config::new(Span::Seconds(1.0 / RATE));
        timeline.start.frame = profiles[0].rules().frame;
        let simulation = Simulation { sorted: sorted.clone(), timeline, dt: trace.dt.clone() };
        let behaviour =
            Motion::of(&simulation).ok()?.behaviours(&simulation, &simulation.timeline)[0];
        Some((simulation, behaviour))
    };
    let ((first, before), (other, after)) = (run(profiles[0])?, run(profiles[1])?);
    let (aspect, runs) = (sample.aspect(), [before, after]);
    let weight = LIKELIHOOD * aspect.weight(runs.each_ref())?;
    let pair = Pair { profiles, simulations: [&first, &other], setup };
    let causes = pair.needs(aspect, 0, &runs);
    Some(Difference::new(Effect::Sample(sample, runs), setup, weight).caused_by(&causes))
}

fn scene(sample: Sample) -> Scene {
    const RADIUS: f64 = 0.5;
    let mut floor = Body::new("floor", Collider::new(Shape::Box([50.0, 0.5, 50.0])));
    floor.kind = BodyKind::Fixed;
    floor.position = [0.0, -0.5, 0.0];
    let mut body = Body::new("sample", Collider::new(Shape::Ball(RADIUS)));
    body.position = [0.0, RADIUS, 0.0];
    body.velocity = [Sample::SPEED, 0.0, 0.0];
    match sample {
        Sample::RollingBall => {}
        Sample::SlidingBox => {
            // A cube could tip over; this one is too long for that.
            body.colliders = vec![Collider::new(Shape::Box([2.0, RADIUS, 1.0]))];
        }
        Sample::BouncingBall => {
            body.position[1] += Sample::DROP;
            body.velocity = [0.0; 3];
            body.colliders[0].restitution = Some(Sample::RESTITUTION);
        }
        Sample::DriftingBall => {
            body.position[1] += 1.0;
            body.gravity = false;
        }
    }
    Scene::new("sample", vec![body, floor])
}
