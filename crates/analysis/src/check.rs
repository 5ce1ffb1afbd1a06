//! What will go wrong with a setup, and how to mend it.

mod detect;
mod hazard;
mod mend;
mod samples;
mod settings;
mod steady;
mod timing;

pub use hazard::{Hazard, Severity};

use serde::Serialize;
use substep_compat::{Error, Interpolation, Profile};
use substep_model::Trace;

use crate::timeline::{Timeline, refuse_unknown_settings};
use crate::words::list;
use crate::{Change, display, traces};

/// The displays that a check tries where it has no trace, in hertz.
const DISPLAYS: [f64; 8] = [30.0, 60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0];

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
    trace: Option<&'a Trace>,
    displays: Vec<f64>,
    game: Game,
}

/// What a trace cannot tell of the game.
#[derive(Clone, Copy, Debug, Default)]
struct Game {
    step_cost: Option<f64>,
    interpolates: bool,
    forces_per_frame: bool,
    presses_per_frame: bool,
}

/// One hazard that a setup has.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which one. Its name is stable.
    pub id: Hazard,
    /// How bad it is.
    pub severity: Severity,
    /// What the player will see.
    pub symptom: &'static str,
    /// What was measured. The wording may change.
    pub evidence: String,
    /// The first frame that shows it, on the trace or display where it is worst.
    pub frame: Option<usize>,
    /// The traces or displays that show it.
    pub seen_on: Vec<String>,
    /// What to do, the best first.
    pub mends: Vec<Mend>,
}

/// Something that removes a hazard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mend {
    /// What to do, in the engine's own words.
    pub text: String,
    /// The settings that it changes; none for a change to the game's code.
    pub settings: Vec<Change>,
    /// It was replayed, and the hazard was gone. A change to the game's code cannot be.
    pub replayed: bool,
    /// The hazards that the replay had and the setup did not.
    pub brings: Vec<Hazard>,
}

/// One hazard on one trace.
#[derive(Clone, Debug)]
struct Sighting {
    hazard: Hazard,
    frame: Option<usize>,
    /// Larger is worse.
    size: f64,
    evidence: String,
    /// The trace's name; `None` for a fault of the settings alone.
    place: Option<String>,
    /// The usual frame time and the speed at the worst spot, to work out a mend from.
    dt: f64,
    speed: f64,
}

impl<'a> Check<'a> {
    /// Without a trace or a display, it tries common displays from 30 to 240 Hz.
    pub fn new(profile: &'a Profile) -> Self {
        Self { profile, trace: None, displays: Vec::new(), game: Game::default() }
    }

    /// Checks these frames, unpaced, and no display.
    pub fn trace(self, trace: &'a Trace) -> Self {
        Self { trace: Some(trace), ..self }
    }

    /// Adds a display, which goes through the engine's pacer.
    pub fn display(mut self, hertz: f64) -> Self {
        self.displays.push(hertz);
        self
    }

    /// The real seconds that one physics step takes, so that a spiral can be predicted.
    pub fn step_cost(mut self, seconds: f64) -> Self {
        self.game.step_cost = Some(seconds);
        self
    }

    /// Says whether the game interpolates the poses that it draws.
    pub fn interpolates(mut self, yes: bool) -> Self {
        self.game.interpolates = yes;
        self
    }

    /// Says whether the game applies forces once a frame.
    pub fn forces_per_frame(mut self, yes: bool) -> Self {
        self.game.forces_per_frame = yes;
        self
    }

    /// Says whether the game's steps read presses that last for one frame.
    pub fn presses_per_frame(mut self, yes: bool) -> Self {
        self.game.presses_per_frame = yes;
        self
    }

    /// The findings, the most severe first. A healthy setup has none.
    pub fn run(&self) -> Result<Vec<Finding>, Error> {
        if let Some(cost) = self.game.step_cost.filter(|cost| !(0.0..1e3).contains(cost)) {
            return Err(Error::new(format!(
                "a step's cost must be from 0 to 1000 s, found {cost}"
            ))
            .with_help("give the real time that one physics step takes"));
        }
        if let Some(trace) = self.trace {
            refuse_unknown_settings(&[self.profile], trace)?;
        }
        let mut sightings = self.sightings(self.profile)?;
        if !sightings.iter().any(|sighting| sighting.hazard == Hazard::WrongUnit) {
            sightings.extend(settings::dead(self.profile, self.trace));
        }
        let mut hazards: Vec<Hazard> = sightings.iter().map(|sighting| sighting.hazard).collect();
        hazards.sort_by_key(|hazard| (std::cmp::Reverse(self.severity(*hazard)), *hazard));
        hazards.dedup();
        let mut mender = mend::Mender::new(self, &hazards);
        let finding = |hazard: &Hazard| {
            let all: Vec<&Sighting> =
                sightings.iter().filter(|one| one.hazard == *hazard).collect();
            let worst = all.iter().rev().max_by(|a, b| a.size.total_cmp(&b.size))?;
            let mut seen_on: Vec<String> = all.iter().filter_map(|one| one.place.clone()).collect();
            seen_on.dedup();
            Some(Finding {
                id: *hazard,
                severity: self.severity(*hazard),
                symptom: hazard.symptom(),
                evidence: match (&worst.place, self.trace) {
                    (None, _) => format!(
                        "{}.",
                        list(&all.iter().map(|one| &one.evidence).collect::<Vec<_>>())
                    ),
                    (Some(place), None) => format!("On a {place}, {}.", worst.evidence),
                    (Some(_), Some(_)) => {
                        format!("{}.", crate::words::capitalized(&worst.evidence))
                    }
                },
                frame: worst.frame,
                seen_on,
                mends: mender.mends(worst),
            })
        };
        Ok(hazards.iter().filter_map(finding).collect())
    }

    /// The events of the trace that the engine has no control for, a line each.
    pub fn notes(&self) -> Vec<String> {
        let timeline = self.trace.and_then(|trace| Timeline::new(self.profile, trace).ok());
        timeline.iter().flat_map(|timeline| timeline.notes(&self.profile.engine().name)).collect()
    }

    fn severity(&self, hazard: Hazard) -> Severity {
        match hazard {
            Hazard::PauseKick if self.game.forces_per_frame => Severity::Warning,
            _ => hazard.severity(),
        }
    }

    /// Everything but dead settings, for this check's profile or a mended one.
    fn sightings(&self, profile: &Profile) -> Result<Vec<Sighting>, Error> {
        let paced: Vec<Trace> = match self.trace {
            Some(_) => Vec::new(),
            None => {
                let displays =
                    if self.displays.is_empty() { &DISPLAYS[..] } else { &self.displays };
                displays
                    .iter()
                    .map(|hertz| noisy_display(profile, *hertz))
                    .collect::<Result<_, _>>()?
            }
        };
        let mut game = self.game;
        game.interpolates |= profile.rules().frame.interpolation != Interpolation::None;
        let mut sightings = Vec::new();
        for trace in self.trace.into_iter().chain(&paced) {
            let timeline = Timeline::new(profile, trace)?;
            // The rest would only be this one's echo.
            if let Some(wrong_unit) = settings::wrong_unit(profile, &timeline, &trace.dt) {
                return Ok(vec![wrong_unit]);
            }
            let found = detect::on_trace(profile, &timeline, &trace.dt, game)?;
            sightings.extend(
                found.into_iter().map(|one| Sighting { place: Some(trace.name.clone()), ..one }),
            );
        }
        if game.forces_per_frame {
            sightings.extend(detect::frame_rate_force(profile, self.trace)?);
        }
        Ok(sightings)
    }
}

/// It starts with an empty backlog, which is the unlucky launch: right on a step's boundary.
fn noisy_display(profile: &Profile, hertz: f64) -> Result<Trace, Error> {
    let paced = display::paced(&profile.rules().frame, hertz)?;
    Ok(Trace::new(paced.name, traces::jittered(paced.dt)))
}

impl Sighting {
    fn new(hazard: Hazard, frame: Option<usize>, size: f64, evidence: String) -> Self {
        Self { hazard, frame, size, evidence, place: None, dt: 0.0, speed: 1.0 }
    }

    fn at(self, dt: f64, speed: f64) -> Self {
        Self { dt, speed, ..self }
    }

    /// Of two sightings on one trace, keeps the first frame and the worst figures.
    fn merge(self, into: &mut Option<Self>) {
        *into = Some(match into.take() {
            Some(earlier) if earlier.size >= self.size => earlier,
            Some(earlier) => Self { frame: earlier.frame, ..self },
            None => self,
        });
    }
}
