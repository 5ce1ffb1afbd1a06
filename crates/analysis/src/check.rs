//! What will go wrong with a setup, and how to mend it.

mod detect;
mod finding;
mod habits;
pub(crate) mod hazard;
mod median;
mod mend;
pub(crate) mod observation;
mod samples;
mod settings;
mod slow;
mod steady;
mod survey;
mod timing;

pub use finding::{Finding, Mend};
pub use hazard::{Hazard, Severity};

use std::cmp::Reverse;

use substep_compat::{Error, Profile};
use substep_model::Trace;

use crate::timeline::{Timeline, refuse_unknown_settings};
use crate::words::check as words;
use mend::Mender;
use observation::Observation;
use survey::Survey;

/// A search for stepping hazards.
///
/// ```
/// use substep_analysis::{Check, Hazard};
/// use substep_compat::Profile;
///
/// let findings = Check::new(&Profile::builtin("cocos")?).display(30.0).run()?;
/// assert_eq!(findings[0].id, Hazard::SlowMotion);
/// assert_eq!(findings[0].mends[0].settings[0].setting, "maxSubSteps");
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check<'a> {
    profile: &'a Profile,
    survey: Survey<'a>,
}

impl<'a> Check<'a> {
    /// Without a trace or a display, it tries common displays from 30 to 240 Hz.
    pub fn new(profile: &'a Profile) -> Self {
        Self { profile, survey: Survey::default() }
    }

    /// Checks these frames, unpaced, and no display.
    pub fn trace(mut self, trace: &'a Trace) -> Self {
        self.survey.trace = Some(trace);
        self
    }

    /// Adds a display, which goes through the engine's pacer.
    pub fn display(mut self, hertz: f64) -> Self {
        self.survey.displays.push(hertz);
        self
    }

    /// The real seconds that one physics step takes, so that a spiral can be predicted.
    pub fn step_cost(mut self, seconds: f64) -> Self {
        self.survey.game.step_cost = Some(seconds);
        self
    }

    /// Says whether the game interpolates the poses that it draws.
    pub fn interpolates(mut self, yes: bool) -> Self {
        self.survey.game.interpolates = yes;
        self
    }

    /// Says whether the game applies forces once a frame.
    pub fn forces_per_frame(mut self, yes: bool) -> Self {
        self.survey.game.forces_per_frame = yes;
        self
    }

    /// Says whether the game's steps read presses that last for one frame.
    pub fn presses_per_frame(mut self, yes: bool) -> Self {
        self.survey.game.presses_per_frame = yes;
        self
    }

    /// The findings, the most severe first. A healthy setup has none.
    pub fn run(&self) -> Result<Vec<Finding>, Error> {
        if let Some(cost) = self.survey.game.step_cost.filter(|cost| !(0.0..1e3).contains(cost)) {
            return Err(Error::new(format!(
                "a step's cost must be from 0 to 1000 s, found {cost}"
            ))
            .with_help("give the real time that one physics step takes"));
        }
        if let Some(trace) = self.survey.trace {
            refuse_unknown_settings(&[self.profile], trace)?;
        }
        let mut observed = self.survey.observe(self.profile)?;
        if !observed.iter().any(|one| one.hazard() == Hazard::WrongUnit) {
            observed.extend(settings::dead(self.profile, self.survey.trace));
        }
        let mut hazards: Vec<Hazard> = observed.iter().map(Observation::hazard).collect();
        hazards.sort_by_key(|hazard| (Reverse(self.severity(*hazard)), *hazard));
        hazards.dedup();
        let mut mender = Mender::new(self.profile, &self.survey, &hazards);
        let finding = |hazard: &Hazard| {
            let all: Vec<&Observation> =
                observed.iter().filter(|one| one.hazard() == *hazard).collect();
            let worst = all.iter().rev().max_by(|a, b| a.size.total_cmp(&b.size))?;
            let mut seen_on: Vec<String> =
                all.iter().filter_map(|one| words::place_name(&one.place)).collect();
            seen_on.dedup();
            Some(Finding {
                id: *hazard,
                severity: self.severity(*hazard),
                symptom: words::symptom(*hazard),
                evidence: words::evidence(self.profile, worst, &all),
                frame: worst.frame,
                seen_on,
                mends: mender.mends(worst),
            })
        };
        Ok(hazards.iter().filter_map(finding).collect())
    }

    /// The events of the trace that the engine has no control for, a line each.
    pub fn notes(&self) -> Vec<String> {
        let timeline = self.survey.trace.and_then(|trace| Timeline::new(self.profile, trace).ok());
        timeline.iter().flat_map(|timeline| timeline.notes(&self.profile.engine().name)).collect()
    }

    fn severity(&self, hazard: Hazard) -> Severity {
        if hazard == Hazard::PauseKick && self.survey.game.forces_per_frame {
            return Severity::Warning;
        }
        hazard.severity()
    }
}
