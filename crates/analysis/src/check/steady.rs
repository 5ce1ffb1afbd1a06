//! The hazards of a steady frame rate.

use substep_core::Count;

use super::samples::{Sample, median};
use super::{Hazard, Sighting};
use crate::words::{figure, speed};

const WINDOW: usize = 60;
const STRIDE: usize = 6;
/// A window is steady if this many of its frames are within [`SPREAD`] of its median.
const STEADY_FRAMES: usize = 54;
const SPREAD: f64 = 0.25;
/// How near to a whole number a ratio must be to count as one.
const NEAR: f64 = 0.05;
/// From this ratio up, a step more or less is too small a change to see.
const FINE_RATIO: f64 = 5.0;
/// Fewer slips each way than this may be the clock's drift.
const SLIPS: usize = 3;

/// The steady frames of each steady window.
fn windows<'a>(stretch: &'a [&'a Sample]) -> impl Iterator<Item = Vec<&'a Sample>> {
    let last = stretch.windows(WINDOW).next_back();
    stretch.windows(WINDOW).step_by(STRIDE).chain(last).filter_map(|window| {
        let usual = median(window.iter().map(|sample| sample.dt.into()));
        let near =
            window.iter().filter(|sample| (f64::from(sample.dt) - usual).abs() <= usual * SPREAD);
        Some(near.copied().collect::<Vec<_>>())
            .filter(|frames| frames.len() >= STEADY_FRAMES && usual > 0.0)
    })
}

/// Boundary jitter, rate beat and frame-locked speed, each merged into its slot of `found`.
pub(super) fn scan(
    stretch: &[&Sample],
    judder_shows: bool,
    choppy: bool,
    found: &mut [Option<Sighting>; 3],
) {
    let count = stretch[0].count;
    if !(count == Count::Once || (count.has_backlog() && judder_shows)) {
        return;
    }
    for window in windows(stretch) {
        let mean = |of: fn(&Sample) -> f64| {
            window.iter().map(|sample| of(sample)).sum::<f64>() / window.len() as f64
        };
        let (asked, dt) = (mean(Sample::asked), mean(|sample| sample.dt.into()));
        let sightings = match count {
            Count::Once => [None, None, frame_locked(&window, asked, dt)],
            _ => [jitter(&window, asked, dt), beat(&window, asked, dt).filter(|_| !choppy), None],
        };
        for (sighting, slot) in sightings.into_iter().zip(found.iter_mut()) {
            if let Some(sighting) = sighting {
                sighting.at(dt, window[0].speed.into()).merge(slot);
            }
        }
    }
}

fn jitter(window: &[&Sample], asked: f64, dt: f64) -> Option<Sighting> {
    let whole = asked.round();
    let fewer = window.iter().filter(|sample| f64::from(sample.steps) < whole).count();
    let more = window.iter().filter(|sample| f64::from(sample.steps) > whole).count();
    (whole >= 1.0 && (asked - whole).abs() <= NEAR && fewer.min(more) >= SLIPS).then(|| {
        let evidence = format!(
            "at {:.0} fps, {fewer} of {} frames in a row ran fewer steps than the usual {whole}, and {more} ran more",
            1.0 / dt,
            window.len(),
        );
        let first = window.iter().find(|sample| f64::from(sample.steps) != whole);
        Sighting::new(Hazard::BoundaryJitter, first.and_then(|s| s.index()), (fewer + more) as f64 / whole, evidence)
    })
}

fn beat(window: &[&Sample], asked: f64, dt: f64) -> Option<Sighting> {
    let ratio = asked.max(1.0 / asked);
    let off_whole = (ratio - ratio.round()).abs();
    let fewest = window.iter().map(|sample| sample.steps).min()?;
    let most = window.iter().map(|sample| sample.steps).max()?;
    let keeps_up = window.iter().all(|sample| sample.overdue == 0.0 && sample.lost == 0.0);
    (ratio < FINE_RATIO && off_whole >= NEAR && fewest != most && keeps_up).then(|| {
        let evidence = format!(
            "at {:.0} fps a frame is {} steps long, so frames run {fewest} to {most} steps in an uneven pattern",
            1.0 / dt,
            figure((asked * 100.0).round() / 100.0),
        );
        Sighting::new(Hazard::RateBeat, window[0].index(), off_whole / ratio, evidence)
    })
}

fn frame_locked(window: &[&Sample], asked: f64, dt: f64) -> Option<Sighting> {
    let pace = 1.0 / asked;
    ((pace - 1.0).abs() >= NEAR).then(|| {
        let evidence =
            format!("at {:.0} fps, one step a frame runs physics at {}", 1.0 / dt, speed(pace));
        Sighting::new(Hazard::FrameLockedSpeed, window[0].index(), pace.max(asked), evidence)
    })
}
