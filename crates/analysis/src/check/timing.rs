//! The hazards of simulated time that falls behind real time, or catches up with it.

use super::samples::{Sample, median};
use super::{Hazard, Sighting};
use crate::words::{duration, speed};

/// Slow motion is judged over windows of at least this many seconds and frames.
const WINDOW: (f64, usize) = (1.0, 10);
const SLOW_SHARE: f64 = 0.05;
const GROWING_FRAMES: usize = 5;
const GROWN_SECONDS: f32 = 0.25;
const RACE_SECONDS: f64 = 0.1;
const RACE_SPEED: f64 = 1.1;
const LOST_SECONDS: f64 = 0.05;
/// A burst has at least this many steps, and simulates at least this many seconds.
const BURST: (u32, f32) = (10, 0.15);
const SPIRAL_FRAMES: usize = 10;
const SPIRAL_FACTOR: f64 = 4.0;

pub(super) fn slow_motion(stretch: &[&Sample], found: &mut Option<Sighting>) {
    let shortfall = |sample: &Sample| f64::from(sample.lost + sample.newly_overdue);
    let (mut end, mut real, mut short) = (0, 0.0, 0.0);
    let (scale, step) = (f64::from(stretch[0].speed), f64::from(stretch[0].step));
    for start in 0..stretch.len() {
        while real < WINDOW.0 || end - start < WINDOW.1 {
            let Some(next) = stretch.get(end) else { return };
            (end, real, short) = (end + 1, real + f64::from(next.dt), short + shortfall(next));
        }
        let share = short / (real * scale);
        let worse = found.as_ref().is_none_or(|known| share > known.size);
        if share >= SLOW_SHARE && short > 2.0 * step * 1.001 && worse {
            let dt = real / (end - start) as f64;
            let evidence =
                format!("at {:.0} fps physics runs at {}", 1.0 / dt, speed(tidy(1.0 - share)));
            Sighting::new(Hazard::SlowMotion, stretch[start].index(), share, evidence)
                .at(dt, scale)
                .merge(found);
        }
        real -= f64::from(stretch[start].dt);
        short -= shortfall(stretch[start]);
    }
}

/// A one-second window is right to about a step, so finer figures would be noise.
fn tidy(ratio: f64) -> f64 {
    ((ratio * 20.0).round() / 20.0).max(0.0)
}

pub(super) fn growing_backlog(samples: &[Sample]) -> Option<Sighting> {
    let mut found = None;
    for spell in samples.split(|sample| sample.overdue == 0.0) {
        let mut high = 0.0;
        let rises: Vec<&Sample> = spell
            .iter()
            .filter(|sample| {
                sample.overdue > high && {
                    high = sample.overdue;
                    true
                }
            })
            .collect();
        if let Some(peak) =
            rises.last().filter(|_| rises.len() >= GROWING_FRAMES && high >= GROWN_SECONDS)
        {
            let evidence =
                format!("the backlog grows to {} by frame {}", duration(high.into()), peak.frame);
            let dt = median(rises.iter().map(|sample| sample.dt.into()));
            let sighting =
                Sighting::new(Hazard::GrowingBacklog, spell[0].index(), high.into(), evidence);
            sighting.at(dt, peak.speed.into()).merge(&mut found);
        }
    }
    found
}

/// Follows the run of frames that has gained the most on [`RACE_SPEED`], so one pass is enough.
pub(super) fn fast_forward(samples: &[Sample]) -> Option<Sighting> {
    let mut found: Option<Sighting> = None;
    let (mut start, mut wanted, mut stepped, mut paid) = (0, 0.0, 0.0, 0.0);
    let slow_frames = median(samples.iter().filter(|s| s.newly_overdue > 0.0).map(|s| s.dt.into()));
    for (index, sample) in samples.iter().enumerate() {
        wanted += sample.wanted();
        stepped += f64::from(sample.stepped);
        // Clearing the backlog lowers it too, and no step pays for that.
        paid += f64::from((-sample.newly_overdue).min(sample.stepped));
        let owed_before = sample.overdue - sample.newly_overdue > 0.0;
        if !owed_before || stepped < wanted * RACE_SPEED {
            (start, wanted, stepped, paid) = (index + 1, 0.0, 0.0, 0.0);
        } else if paid >= RACE_SECONDS
            && wanted > 0.0
            && found.as_ref().is_none_or(|known| paid > known.size)
        {
            let evidence = format!(
                "physics races at {} to pay back {}",
                speed(stepped / wanted),
                duration(paid)
            );
            let sighting =
                Sighting::new(Hazard::FastForward, samples[start].index(), paid, evidence);
            sighting.at(slow_frames, sample.speed.into()).merge(&mut found);
        }
    }
    found
}

pub(super) fn lost_time(samples: &[Sample]) -> Option<Sighting> {
    let losing = || samples.iter().filter(|sample| sample.lost > 0.0);
    let lost: f64 = losing().map(|sample| f64::from(sample.lost)).sum();
    let worst =
        losing().max_by(|a, b| a.lost.total_cmp(&b.lost)).filter(|_| lost >= LOST_SECONDS)?;
    let evidence = match losing().count() {
        1 => format!("a frame of {} loses {}", duration(worst.dt.into()), duration(lost)),
        frames => format!("{frames} frames lose {} in all", duration(lost)),
    };
    let sighting = Sighting::new(Hazard::LostTime, losing().next()?.index(), lost, evidence);
    Some(sighting.at(worst.dt.into(), worst.speed.into()))
}

pub(super) fn step_burst(samples: &[Sample]) -> Option<Sighting> {
    let bursts =
        || samples.iter().filter(|sample| sample.steps >= BURST.0 && sample.stepped >= BURST.1);
    let worst = bursts().max_by_key(|sample| sample.steps)?;
    let evidence = format!(
        "one frame runs {} steps, which simulate {}",
        worst.steps,
        duration(worst.stepped.into())
    );
    let sighting =
        Sighting::new(Hazard::StepBurst, bursts().next()?.index(), worst.steps.into(), evidence);
    Some(sighting.at(worst.dt.into(), worst.speed.into()))
}

/// `loaded` is the replay in which each step takes `cost` seconds; `plain` is the one without.
pub(super) fn spiral(plain: &[Sample], loaded: &[Sample], cost: f64) -> Option<Sighting> {
    let usual = median(plain.iter().filter(|sample| sample.speed > 0.0).map(Sample::asked));
    let caught = |sample: &Sample| {
        sample.count.has_backlog()
            && cost * f64::from(sample.speed) >= f64::from(sample.step) * 0.999_999
            && f64::from(sample.steps) >= SPIRAL_FACTOR * usual.max(1.0) * 0.999
    };
    let spell =
        loaded.split(|sample| !caught(sample)).find(|spell| spell.len() >= SPIRAL_FRAMES)?;
    let worst = spell.iter().max_by(|a, b| a.dt.total_cmp(&b.dt))?;
    let evidence = format!(
        "a step of {} takes {}, so frames grow to {}",
        duration(worst.step.into()),
        duration(cost),
        duration(worst.dt.into()),
    );
    Some(
        Sighting::new(Hazard::Spiral, spell[0].index(), worst.dt.into(), evidence)
            .at(cost, worst.speed.into()),
    )
}
