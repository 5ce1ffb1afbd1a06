//! A fixed body as a snapshot holds it.
//!
//! A game's scripts push bodies against walls that no simulated body reaches, so each is held.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use substep_model::Body;

use super::run::rounded;
use crate::rotation::turn;

/// A fixed body has stayed put within this many metres, and this many radians.
const PLACE_TOLERANCE: f64 = 0.003;
const TURN_TOLERANCE: f64 = 0.001;
const UNTURNED: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct FixedBody {
    pub(super) name: String,
    /// A hash of its shapes, materials and groups.
    build: String,
    /// To the millimetre.
    position: [f64; 3],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
}

impl FixedBody {
    pub(super) fn new(body: &Body, build: String) -> Self {
        let rotation = body.rotation.map(|part| rounded(part, 1e4));
        Self {
            name: body.name.clone(),
            build,
            position: body.position.map(|metres| rounded(metres, 1e3)),
            rotation: (rotation != UNTURNED).then_some(rotation),
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let [from, to] = [self, other].map(|body| body.rotation.unwrap_or(UNTURNED));
        self.build == other.build
            && DVec3::from(self.position).distance(other.position.into()) <= PLACE_TOLERANCE
            && turn(from, to).length() <= TURN_TOLERANCE
    }
}
