//! What a diff replays.

use std::collections::HashMap;
use std::sync::Arc;

use substep_compat::{Error, Profile};
use substep_model::{Body, BodyKind, Scene, Track};

use crate::simulate::simulate;
use crate::timeline::Timeline;

/// One setup's frames in one case.
pub(super) struct SetupFrames<'a> {
    pub(super) profile: &'a Profile,
    pub(super) timeline: Timeline,
    pub(super) dt: &'a [f64],
}

/// A scene with its bodies and joints in an order that does not depend on its file.
///
/// A solver's result depends a little on that order, and a user who only moves a node in the
/// editor's tree has changed nothing.
#[derive(Debug)]
pub(crate) struct SortedScene {
    pub(crate) scene: Arc<Scene>,
    /// The indices of the bodies that can move, in the order of the file.
    pub(crate) moving: Vec<usize>,
}

impl SortedScene {
    pub(super) fn new(written: &Scene) -> Self {
        // By place, since names may change too; to the centimetre, so that rounding keeps the order.
        let place = |body: &Body| body.position.map(|metres| (metres * 100.0).round() as i64);
        let mut order: Vec<usize> = (0..written.bodies.len()).collect();
        order.sort_by_key(|&index| (place(&written.bodies[index]), &written.bodies[index].name));
        let mut scene = written.clone();
        scene.bodies = order.iter().map(|&index| written.bodies[index].clone()).collect();
        let names = scene.bodies.iter().enumerate().map(|(index, body)| (&body.name, index));
        let indices: HashMap<_, _> = names.collect();
        scene.joints.sort_by_key(|joint| {
            let other = joint.other.as_ref().and_then(|other| indices.get(other));
            (indices.get(&joint.body), other, joint.pivot.map(f64::to_bits))
        });
        let mut moving: Vec<usize> =
            (0..order.len()).filter(|&index| scene.bodies[index].kind != BodyKind::Fixed).collect();
        moving.sort_by_key(|&index| order[index]);
        Self { scene: Arc::new(scene), moving }
    }
}

/// All that it takes to simulate one setup in one case again.
#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    pub(crate) sorted: Arc<SortedScene>,
    pub(crate) timeline: Timeline,
    pub(crate) dt: Vec<f64>,
}

impl Simulation {
    pub(crate) fn scene(&self) -> &Scene {
        &self.sorted.scene
    }

    pub(super) fn run(&self) -> Result<Vec<Track>, Error> {
        simulate(&self.timeline, &self.dt, self.scene())
    }
}
