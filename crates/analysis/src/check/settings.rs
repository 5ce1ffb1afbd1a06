//! The hazards that lie in the settings themselves.

use substep_compat::{Origin, Parameter, Profile, Rules, Setting};
use substep_core::{Count, is_frame_time};
use substep_model::{Action, Event, Trace};

use super::median::Median;
use super::observation::{Measure, Observation};
use crate::player::Player;
use crate::timeline::Timeline;
use crate::traces::{Noise, jittered, steady};

/// A step outside this range, in seconds, was meant in another unit. Unity's editor takes none
/// shorter, and a whole number is a count of milliseconds or a rate.
pub(super) const SANE_STEPS: std::ops::Range<f64> = 1e-4..1.0;
/// So was a usual frame of this many seconds: it is the milliseconds of a frame at up to 500 fps.
const ABSURD_FRAME: f64 = 2.0;
/// The probe tries the settings after this many of a trace's events at most, to stay quick.
const PROBED_EVENTS: usize = 32;

pub(super) fn wrong_unit(timeline: &Timeline, dt: &[f64]) -> Option<Observation> {
    let fixed = |rules: &&Rules| {
        rules.config.count.has_backlog()
            || matches!(rules.config.count, Count::Once | Count::Slices)
    };
    let mut steps = timeline.rules().filter(fixed).map(|rules| rules.config.step.seconds());
    if let Some(step) = steps.find(|step| !SANE_STEPS.contains(step)) {
        return Some(Observation::in_settings(Measure::StepInWrongUnit { step }));
    }
    let long = dt.iter().filter(|dt| **dt >= ABSURD_FRAME).count();
    (long * 2 > dt.len()).then(|| {
        let mut usual = Median::default();
        dt.iter().filter(|dt| is_frame_time(**dt)).for_each(|dt| usual.add(*dt));
        Observation::in_settings(Measure::FramesInWrongUnit { usual: usual.get() })
    })
}

/// The changed settings that could as well be at their default, or that the engine overrules.
pub(super) fn dead(profile: &Profile, trace: Option<&Trace>) -> Vec<Observation> {
    let probe = probe(trace);
    let reason = |setting: &Setting| {
        let Setting { name, value, default, .. } = setting;
        let effective = profile.effective(setting);
        if effective != *value {
            return Some(Measure::RaisedSetting { setting: name.clone(), effective });
        }
        let reverted = profile.clone().set(name, default.clone()).ok()?;
        let (ours, theirs) = (profile.rules(), reverted.rules());
        let idle = (ours.frame, ours.bodies) == (theirs.frame, theirs.bodies)
            && !cap_can_bind([profile, &reverted], &probe)
            && [&probe]
                .into_iter()
                .chain(trace)
                .all(|trace| run_alike([profile, &reverted], trace) == Some(true));
        idle.then(|| Measure::IdleSetting { setting: name.clone() })
    };
    let steers_stepping = |setting: &Setting| {
        let mut stepping =
            Parameter::all().iter().filter(|p| p.section() == substep_compat::Section::Parameters);
        stepping.any(|parameter| profile.settings_affecting(parameter.name()).contains(&setting))
    };
    let changed = profile.settings().iter().filter(|setting| {
        setting.value != setting.default
            && setting.origin != Origin::ProjectDefault
            && steers_stepping(setting)
    });
    changed.filter_map(reason).map(Observation::in_settings).collect()
}

/// Frames of every length from 0.1 ms to 30 s, before and after each of the trace's changes.
fn probe(trace: Option<&Trace>) -> Trace {
    let mut noise = Noise::default();
    let ragged = (0..200).map(|_| 1e-4 * 3e5_f64.powf(noise.uniform()));
    let block: Vec<f64> =
        jittered(steady(60.0, 5.0)).into_iter().chain(ragged).chain([0.0]).collect();
    let mut probe = Trace::new("probe", block.clone());
    let events = trace.iter().flat_map(|trace| &trace.events);
    for event in events.filter(|event| matches!(event.action, Action::Set(_))).take(PROBED_EVENTS) {
        probe.events.push(Event::new(probe.dt.len(), event.action.clone()));
        probe.dt.extend(&block);
    }
    probe
}

/// A clamped frame asks for its last step so rarely that no probe can be trusted to see it.
fn cap_can_bind(profiles: [&Profile; 2], probe: &Trace) -> bool {
    let [Ok(ours), Ok(theirs)] = profiles.map(|profile| Timeline::new(profile, probe)) else {
        return true;
    };
    ours.rules().zip(theirs.rules()).any(|(ours, theirs)| {
        let config = &ours.config;
        let caps = [config.cap_steps(), theirs.config.cap_steps()]
            .map(|cap| cap.map_or(f64::INFINITY, f64::from));
        let longest = config.max_delta.map_or(f64::INFINITY, |limit| limit.seconds());
        let asked = (longest * config.speed() / config.step.seconds()).floor() + 1.0;
        caps[0] != caps[1]
            && config.count.has_backlog()
            && config.speed() > 0.0
            && caps[0].min(caps[1]) < asked
    })
}

fn run_alike(profiles: [&Profile; 2], trace: &Trace) -> Option<bool> {
    let [ours, theirs] = profiles.map(|profile| Timeline::new(profile, trace).ok());
    let (ours, theirs) = (ours?, theirs?);
    let mut players =
        [Player::new(&ours, trace.dt.len()).ok()?, Player::new(&theirs, trace.dt.len()).ok()?];
    for dt in &trace.dt {
        let [a, b] = players.each_mut().map(|player| {
            let frame = player.advance(*dt).ok()?;
            Some((
                frame.steps,
                crate::player::step_dt(&frame),
                frame.script_delta,
                player.manual_time,
            ))
        });
        if a? != b? {
            return Some(false);
        }
    }
    Some(true)
}
