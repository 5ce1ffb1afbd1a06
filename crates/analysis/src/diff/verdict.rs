//! A diff's figures, in the sentences that a game's developer would use.

use super::{Case, Outcome};
use crate::words::{capitalized, count, distance, duration, figure, list, speed};

/// Less simulated time than this, owed or lost, goes unnoticed.
const NOTICED: f64 = 0.05;
/// A frame with this many more steps than usual is a burst.
const BURST: f64 = 4.0;
/// Per-frame forces, and frame rates, that differ by more than this factor are worth a sentence.
const FACTOR: f64 = 1.1;

/// The sentences that a report leads with.
pub(super) fn lead(cases: &[Case], labels: &[String]) -> Vec<String> {
    if cases.iter().all(|case| case.same) {
        let scope = match cases {
            [case] => case.occasion.clone(),
            _ => format!("in all {} cases", cases.len()),
        };
        return vec![format!("{} step alike, frame for frame, {scope}.", list(labels))];
    }
    let mut lines: Vec<String> =
        cases.iter().take(1).flat_map(|case| bodies(case, labels)).collect();
    let (mut subtle, mut same) = (Vec::new(), Vec::new());
    for case in cases {
        let felt = phrases(case, false);
        // A jittery trace adds nothing where its steady twin has told the same story.
        let twin = cases.iter().find(|twin| {
            case.name
                .strip_prefix("jitter-")
                .is_some_and(|rate| twin.name == format!("steady-{rate}"))
        });
        if !steps_differ(case) {
            same.push(&case.name);
        } else if cases.len() == 1
            || (!alike(&felt) && twin.is_none_or(|twin| alike(&phrases(twin, false))))
        {
            lines.push(case.verdict.clone());
            lines.extend(forces(case, labels));
        } else if alike(&felt) {
            match alike(&phrases(case, true)) {
                true => subtle.push(&case.name),
                false => lines.push(case.verdict.clone()),
            }
        }
    }
    if !subtle.is_empty() {
        lines.push(format!(
            "The steps differ, and the game's speed does not, on {}.",
            list(&subtle)
        ));
    }
    if !same.is_empty() {
        lines.push(format!("The steps are the same on {}.", list(&same)));
    }
    lines
}

pub(super) fn of_case(case: &Case, labels: &[String]) -> String {
    let occasion = capitalized(&case.occasion);
    if !steps_differ(case) {
        return format!("{occasion} the steps are the same.");
    }
    let felt = phrases(case, false);
    let mut told = if alike(&felt) { phrases(case, true) } else { felt };
    if alike(&told) {
        for (phrase, run) in told.iter_mut().zip(&case.runs) {
            *phrase += &format!(" in {}", count(run.steps, "step"));
        }
    }
    if alike(&told) {
        return format!("{occasion} each {}, but single frames differ.", told[0]);
    }
    let parts: Vec<String> =
        labels.iter().zip(told).map(|(label, phrase)| format!("{label} {phrase}")).collect();
    format!("{occasion} {}.", parts.join("; "))
}

fn steps_differ(case: &Case) -> bool {
    case.comparisons.iter().any(|comparison| comparison.first_difference.is_some())
}

fn alike(phrases: &[String]) -> bool {
    phrases.iter().all(|phrase| *phrase == phrases[0])
}

fn phrases(case: &Case, with_stutter: bool) -> Vec<String> {
    let paced_apart = spread(case.runs.iter().map(|run| run.frames as f64)) > FACTOR;
    let scaled_apart = spread(case.runs.iter().map(|run| run.wanted_time)) > 1.05;
    let phrase = |run: &Outcome| {
        let mut phrase = pace(run, scaled_apart);
        if paced_apart {
            phrase = format!(
                "runs {:.0} frames a second and {phrase}",
                run.frames as f64 / run.real_time
            );
        }
        let usual = run.steps as f64 / run.frames as f64;
        let uneven = run.frames_without_step + run.frames_with_several_steps;
        if f64::from(run.most_steps) >= usual + BURST {
            phrase += &format!(", with a burst of {} steps in one frame", run.most_steps);
        } else if with_stutter && (usual - 1.0).abs() < 0.05 && uneven * 50 > run.frames {
            phrase +=
                &format!(" but stutters, with 0 or 2 steps in {uneven} of {} frames", run.frames);
        }
        phrase
    };
    case.runs.iter().map(phrase).collect()
}

/// The largest value over the smallest.
fn spread(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) / values.fold(f64::MAX, f64::min).max(f64::MIN_POSITIVE)
}

/// How simulated time fares against the time that was asked for.
fn pace(run: &Outcome, scaled_apart: bool) -> String {
    let noticed = NOTICED.max(2.0 * run.detail.step);
    let ratio = run.simulated_time / run.wanted_time;
    let (racing_real, racing_simulated) = run.detail.racing;
    let lacking = run.detail.lacking.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>();
    let elapsed = duration(run.real_time);
    let mut parts = Vec::new();
    if !lacking.is_empty() {
        parts.push(format!("has no such control as {}", list(&lacking)));
    }
    if run.steps == 0 {
        parts.push("runs no step".into());
    } else if racing_simulated - racing_real > 2.0 * noticed && run.backlog < run.peak_backlog / 2.0
    {
        let race = speed(racing_simulated / racing_real);
        parts.push(format!(
            "falls {} behind, then races at {race} to catch up",
            duration(run.peak_backlog)
        ));
    } else if run.backlog > noticed {
        let growing = run.series.backlog.windows(2).filter(|pair| pair[1] > pair[0] + 1e-9).count();
        if growing * 10 > run.series.backlog.len() && ratio < 0.98 {
            parts.push(format!("runs at {}", speed(ratio)));
        }
        parts.push(format!("owes {} after {elapsed}", duration(run.backlog)));
    } else if run.dropped <= noticed
        && (run.simulated_time - run.wanted_time).abs() > noticed
        && run.wanted_time > 0.0
    {
        parts.push(format!("runs at {}", speed(ratio)));
    }
    if run.dropped > noticed && run.steps > 0 {
        if run.detail.frames_that_lose * 10 > run.frames && run.backlog <= noticed {
            parts.push(format!("runs at {}", speed(ratio)));
        }
        parts.push(format!("loses {}", duration(run.dropped)));
    }
    let scaled = (run.wanted_time - run.real_time).abs() > noticed;
    if parts.len() == usize::from(!lacking.is_empty()) {
        parts.push(match scaled_apart || scaled {
            true => format!(
                "simulates {} in {elapsed}",
                duration((run.wanted_time * 10.0).round() / 10.0)
            ),
            false => "keeps real time".into(),
        });
    }
    list(&parts)
}

/// Only where the engines run different frames: on a shared trace every setup's scripts agree.
fn forces(case: &Case, labels: &[String]) -> Option<String> {
    let gains: Vec<f64> = case.runs.iter().map(|run| run.force_gain).collect::<Option<_>>()?;
    let paced_apart = case.runs.iter().any(|run| run.frames != case.runs[0].frames);
    let order = |a: &(&f64, &String), b: &(&f64, &String)| a.0.total_cmp(b.0);
    let (weakest, strongest) =
        (gains.iter().zip(labels).min_by(order)?, gains.iter().zip(labels).max_by(order)?);
    let factor = strongest.0 / weakest.0;
    (paced_apart && factor > FACTOR).then(|| {
        format!(
            "There a force that is applied in every frame is {} times as strong in {} as in {}.",
            figure((factor * 10.0).round() / 10.0),
            strongest.1,
            weakest.1
        )
    })
}

fn bodies(case: &Case, labels: &[String]) -> Vec<String> {
    let sentence = |comparison: &super::Comparison| {
        let parted = comparison.bodies.iter().filter(|body| body.parts_at.is_some());
        let body = parted.max_by(|a, b| a.end_distance.total_cmp(&b.end_distance))?;
        let farthest = match body.max_distance > body.end_distance * 2.0 {
            true => format!(", and are at most {} apart", distance(body.max_distance)),
            false => String::new(),
        };
        Some(format!(
            "{} the body `{}` ends {} apart in {} and {}. Its paths part after {}{farthest}.",
            capitalized(&case.occasion),
            body.name,
            distance(body.end_distance),
            labels[0],
            labels[comparison.setup],
            duration(body.parts_at?),
        ))
    };
    case.comparisons.iter().filter_map(sentence).collect()
}
