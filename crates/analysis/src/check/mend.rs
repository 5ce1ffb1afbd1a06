//! Works out settings that might remove a hazard, and offers those that a replay bears out.

use substep_compat::{Origin, Profile, Setting, SettingType, Value};

use super::finding::Mend;
use super::hazard::Hazard;
use super::observation::{Load, Measure, Observation};
use super::settings::SANE_STEPS;
use super::survey::Survey;
use crate::change::{Change, time_in_unit};
use crate::words::check as words;

/// The seconds to which a mend for bursts limits a frame.
const CALM_FRAME: f64 = 0.1;
/// A mend for a spiral makes a step this many times its cost.
const HEADROOM: f64 = 1.5;

/// Settings to change together.
type Trial = Vec<(String, Value)>;

pub(super) struct Mender<'a> {
    survey: &'a Survey<'a>,
    profile: &'a Profile,
    known: &'a [Hazard],
    /// Related hazards try the same settings, and a long capture is slow to replay.
    replays: Vec<(Trial, Option<Vec<Hazard>>)>,
}

impl<'a> Mender<'a> {
    pub(super) fn new(profile: &'a Profile, survey: &'a Survey<'a>, known: &'a [Hazard]) -> Self {
        Self { survey, profile, known, replays: Vec::new() }
    }

    pub(super) fn mends(&mut self, observed: &Observation) -> Vec<Mend> {
        let mut mends = Vec::new();
        for ladder in self.ladders(observed) {
            mends.extend(ladder.into_iter().find_map(|trial| self.tried(trial, observed)));
        }
        let judder = [Hazard::BoundaryJitter, Hazard::RateBeat, Hazard::ChoppySlowMotion];
        let is_a_setting =
            judder.contains(&observed.hazard()) && !self.toggles("interpolation").is_empty();
        let advice = (!is_a_setting).then(|| Mend {
            text: words::advice(self.profile, observed),
            settings: Vec::new(),
            replayed: false,
            brings: Vec::new(),
        });
        mends.extend(advice);
        // A mend that brings something worse comes last.
        let severity = observed.hazard().severity();
        mends.sort_by_key(|mend| mend.brings.iter().any(|other| other.severity() > severity));
        mends
    }

    /// Each inner list goes from the smallest change to the largest; the first that works is offered.
    fn ladders(&self, observed: &Observation) -> Vec<Vec<Trial>> {
        let Load { dt, speed, .. } = observed.load;
        let step = self.profile.config().step.seconds();
        let single = |change: Option<(String, Value)>| vec![change.into_iter().collect::<Trial>()];
        let toggles =
            |parameter| self.toggles(parameter).into_iter().map(|toggle| vec![vec![toggle]]);
        let smoothing = || toggles("interpolation").chain(toggles("count"));
        match observed.measure {
            Measure::SlowMotion { .. }
            | Measure::GrowingBacklog { .. }
            | Measure::FastForward { .. }
            | Measure::LostTime { .. } => {
                vec![self.room_for(dt, speed)]
            }
            Measure::StepBurst { .. } => vec![
                [
                    self.limit(CALM_FRAME / speed.max(1.0)),
                    self.set("cap", (CALM_FRAME / step).floor().max(1.0)),
                ]
                .into_iter()
                .flat_map(single)
                .collect(),
            ],
            Measure::Spiral { cost, .. } => vec![single(
                self.time("step", 1.0 / (1.0 / (cost * speed * HEADROOM)).floor().max(2.0)),
            )],
            Measure::FrameLockedSpeed { .. } => toggles("count").collect(),
            Measure::BoundaryJitter { .. } => {
                let restored = self
                    .behind("tolerance")
                    .map(|setting| (setting.name.clone(), setting.default.clone()));
                let capped = self.set("cap", (dt * speed / step).round());
                [single(restored), single(capped)].into_iter().chain(smoothing()).collect()
            }
            Measure::RateBeat { .. } => {
                let matched = self.time("step", speed / (1.0 / dt).round());
                smoothing().chain([single(matched)]).collect()
            }
            Measure::ChoppySlowMotion { .. } => {
                smoothing().chain([single(self.time("step", step * speed))]).collect()
            }
            Measure::StepInWrongUnit { .. } => {
                self.other_units().into_iter().map(|change| single(Some(change))).collect()
            }
            Measure::FramesInWrongUnit { .. }
            | Measure::FrameRateForce { .. }
            | Measure::LostInput { .. }
            | Measure::PauseKick { .. }
            | Measure::RaisedSetting { .. }
            | Measure::IdleSetting { .. } => Vec::new(),
        }
    }

    /// Ways to let physics keep up with frames of `dt`: the one setting that binds, else both.
    fn room_for(&self, dt: f64, speed: f64) -> Vec<Trial> {
        let config = self.profile.config();
        let mut ladder = vec![self.set("average_warm_up", 0.0).into_iter().collect()];
        for margin in [0.99, 1.25, 2.0, 4.0] {
            let steps = (dt * margin * speed / config.step.seconds()).ceil();
            let cap = self
                .set("cap", steps)
                .filter(|_| config.cap_steps().is_some_and(|cap| f64::from(cap) < steps));
            let seconds = (dt * margin.max(1.1) * speed.max(1.0) * 100.0).ceil() / 100.0;
            let bounds = [config.max_delta, config.max_backlog, config.average.longest];
            let binds = bounds.into_iter().flatten().any(|bound| bound.seconds() < seconds);
            let limit = self.limit(seconds).filter(|_| binds);
            let both = cap.iter().chain(&limit).cloned().collect();
            ladder.extend([cap.into_iter().collect(), limit.into_iter().collect(), both]);
        }
        ladder
    }

    /// The step's number, read as seconds, as milliseconds and as a rate.
    fn other_units(&self) -> Vec<(String, Value)> {
        let number = self.behind("step").and_then(|setting| setting.value.as_number());
        let readings = number
            .into_iter()
            .flat_map(|n| [n, Value::from(format!("{n}e-3")).as_number().unwrap_or(n), 1.0 / n]);
        readings
            .filter(|step| SANE_STEPS.contains(step))
            .filter_map(|step| self.time("step", step))
            .collect()
    }

    fn behind(&self, parameter: &str) -> Option<&'a Setting> {
        let setting = self.profile.setting_behind(parameter)?;
        matches!(setting.kind, SettingType::Number | SettingType::Integer).then_some(setting)
    }

    fn set(&self, parameter: &str, number: f64) -> Option<(String, Value)> {
        Some((self.behind(parameter)?.name.clone(), number.into()))
    }

    fn time(&self, parameter: &str, seconds: f64) -> Option<(String, Value)> {
        self.set(parameter, time_in_unit(self.behind(parameter)?, seconds))
    }

    fn limit(&self, seconds: f64) -> Option<(String, Value)> {
        ["max_delta", "max_backlog", "average_longest"]
            .into_iter()
            .find_map(|name| self.time(name, seconds))
    }

    fn toggles(&self, parameter: &str) -> Vec<(String, Value)> {
        let toggled = |setting: &Setting| {
            Some((setting.name.clone(), Value::Bool(!setting.value.as_bool()?)))
        };
        self.profile.settings_affecting(parameter).into_iter().filter_map(toggled).collect()
    }

    fn tried(&mut self, trial: Trial, observed: &Observation) -> Option<Mend> {
        let mut mended = self.profile.clone();
        let changes: Vec<_> =
            trial.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        mended.update(&changes, &Origin::Code).ok()?;
        let settings =
            Some(Change::between(self.profile, &mended)).filter(|changes| !changes.is_empty())?;
        if !self.replays.iter().any(|(known, _)| *known == trial) {
            let hazards = self.survey.observe(&mended).ok();
            self.replays.push((
                trial.clone(),
                hazards.map(|all| all.iter().map(|one| one.hazard()).collect()),
            ));
        }
        let mut brings = self.replays.iter().find(|(known, _)| *known == trial)?.1.clone()?;
        if brings.contains(&observed.hazard()) {
            return None;
        }
        // Whatever shows once the unit is right was there all along.
        brings.retain(|hazard| {
            !self.known.contains(hazard) && observed.hazard() != Hazard::WrongUnit
        });
        brings.sort();
        brings.dedup();
        let text = words::set(observed.hazard(), self.profile, &mended);
        Some(Mend { text, settings, replayed: true, brings })
    }
}
