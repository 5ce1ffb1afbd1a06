//! What one setup did in one case.

use serde::{Deserialize, Serialize, Serializer};

use super::drift::StepDrift;
use crate::Outcome;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) case: String,
    /// Only in format 1. Format 2 lists the runs under their setup.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) setup: Option<String>,
    frames: u64,
    steps: u64,
    most_steps: u64,
    simulated: Seconds,
    backlog: Seconds,
    dropped: Seconds,
    /// The first frames' step counts: `0 1x5` is no step, then five frames of one.
    pattern: String,
    /// A hash of every frame's steps and their length.
    pub(super) digest: String,
    /// Only in format 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) bodies: Vec<End>,
}

/// Where a body ends, to the millimetre.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct End {
    pub(super) name: String,
    pub(super) end: [f64; 3],
}

/// To the microsecond. A whole number is written without a point.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Seconds(f64);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if seconds.is_finite() { Ok(Self(seconds)) } else { Err("a time must be finite") }
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { to.serialize_i64(whole) } else { to.serialize_f64(self.0) }
    }
}

/// `value` to the nearest multiple of `1 / scale`.
pub(super) fn rounded(value: f64, scale: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (value.clamp(-1e15, 1e15) * scale).round() / scale + 0.0
}

impl Run {
    /// The steps of `outcome`, with a pattern of at most `entries`.
    pub(super) fn of(case: &str, outcome: &Outcome, entries: usize) -> Self {
        let pattern =
            outcome.detail.pattern.iter().take(entries).map(|(steps, frames)| match frames {
                1 => steps.to_string(),
                _ => format!("{steps}x{frames}"),
            });
        let seconds = |value| Seconds(rounded(value, 1e6));
        Self {
            case: case.to_owned(),
            setup: None,
            frames: outcome.frames as u64,
            steps: outcome.steps,
            most_steps: outcome.most_steps.into(),
            simulated: seconds(outcome.simulated_time),
            backlog: seconds(outcome.backlog),
            dropped: seconds(outcome.dropped),
            pattern: pattern.collect::<Vec<_>>().join(" "),
            digest: format!("{:016x}", outcome.detail.digest),
            bodies: Vec::new(),
        }
    }

    fn figures(&self) -> [(&'static str, f64); 6] {
        [
            ("frames", self.frames as f64),
            ("steps", self.steps as f64),
            ("most_steps", self.most_steps as f64),
            ("simulated", self.simulated.0),
            ("backlog", self.backlog.0),
            ("dropped", self.dropped.0),
        ]
    }

    /// How the steps of `now` differ. They are computed alike on every machine, so all count.
    pub(super) fn step_drifts(&self, now: &Self) -> Vec<StepDrift> {
        let figures = self.figures().into_iter().zip(now.figures());
        let mut drifts: Vec<StepDrift> = figures
            .filter(|((_, before), (_, after))| before != after)
            .map(|((key, before), (_, after))| StepDrift::Figure { key, before, after })
            .collect();
        drifts.extend(first_other_count(&self.pattern, &now.pattern));
        if drifts.is_empty() && self.digest != now.digest {
            drifts.push(StepDrift::Digest);
        }
        drifts
    }
}

/// The first frame in which two patterns have other counts.
fn first_other_count(before: &str, after: &str) -> Option<StepDrift> {
    fn entries(pattern: &str) -> impl Iterator<Item = (u32, u32)> {
        pattern.split(' ').map_while(|entry| {
            let (steps, frames) = entry.split_once('x').unwrap_or((entry, "1"));
            Some((steps.parse().ok()?, frames.parse().ok()?))
        })
    }
    let (mut before, mut after) = (entries(before), entries(after));
    let (mut a, mut b, mut frame) = (before.next()?, after.next()?, 0);
    while a.0 == b.0 {
        let shared = a.1.min(b.1);
        frame += u64::from(shared);
        a = if a.1 == shared { before.next()? } else { (a.0, a.1 - shared) };
        b = if b.1 == shared { after.next()? } else { (b.0, b.1 - shared) };
    }
    Some(StepDrift::Count { frame, before: a.0, after: b.0 })
}
