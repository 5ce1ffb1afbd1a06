//! The settings with which another engine comes closest.

mod bodies;
mod candidates;
mod search;

use serde::{Serialize, Serializer};
use substep_compat::{Control, Error, Origin, Profile};
use substep_model::Trace;

use crate::diff::gap::{Gap, beats};
use crate::setup::labels;
use crate::timeline::Timeline;
use crate::words::{duration, list};
use crate::{Change, Setup, builtin_trace, traces, value_json};

/// Besides the built-in traces, a port is judged at these rates, where limits and caps bite.
const OTHER_RATES: [&str; 4] = ["jitter-10", "jitter-20", "jitter-50", "jitter-120"];

/// What to set in the target engine, and what still differs then.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Port {
    /// What sentences call the source.
    pub from: String,
    /// What they call the target.
    pub to: String,
    /// The settings to change. In JSON, an object from each name to its value.
    #[serde(serialize_with = "as_object")]
    pub settings: Vec<Change>,
    /// Every frame runs the same number of steps, on all the built-in traces and at four more rates.
    pub exact: bool,
    /// The traces on which that is not so.
    pub remaining: Vec<Remainder>,
    /// The numbers that make bodies move alike.
    pub conversions: Vec<Conversion>,
    /// Side effects, and differences that no setting mends.
    pub notes: Vec<String>,
    /// The target with the settings applied.
    #[serde(skip)]
    pub profile: Profile,
}

/// What still differs on one trace.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remainder {
    /// The built-in trace.
    pub trace: String,
    /// Its frames.
    pub frames: usize,
    /// Those that run another number of steps.
    pub differing_frames: usize,
    /// The target's simulated seconds less the source's, at the end.
    pub end_gap: f64,
    /// The largest such gap, without its sign.
    pub max_gap: f64,
    /// The same largest gap under the target's unchanged settings.
    pub max_gap_by_default: f64,
}

/// One property of bodies, in both engines' terms.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// The parameter's name in preset files.
    pub property: &'static str,
    /// The source's default.
    pub from: serde_json::Value,
    /// What to set in the target for the same effect.
    pub to: serde_json::Value,
    /// How to convert any other value.
    pub rule: String,
}

fn as_object<S: Serializer>(changes: &[Change], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(changes.iter().map(|change| (&change.setting, value_json(&change.value))))
}

/// Searches `target`'s settings for those under which it steps most like `source`, judged by
/// replaying both. The result is never further from `source` than `target` is as it stands.
///
/// ```
/// use substep_compat::{Profile, Value};
///
/// let (cocos, rfc) = (Profile::builtin("cocos")?, Profile::builtin("galacean-rfc")?);
/// let port = substep_analysis::port(&cocos.into(), &rfc.into())?;
/// assert_eq!(port.profile.setting("maxSubSteps").unwrap().value, Value::Number(1.0));
/// # Ok::<(), substep_compat::Error>(())
/// ```
pub fn port(source: &Setup, target: &Setup) -> Result<Port, Error> {
    let names = labels(&[source, target]);
    let (source, target) = (&source.profile, &target.profile);
    let mut traces = traces::all();
    traces.extend(OTHER_RATES.into_iter().filter_map(builtin_trace));
    let judge = Judge::new(source, &traces)?;
    let by_default = judge.gaps(target)?;

    let mut profile = search::closest(source, target, &judge, &by_default);
    bodies::carry_settings(source, &mut profile);
    let gaps = judge.gaps(&profile)?;
    let remaining: Vec<Remainder> = traces
        .iter()
        .zip(gaps.iter().zip(&by_default))
        .filter(|(_, (gap, _))| gap.frames_with_other_steps > 0 || gap.max_time > search::SAME_TIME)
        .map(|(trace, (gap, by_default))| Remainder {
            trace: trace.name.clone(),
            frames: trace.dt.len(),
            differing_frames: gap.frames_with_other_steps,
            end_gap: gap.end_time,
            max_gap: gap.max_time,
            max_gap_by_default: by_default.max_time,
        })
        .collect();
    let settings = Change::between(target, &profile);
    let mut notes = notes(source, &profile, &settings, &names);
    notes.extend(bodies::notes(source, &profile, &names));
    Ok(Port {
        exact: remaining.is_empty(),
        conversions: bodies::conversions(source, &profile),
        from: names[0].clone(),
        to: names[1].clone(),
        settings,
        remaining,
        notes,
        profile,
    })
}

/// The source's runs, to hold candidates against.
struct Judge<'a> {
    traces: &'a [Trace],
    goals: Vec<Vec<crate::diff::gap::Beat>>,
    /// Whether the source can do what each trace asks. No game relies on a control that it lacks.
    relevant: Vec<bool>,
}

impl<'a> Judge<'a> {
    fn new(source: &Profile, traces: &'a [Trace]) -> Result<Self, Error> {
        let mut judge = Self { traces, goals: Vec::new(), relevant: Vec::new() };
        for trace in traces {
            let timeline = Timeline::new(source, trace)?;
            judge.goals.push(beats(&timeline, &trace.dt)?);
            judge.relevant.push(timeline.lacking.is_empty());
        }
        Ok(judge)
    }

    fn gaps(&self, profile: &Profile) -> Result<Vec<Gap>, Error> {
        let gap = |(trace, goal): (&Trace, &Vec<_>)| {
            Ok(Gap::between(goal, &beats(&Timeline::new(profile, trace)?, &trace.dt)?))
        };
        self.traces.iter().zip(&self.goals).map(gap).collect()
    }
}

/// `profile` with one setting changed, where it takes that value.
fn with(profile: &Profile, name: &str, value: &substep_compat::Value) -> Option<Profile> {
    let mut changed = profile.clone();
    changed.update(&[(name, value.clone())], &Origin::Code).ok()?;
    Some(changed)
}

fn notes(source: &Profile, ported: &Profile, settings: &[Change], names: &[String]) -> Vec<String> {
    let (from, to) = (&names[0], &names[1]);
    let (old, new) = (source.config(), ported.config());
    let mut notes = Vec::new();
    let limit = ported.setting_behind("max_delta");
    let changed = limit.filter(|limit| settings.iter().any(|change| change.setting == limit.name));
    if let (Some(setting), Some(longest)) = (changed, new.max_delta)
        && old.max_delta.is_none_or(|before| longest.seconds() < before.seconds() * 0.99)
        && old.cap_steps().is_some()
    {
        let mut costs = Vec::new();
        if old.overflow == substep_core::Overflow::Keep {
            costs.push(format!("it drops the backlog that {from} keeps"));
        }
        if new.script_delta == substep_core::ScriptDelta::Adjusted {
            costs.push(format!(
                "it slows the scripts too, on any frame over {}",
                duration(longest.seconds())
            ));
        }
        if !costs.is_empty() {
            notes.push(format!(
                "`{}` stands in for the cap on steps, but {}.",
                setting.name,
                list(&costs)
            ));
        }
    }
    let step = ported.setting_behind("step");
    let lengths = [old, new].map(|config| config.step.seconds());
    if let Some(setting) = step.filter(|_| old.count.has_backlog() && new.count.has_backlog())
        && (lengths[1] / lengths[0] - 1.0).abs() > 0.01
    {
        notes.push(format!(
            "A step stays {} long, not {}: under the other limits of {to}, a matching `{}` came no closer.",
            duration(lengths[1]),
            duration(lengths[0]),
            setting.name
        ));
    }
    for control in [Control::Paused, Control::TimeScale, Control::PhysicsScale] {
        match (source.control_setting(control), ported.control_setting(control)) {
            (Some(setting), None) => notes.push(format!("{to} has nothing like `{}`.", setting.name)),
            (None, Some(_)) if control == Control::TimeScale => notes.push(format!(
                "{from} has no time scale, so the slow-motion trace must differ. It did not count in the search."
            )),
            _ => {}
        }
    }
    notes.dedup();
    let (old, new) = (source.rules().frame, ported.rules().frame);
    if old.pacer == substep_compat::Pacer::Slots && new.pacer != old.pacer {
        notes.push(format!(
            "{from} holds itself to {} frames a second and {to} does not. Limit the frame rate, or \
             whatever scripts do once a frame happens more often on a fast display.",
            old.pacer_rate
        ));
    }
    notes
}
