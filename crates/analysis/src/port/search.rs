//! Tries the candidates, one setting at a time, from several starts.

use std::collections::HashMap;

use substep_compat::{Origin, Profile};

use super::candidates::{self, Candidates};
use super::{Judge, with};
use crate::diff::gap::Gap;

/// Simulated clocks closer than this, in seconds, differ by the precision of a step's length alone.
pub(super) const SAME_TIME: f64 = 1e-4;
/// A setting must bring the distance down to this share to be worth changing.
const WORTHWHILE: f64 = 0.98;
const MAX_ROUNDS: usize = 4;

#[derive(Clone, Copy)]
struct Score {
    distance: f64,
    /// It is no further from the source than the unchanged target, by any of the measures.
    safe: bool,
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    by_default: Vec<f64>,
    candidates: Vec<Candidates>,
    scores: HashMap<String, Score>,
}

pub(super) fn closest(
    source: &Profile,
    target: &Profile,
    judge: &Judge<'_>,
    by_default: &[Gap],
) -> Profile {
    let candidates = candidates::all(source, target);
    let mut search =
        Search { judge, by_default: measures(by_default), candidates, scores: HashMap::new() };
    let mut starts = vec![same_names(source, target), search.translated(target)];
    for mode in search.candidates.iter().filter(|candidates| candidates.is_mode) {
        let switched =
            mode.values.iter().filter_map(|value| with(&starts[1], &mode.setting, value));
        starts.extend(switched.collect::<Vec<_>>());
    }
    starts.push(target.clone());
    let mut best: Option<Profile> = None;
    for start in starts {
        let found = search.descend(start);
        let found = search.prune(found, target);
        let bar =
            best.as_ref().map_or(f64::INFINITY, |best| search.score(best).distance * WORTHWHILE);
        let score = search.score(&found);
        if score.safe && score.distance < bar {
            best = Some(found);
        }
    }
    best.unwrap_or_else(|| target.clone())
}

/// Within one engine, the source's own settings are the answer.
fn same_names(source: &Profile, target: &Profile) -> Profile {
    let mut start = target.clone();
    let shared = source.settings().iter().filter(|setting| {
        target
            .setting(&setting.name)
            .is_some_and(|ours| ours.help == setting.help && ours.script == setting.script)
    });
    let changes: Vec<_> = shared
        .filter(|setting| {
            target.setting(&setting.name).is_some_and(|ours| ours.value != setting.value)
        })
        .map(|setting| (setting.name.as_str(), setting.value.clone()))
        .collect();
    match start.update(&changes, &Origin::Code) {
        Ok(()) => start,
        Err(_) => target.clone(),
    }
}

/// The sums over the built-in traces, which come first, and over all.
fn measures(gaps: &[Gap]) -> Vec<f64> {
    [sums(&gaps[..crate::builtin_trace_names().count()]), sums(gaps)].concat()
}

/// The summed gaps in mean time, final time, steps and frames.
fn sums(gaps: &[Gap]) -> [f64; 4] {
    let sum = |measure: fn(&Gap) -> f64| gaps.iter().map(measure).sum::<f64>();
    [
        sum(|gap| gap.mean_time),
        sum(|gap| gap.end_time.abs()),
        sum(|gap| gap.steps as f64),
        sum(|gap| gap.frames_with_other_steps as f64),
    ]
}

impl Search<'_> {
    fn score(&mut self, profile: &Profile) -> Score {
        let values: Vec<_> = profile.settings().iter().map(|setting| &setting.value).collect();
        *self.scores.entry(format!("{values:?}")).or_insert_with(|| {
            let Ok(gaps) = self.judge.gaps(profile) else {
                return Score { distance: f64::INFINITY, safe: false };
            };
            let relevant = gaps.iter().zip(&self.judge.relevant).filter(|(_, relevant)| **relevant);
            let mut against_default = measures(&gaps).into_iter().zip(&self.by_default);
            Score {
                distance: relevant.map(|(gap, _)| gap.visible()).sum(),
                safe: against_default.all(|(ours, default)| ours <= default + SAME_TIME),
            }
        })
    }

    /// Every number at its most direct translation, with the modes left alone.
    fn translated(&self, target: &Profile) -> Profile {
        let plain = self.candidates.iter().filter(|candidates| !candidates.is_mode);
        plain.fold(target.clone(), |profile, candidates| {
            let number = candidates.values.first().filter(|value| value.as_number().is_some());
            number.and_then(|value| with(&profile, &candidates.setting, value)).unwrap_or(profile)
        })
    }

    fn descend(&mut self, mut best: Profile) -> Profile {
        for _ in 0..MAX_ROUNDS {
            let before = self.score(&best).distance;
            for index in 0..self.candidates.len() {
                for value in self.candidates[index].values.clone() {
                    let Some(tried) = with(&best, &self.candidates[index].setting, &value) else {
                        continue;
                    };
                    let (old, new) = (self.score(&best), self.score(&tried));
                    let closer = new.distance < old.distance * WORTHWHILE;
                    if (new.safe && !old.safe) || (closer && (new.safe || !old.safe)) {
                        best = tried;
                    }
                }
            }
            if self.score(&best).distance == before {
                break;
            }
        }
        best
    }

    /// Takes back each change that does next to nothing.
    fn prune(&mut self, mut best: Profile, target: &Profile) -> Profile {
        for index in 0..self.candidates.len() {
            let Candidates { setting, is_essential, .. } = &self.candidates[index];
            let slack = if *is_essential { None } else { Some(WORTHWHILE) };
            let original = target.setting(setting).map(|setting| &setting.value);
            let Some(undone) = original.and_then(|value| with(&best, setting, value)) else {
                continue;
            };
            let (old, new) = (self.score(&best), self.score(&undone));
            let idle = match slack {
                Some(slack) => new.distance * slack <= old.distance && (new.safe || !old.safe),
                None => undone.rules() == best.rules(),
            };
            if idle {
                best = undone;
            }
        }
        best
    }
}
