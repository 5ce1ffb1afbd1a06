//! What the page's script draws.

use serde_json::{Value, json};
use substep_analysis::{Case, Playback, Report, Series};
use substep_model::{BodyKind, Collider, Shape};

/// The points of all runs together. With a scene's poses, they keep a page under 2 MB.
const POINTS: usize = 24_000;

pub(super) fn of(report: &Report) -> Value {
    let points = (POINTS / report.cases.len() / report.setups.len()).max(20);
    json!({
        "setups": report.setups.iter().map(|setup| &setup.label).collect::<Vec<_>>(),
        "cases": report.cases.iter().map(|each| case(each, points)).collect::<Vec<_>>(),
    })
}

fn case(case: &Case, points: usize) -> Value {
    let differences = case.comparisons.iter().filter_map(|pair| pair.first_difference.as_ref());
    let first = differences.min_by_key(|difference| difference.frame);
    let runs = case.runs.iter().map(|run| series(&run.series, run.frames, points));
    json!({
        "name": case.name,
        "verdict": case.verdict,
        "gap": spread(case.runs.iter().map(|run| run.simulated_time)),
        "first": first.map(|first| json!({ "frame": first.frame, "time": rounded(first.time) })),
        "runs": runs.collect::<Vec<_>>(),
        "scene": case.playback.as_ref().map(scene),
    })
}

fn spread(values: impl Iterator<Item = f64> + Clone) -> Value {
    rounded(values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min))
}

/// Buckets are merged by their extremes, so that no spike is lost.
fn series(series: &Series, frames: usize, points: usize) -> Value {
    let merged = series.real_time.len().div_ceil(points).max(1);
    let fold = |values: &[f64], pick: fn(f64, f64) -> f64| -> Vec<Value> {
        values
            .chunks(merged)
            .filter_map(|run| run.iter().copied().reduce(pick))
            .map(rounded)
            .collect()
    };
    let counts = |steps: &[u32]| steps.iter().copied().map(f64::from).collect::<Vec<_>>();
    json!({
        "frames": frames,
        "framesPerPoint": series.frames_per_bucket * merged,
        "time": fold(&series.real_time, |_, last| last),
        "simulated": fold(&series.simulated_time, |_, last| last),
        "fewest": fold(&counts(&series.fewest_steps), f64::min),
        "most": fold(&counts(&series.most_steps), f64::max),
        "backlog": fold(&series.backlog, f64::max),
    })
}

fn scene(playback: &Playback) -> Value {
    let bodies = playback.bodies.iter().map(|body| {
        json!({
            "name": body.name.chars().take(40).collect::<String>(),
            "fixed": body.kind == BodyKind::Fixed,
            "colliders": body.colliders.iter().take(8).map(collider).collect::<Vec<_>>(),
        })
    });
    let poses = |track: &substep_model::Track| {
        let poses = track.position.iter().zip(&track.rotation);
        poses.map(|(at, turn)| coarse(at.iter().chain(turn))).collect::<Value>()
    };
    let tracks = playback.tracks.iter().map(|tracks| tracks.iter().map(poses).collect::<Value>());
    json!({
        "times": coarse(&playback.times),
        "bodies": bodies.collect::<Value>(),
        "poses": tracks.collect::<Value>(),
    })
}

/// Every shape is a box with rounded edges: `half` is the box, and `radius` the rounding.
fn collider(collider: &Collider) -> Value {
    let (half, radius) = match collider.shape {
        Shape::Ball(radius) => ([0.0; 3], radius),
        Shape::Capsule { half_height, radius } => ([0.0, half_height, 0.0], radius),
        Shape::Box(half) => (half, 0.0),
        _ => ([0.0; 3], 0.0),
    };
    let pose = coarse(collider.offset.iter().chain(&collider.rotation));
    json!({ "half": coarse(&half), "radius": rounded(radius), "pose": pose })
}

fn coarse<'a>(values: impl IntoIterator<Item = &'a f64>) -> Value {
    values.into_iter().map(|value| rounded((value * 1e3).round() / 1e3)).collect()
}

fn rounded(value: f64) -> Value {
    substep_analysis::value_json(&((value.clamp(-1e14, 1e14) * 1e4).round() / 1e4).into())
}
