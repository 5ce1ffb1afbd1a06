//! Which parameters account for a difference.
//!
//! The first setup is given the other's value for every parameter. Then each is changed back, one
//! at a time, and stays so if the behaviour is still the other's. Those that cannot go back are
//! the causes. Unlike changing one alone, this also finds parameters that only act together.

use substep_compat::{Parameter, Profile, Rules, Section, Value};

use super::gap::{Gap, beats};
use super::{Cause, Lane, Outcome, ParameterChange, Side};
use crate::timeline::{GameAction, Timeline};
use crate::value_json;

/// Of a longer trace only an excerpt of this many frames is searched.
const EXCERPT: usize = 20_000;

/// `first_frame` is the first that differs.
pub(super) fn of_stepping(
    lanes: [&Lane<'_>; 2],
    runs: [&Outcome; 2],
    first_frame: usize,
) -> Vec<Cause> {
    let [from, to] = lanes;
    let profiles = [from.profile, to.profile];
    let mut causes = Vec::new();
    if !std::ptr::eq(from.dt, to.dt) && from.dt != to.dt {
        let by_rate = from.timeline.start.frame.pacer == to.timeline.start.frame.pacer;
        let pacer = Parameter::named(if by_rate { "pacer_rate" } else { "pacer" });
        let change = pacer.and_then(|pacer| change(pacer, profiles, to.index));
        causes.extend(change.map(|change| Cause { change, weight: 1.0 }));
    }
    // The excerpt starts from an empty backlog, so it may not show the difference; then the one
    // round the first difference is tried.
    for centre in [steepest_parting(runs), first_frame] {
        let start = centre.saturating_sub(EXCERPT / 2).min(to.dt.len().saturating_sub(EXCERPT));
        let frames = start..to.dt.len().min(start + EXCERPT);
        let timelines = [from.timeline.excerpt(&frames), to.timeline.excerpt(&frames)];
        let dt = &to.dt[frames];
        let Ok(goal) = beats(&timelines[1], dt) else { break };
        let found = search(lanes, [&timelines[0], &timelines[1]], false, |hybrid| {
            let gap = Gap::between(&goal, &beats(hybrid, dt).ok()?);
            let distance = gap.visible() + 0.1 * gap.mean_backlog;
            Some(if gap.frames == 0 { 0.0 } else { distance.max(f64::MIN_POSITIVE) })
        });
        if !found.is_empty() || to.dt.len() <= EXCERPT {
            causes.extend(found);
            break;
        }
    }
    causes
}

/// The frame at which the two simulated clocks move apart the fastest.
fn steepest_parting([a, b]: [&Outcome; 2]) -> usize {
    let clocks = a.series.simulated_time.iter().zip(&b.series.simulated_time);
    let gaps: Vec<f64> = [0.0].into_iter().chain(clocks.map(|(a, b)| a - b)).collect();
    let growth = gaps.windows(2).map(|pair| (pair[1] - pair[0]).abs()).enumerate();
    let bucket = growth.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(bucket, _)| bucket);
    bucket * b.series.frames_per_bucket + b.series.frames_per_bucket / 2
}

/// `distance` is a timeline's distance from the second one: 0 for none, `None` where it cannot run.
pub(super) fn search(
    lanes: [&Lane<'_>; 2],
    [from, to]: [&Timeline; 2],
    with_bodies: bool,
    distance: impl Fn(&Timeline) -> Option<f64>,
) -> Vec<Cause> {
    let Some(whole) = distance(from).filter(|whole| *whole > 0.0) else { return Vec::new() };
    let differs = |parameter: &&Parameter| {
        (with_bodies || parameter.section() == Section::Parameters)
            && from.rules().zip(to.rules()).any(|(a, b)| {
                matches!((parameter.get(a), parameter.get(b)), (Some(a), Some(b)) if a != b)
            })
    };
    let mut needed: Vec<&Parameter> = Parameter::all().iter().filter(differs).collect();
    let mut undone = Vec::new();
    let mut weights = Vec::new();
    // Undoing one can free another, as where a count demands a certain overflow.
    while weights.len() != needed.len() {
        weights.clear();
        needed.retain(|&parameter| {
            undone.push(parameter);
            let left = hybrid(to, from, &undone).and_then(|hybrid| distance(&hybrid));
            if left == Some(0.0) {
                weights.clear();
                return false;
            }
            undone.pop();
            weights.push(left.map_or(0.0, |left| (left / whole).min(1.0)));
            true
        });
    }
    let weighed = needed.into_iter().zip(weights);
    let mut causes: Vec<Cause> = weighed
        .filter_map(|(parameter, weight)| {
            Some(Cause {
                change: change(parameter, lanes.map(|lane| lane.profile), lanes[1].index)?,
                weight,
            })
        })
        .collect();
    causes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    causes
}

/// `base` with `parameters` taken from `donor`; `None` where that is not a valid rule.
fn hybrid(base: &Timeline, donor: &Timeline, parameters: &[&Parameter]) -> Option<Timeline> {
    let mix = |rules: &mut Rules, from: &Rules| {
        parameters.iter().for_each(|parameter| parameter.copy(from, rules));
        rules.config.validate().ok()
    };
    let mut hybrid = base.clone();
    mix(&mut hybrid.start, &donor.start)?;
    for pair in hybrid.actions.iter_mut().zip(&donor.actions) {
        if let ((_, GameAction::Rules(rules)), (_, GameAction::Rules(from))) = pair {
            mix(rules, from)?;
        }
    }
    Some(hybrid)
}

/// `None` where one of the profiles says nothing of `parameter`.
pub(super) fn change(
    parameter: &'static Parameter,
    [from, to]: [&Profile; 2],
    setup: usize,
) -> Option<ParameterChange> {
    let (from, to) = (side(parameter, from)?, side(parameter, to)?);
    Some(ParameterChange { setup, parameter: parameter.name(), from, to })
}

fn side(parameter: &Parameter, profile: &Profile) -> Option<Side> {
    let value = parameter.get(profile.rules())?;
    let paces = parameter.name() == "pacer" && value != Value::from("every-refresh");
    let named = if paces { "pacer_rate" } else { parameter.name() };
    let setting = profile
        .setting_behind(named)
        .or_else(|| profile.control_setting(parameter.name().parse().ok()?));
    let text = match (setting, value.as_text()) {
        (Some(setting), Some(word)) if parameter.expects().is_empty() && setting.value != value => {
            format!("{word} ({} = {})", setting.name, setting.value)
        }
        (Some(setting), _) => format!("{} = {}", setting.name, setting.value),
        (None, _) if parameter.name().parse::<substep_compat::Control>().is_ok() => {
            "no such control".into()
        }
        (None, Some("infinite" | "none")) => "none".into(),
        (None, None) if parameter.expects().starts_with("a time") => format!("{value} s"),
        (None, _) => value.to_string(),
    };
    Some(Side {
        value,
        setting: setting.map(|setting| setting.name.clone()),
        setting_value: setting.map(|setting| value_json(&setting.value)),
        text,
    })
}
