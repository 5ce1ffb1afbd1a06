//! A scene's motion, thinned out for drawing.

use std::cmp::Reverse;

use substep_model::{BodyKind, Track};

use super::bodies::Motion;
use super::input::SortedScene;
use super::report::{Comparison, Playback};

/// The poses that a whole report may hold for drawing.
pub(super) const POSES: usize = 20_000;
/// Of the fixed bodies, and of the others.
const MAX_BODIES: usize = 100;
const MAX_SAMPLES: usize = 600;

/// `poses` is how many each setup may keep.
pub(super) fn of(
    motions: &[Motion],
    sorted: &SortedScene,
    comparisons: &[Comparison],
    poses: usize,
) -> Playback {
    let bodies = &sorted.scene.bodies;
    let room = (poses / 20).clamp(2, MAX_BODIES);
    let moving = by_gap(sorted, comparisons);
    let fixed = (0..bodies.len()).filter(|&body| bodies[body].kind == BodyKind::Fixed);
    let drawn: Vec<usize> = fixed.take(room).chain(moving.iter().copied().take(room)).collect();

    let frames = motions[0].times.len();
    let samples = (poses / moving.len().clamp(1, room)).clamp(2, MAX_SAMPLES).min(frames);
    let end = motions[0].times.last().copied().unwrap_or(0.0);
    let times: Vec<f64> =
        (1..=samples).map(|sample| end * sample as f64 / samples as f64).collect();
    let thin = |motion: &Motion, body: usize| {
        let whole = &motion.tracks[body];
        let kept = if bodies[body].kind == BodyKind::Fixed { 1 } else { samples };
        let frames = || times.iter().take(kept).map(|time| motion.frame_at(*time));
        let shown = whole.shown.as_ref().unwrap_or(&whole.position);
        let mut track = Track::new(&whole.name);
        track.position = frames().map(|frame| shown[frame]).collect();
        track.rotation = frames().map(|frame| whole.rotation[frame]).collect();
        track
    };
    Playback {
        tracks: motions
            .iter()
            .map(|motion| drawn.iter().map(|&body| thin(motion, body)).collect())
            .collect(),
        bodies: drawn.iter().map(|&body| bodies[body].clone()).collect(),
        scene: sorted.scene.clone(),
        times,
    }
}

/// The bodies that can move, those that stray farthest first.
fn by_gap(sorted: &SortedScene, comparisons: &[Comparison]) -> Vec<usize> {
    let millimetres = |nth: usize| {
        let gaps = comparisons.iter().map(|comparison| &comparison.bodies[nth]);
        gaps.map(|gap| (gap.max_distance.max(gap.max_angle) * 1000.0) as u64).max()
    };
    let mut order: Vec<usize> = (0..sorted.moving.len()).collect();
    order.sort_by_key(|&nth| Reverse(millimetres(nth)));
    order.into_iter().map(|nth| sorted.moving[nth]).collect()
}
