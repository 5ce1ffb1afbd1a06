//! A scene under each setup: how far the bodies stray, and why.

use substep_compat::Error;
use substep_core::is_frame_time;
use substep_model::{BodyKind, Scene, Track};

use super::{BodyGap, Case, Lane, Playback, causes};
use crate::simulate::simulate;

/// Bodies have parted once they are this many metres apart.
const APART: f64 = 0.001;
/// Causes are looked for up to this many frames times bodies.
const SEARCH_SIZE: usize = 30_000;
/// The poses that a whole report may hold for drawing.
const POSES: usize = 20_000;
const MAX_DRAWN_BODIES: usize = 100;
const MAX_SAMPLES: usize = 600;

/// `cases` is the number of cases in the report.
pub(super) fn add(
    case: &mut Case,
    lanes: &[Lane<'_>],
    scene: &Scene,
    find_causes: bool,
    cases: usize,
) -> Result<(), Error> {
    let motions: Vec<Motion> =
        lanes.iter().map(|lane| Motion::new(lane, scene)).collect::<Result<_, _>>()?;
    for (run, motion) in case.runs.iter_mut().zip(&motions) {
        let moving = motion
            .tracks
            .iter()
            .zip(&scene.bodies)
            .filter(|(_, body)| body.kind != BodyKind::Fixed);
        let ends =
            moving.filter_map(|(track, _)| Some((track.name.clone(), *track.position.last()?)));
        run.end_positions = ends.collect();
    }
    for comparison in &mut case.comparisons {
        let (lane, motion) = (&lanes[comparison.setup], &motions[comparison.setup]);
        comparison.bodies = gaps(&motions[0], motion, scene);
        let parted = comparison.bodies.iter().any(|body| body.parts_at.is_some());
        let comparable =
            lanes[0].timeline.start.bodies.is_some() == lane.timeline.start.bodies.is_some();
        if find_causes && parted && comparable && lane.dt.len() * scene.bodies.len() <= SEARCH_SIZE
        {
            let timelines = [&lanes[0].timeline, &lane.timeline];
            comparison.body_causes = causes::search([&lanes[0], lane], timelines, true, |hybrid| {
                let tracks = simulate(hybrid, lane.dt, scene).ok()?;
                let gaps = gaps(motion, &Motion { times: motion.times.clone(), tracks }, scene);
                let worst = gaps.iter().map(|gap| gap.max_distance).fold(0.0, f64::max);
                Some(if worst > APART { worst } else { 0.0 })
            });
        }
    }
    case.playback = Some(playback(&motions, scene, POSES / cases / lanes.len()));
    Ok(())
}

struct Motion {
    /// The real time at the end of each frame.
    times: Vec<f64>,
    tracks: Vec<Track>,
}

impl Motion {
    fn new(lane: &Lane<'_>, scene: &Scene) -> Result<Self, Error> {
        let times = lane.dt.iter().scan(0.0, |time, dt| {
            *time += if is_frame_time(*dt) { *dt } else { 0.0 };
            Some(*time)
        });
        Ok(Self { times: times.collect(), tracks: simulate(&lane.timeline, lane.dt, scene)? })
    }

    /// The latest frame that has ended by `time`.
    fn frame_at(&self, time: f64) -> usize {
        self.times.partition_point(|end| *end <= time + 1e-9).saturating_sub(1)
    }
}

fn gaps(first: &Motion, other: &Motion, scene: &Scene) -> Vec<BodyGap> {
    let paired: Vec<usize> = match first.times == other.times {
        true => (0..first.times.len()).collect(),
        false => first.times.iter().map(|time| other.frame_at(*time)).collect(),
    };
    let bodies = scene.bodies.iter().zip(first.tracks.iter().zip(&other.tracks));
    let moving = bodies.filter(|(body, _)| body.kind != BodyKind::Fixed);
    let gap = |(_, (ours, theirs)): (_, (&Track, &Track))| {
        let mut gap = BodyGap {
            name: ours.name.clone(),
            end_distance: 0.0,
            max_distance: 0.0,
            parts_at: None,
            parts_at_frame: None,
        };
        for (frame, (a, paired)) in ours.position.iter().zip(&paired).enumerate() {
            let b = theirs.position[*paired];
            gap.end_distance = (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt();
            gap.max_distance = gap.max_distance.max(gap.end_distance);
            if gap.end_distance > APART && gap.parts_at.is_none() {
                (gap.parts_at, gap.parts_at_frame) = (Some(first.times[frame]), Some(frame));
            }
        }
        gap
    };
    moving.map(gap).collect()
}

/// `poses` is how many each setup may keep.
fn playback(motions: &[Motion], scene: &Scene, poses: usize) -> Playback {
    let room = (poses / 20).clamp(2, MAX_DRAWN_BODIES);
    let of_kind = |fixed: bool| {
        (0..scene.bodies.len()).filter(move |&i| (scene.bodies[i].kind == BodyKind::Fixed) == fixed)
    };
    let moving = of_kind(false).take(room).count();
    let drawn: Vec<usize> = of_kind(true).take(room).chain(of_kind(false).take(room)).collect();
    let frames = motions[0].times.len();
    let samples = (poses / moving.max(1)).clamp(2, MAX_SAMPLES).min(frames);
    let end = motions[0].times.last().copied().unwrap_or(0.0);
    let times: Vec<f64> =
        (1..=samples).map(|sample| end * sample as f64 / samples as f64).collect();
    let thin = |motion: &Motion, body: usize| {
        let whole = &motion.tracks[body];
        let kept = if scene.bodies[body].kind == BodyKind::Fixed { 1 } else { samples };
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
        bodies: drawn.iter().map(|&body| scene.bodies[body].clone()).collect(),
        times,
    }
}
