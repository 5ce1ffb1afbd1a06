//! How setups behave differently, and why.

mod bodies;
mod causes;
pub(crate) mod gap;
mod report;
mod tally;
mod verdict;

pub use report::{
    BodyGap, Case, Cause, Comparison, FirstDifference, Outcome, ParameterChange, Playback, Report,
    Series, SetupSummary, Side,
};

use substep_compat::{Error, Pacer, Parameter, Profile, Section};
use substep_model::{Scene, Trace};

use crate::replay::body_note;
use crate::setup::labels;
use crate::timeline::{Timeline, refuse_unknown_settings};
use crate::{Setup, display, traces};

const MAX_SETUPS: usize = 32;

/// A comparison of setups, each against the first. See the crate's example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Diff<'a> {
    setups: &'a [Setup],
    traces: Vec<&'a Trace>,
    displays: Vec<f64>,
    scene: Option<&'a Scene>,
}

/// One setup's frames in one case.
struct Lane<'a> {
    /// The setup's index.
    index: usize,
    profile: &'a Profile,
    timeline: Timeline,
    dt: &'a [f64],
}

impl<'a> Diff<'a> {
    /// Without a trace or a display, it runs all the built-in traces.
    pub fn new(setups: &'a [Setup]) -> Self {
        Self { setups, traces: Vec::new(), displays: Vec::new(), scene: None }
    }

    /// Adds a case in which every setup gets these frames. They are never paced.
    pub fn trace(mut self, trace: &'a Trace) -> Self {
        self.traces.push(trace);
        self
    }

    /// Adds a case of ten seconds on a display, with each engine's own frame pacer.
    pub fn display(mut self, hertz: f64) -> Self {
        self.displays.push(hertz);
        self
    }

    /// Simulates `scene` in every case.
    pub fn scene(mut self, scene: &'a Scene) -> Self {
        self.scene = Some(scene);
        self
    }

    /// Replays every setup in every case.
    pub fn run(&self) -> Result<Report, Error> {
        if !(2..=MAX_SETUPS).contains(&self.setups.len()) {
            let message =
                format!("a diff takes 2 to {MAX_SETUPS} setups, found {}", self.setups.len());
            return Err(Error::new(message).with_help("name the old engine, then the new one"));
        }
        let labels = labels(&self.setups.iter().collect::<Vec<_>>());
        let profiles: Vec<&Profile> = self.setups.iter().map(|setup| &setup.profile).collect();
        let builtin = if self.traces.is_empty() && self.displays.is_empty() {
            traces::all()
        } else {
            Vec::new()
        };
        let shared: Vec<&Trace> = self.traces.iter().copied().chain(&builtin).collect();
        let total = shared.len() + self.displays.len();

        let mut cases = Vec::new();
        for trace in shared {
            refuse_unknown_settings(&profiles, trace)?;
            let each = vec![trace; profiles.len()];
            cases.push(self.case(&each, traces::occasion(trace), &labels, (cases.len(), total))?);
        }
        for hertz in &self.displays {
            let paced =
                profiles.iter().map(|profile| display::paced(&profile.rules().frame, *hertz));
            let paced: Vec<Trace> = paced.collect::<Result<_, _>>()?;
            let each: Vec<&Trace> = paced.iter().collect();
            let occasion = format!("on a {hertz} Hz display");
            cases.push(self.case(&each, occasion, &labels, (cases.len(), total))?);
        }
        let summary = |(setup, label): (&Setup, &String)| SetupSummary {
            name: setup.name.clone(),
            label: label.clone(),
            preset: setup.profile.base(),
            evidence: setup.profile.engine().evidence.into(),
        };
        Ok(Report {
            same: cases.iter().all(|case| case.same),
            verdict: verdict::lead(&cases, &labels),
            setups: self.setups.iter().zip(&labels).map(summary).collect(),
            scene: self.scene.map(|scene| scene.name.clone()),
            other_differences: self.other_differences(),
            notes: self.notes(&labels),
            cases,
        })
    }

    /// `traces` has one trace for each setup.
    fn case(
        &self,
        traces: &[&Trace],
        occasion: String,
        labels: &[String],
        (index, total): (usize, usize),
    ) -> Result<Case, Error> {
        let mut lanes = Vec::new();
        for (Setup { profile, .. }, trace) in self.setups.iter().zip(traces) {
            lanes.push(Lane {
                index: lanes.len(),
                profile,
                timeline: Timeline::new(profile, trace)?,
                dt: &trace.dt,
            });
        }
        let (runs, differences) =
            tally::run(&lanes).map_err(|error| error.in_file(&traces[0].name))?;
        let comparisons = differences.into_iter().zip(1..).map(|(first_difference, setup)| {
            let causes = match first_difference {
                Some(ref first) => causes::of_stepping(
                    [&lanes[0], &lanes[setup]],
                    [&runs[0], &runs[setup]],
                    first.frame,
                ),
                None => Vec::new(),
            };
            Comparison {
                setup,
                first_difference,
                causes,
                bodies: Vec::new(),
                body_causes: Vec::new(),
            }
        });
        let notes = lanes.iter().zip(labels).flat_map(|(lane, label)| lane.timeline.notes(label));
        let mut case = Case {
            name: traces[0].name.clone(),
            occasion,
            same: true,
            verdict: String::new(),
            comparisons: comparisons.collect(),
            notes: notes.collect(),
            runs,
            playback: None,
        };
        if let Some(scene) = self.scene {
            // Finding causes simulates the scene dozens of times, so only the first case does it.
            bodies::add(&mut case, &lanes, scene, index == 0, total)?;
        }
        case.same = case.comparisons.iter().all(Comparison::same);
        case.verdict = verdict::of_case(&case, labels);
        Ok(case)
    }

    /// What differs besides stepping.
    fn other_differences(&self) -> Vec<ParameterChange> {
        let first = &self.setups[0].profile;
        let others = self.setups.iter().enumerate().skip(1);
        let pairs = others.flat_map(|(index, setup)| {
            let known = Parameter::all().iter().filter(|parameter| {
                parameter.section() != Section::Parameters && !parameter.name().starts_with("pacer")
            });
            known.filter_map(move |parameter| {
                causes::change(parameter, [first, &setup.profile], index)
            })
        });
        pairs.filter(|change| change.from.value != change.to.value).collect()
    }

    fn notes(&self, labels: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        let pacers: Vec<_> = self.setups.iter().map(|setup| setup.profile.rules().frame).collect();
        let pace_alike = pacers.iter().all(|other| other.pacer == pacers[0].pacer);
        for ((setup, label), frame) in self.setups.iter().zip(labels).zip(pacers) {
            if frame.pacer == Pacer::Slots && self.displays.is_empty() && !pace_alike {
                notes.push(format!(
                    "{label} holds itself to {} frames a second, and a trace is not paced. To put \
                     the engines on one screen, use `--display 144`.",
                    frame.pacer_rate
                ));
            }
            match setup.profile.engine().evidence {
                substep_compat::Evidence::Documented => {
                    notes.push(format!(
                        "The stepping of {label} rests on its docs, not on a recording."
                    ));
                }
                substep_compat::Evidence::Proposed => {
                    notes.push(format!("{label} is a proposal: no released engine steps so."));
                }
                _ => {}
            }
            notes.extend(self.scene.and_then(|_| body_note(&setup.profile, label)));
        }
        if let Some(scene) = self.scene {
            notes.push(
                "Contacts are solved by rapier in every setup; the engines' own solvers differ."
                    .into(),
            );
            notes
                .extend(scene.left_out.iter().map(|what| format!("Left out of the scene: {what}")));
        }
        notes
    }
}
