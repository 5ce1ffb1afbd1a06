//! The second format: each setup's rules and steps, and each body's build and motion.

use serde::{Deserialize, Serialize};
use substep_compat::Error;

use super::format1::{Format1, Shape};
use super::rules::{self, Values};
use super::run::Run;
use super::scene::HeldScene;
use crate::{Case, Report};

/// The entries of a run's pattern. The digest holds the rest.
const PATTERN: usize = 16;
/// Of the default cases, those in which bodies' motion is held. The rules and the steps, which are
/// held in all, leave the others little to add.
const DEFAULT_CASES_WITH_MOTION: [&str; 2] = ["steady-60", "steady-30"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Format2 {
    format: u64,
    pub(super) default_cases: bool,
    pub(super) setup: Vec<HeldSetup>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) scene: Vec<HeldScene>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct HeldSetup {
    pub(super) name: String,
    /// The built-in preset underneath.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) preset: Option<String>,
    pub(super) runs: Vec<Run>,
    /// They only put a change of the rules into the engine's words.
    #[serde(default)]
    pub(super) settings: Values,
    #[serde(default)]
    pub(super) rules: Values,
    /// For each parameter, the settings that can change it. A file does not have this.
    #[serde(skip)]
    pub(super) affecting: Vec<(&'static str, Vec<String>)>,
}

impl Format2 {
    /// Cases and scenes are sorted, so that their order on a command line leaves the text as it is.
    pub(super) fn of(report: &Report) -> Self {
        let scenes: Vec<&[Case]> =
            report.cases.chunk_by(|a, b| a.scene_index == b.scene_index).collect();
        let cases = scenes.first().copied().unwrap_or_default();
        let mut order: Vec<usize> = (0..cases.len()).collect();
        if !report.has_default_cases {
            order.sort_by_key(|&case| (&cases[case].frames, cases[case].runs[0].detail.digest));
        }
        // Two traces in different folders may have one name.
        let named = order.iter().enumerate().map(|(place, &case)| {
            let name = &cases[case].frames;
            match order[..place].iter().filter(|&&other| cases[other].frames == *name).count() {
                0 => (case, name.clone()),
                earlier => (case, format!("{name} ({})", earlier + 1)),
            }
        });
        let mut named: Vec<(usize, String)> = named.collect();

        let setups = report.setups.iter().zip(&report.profiles).enumerate();
        let setup = setups.map(|(index, (summary, profile))| HeldSetup {
            name: summary.name.clone(),
            preset: summary.preset.map(String::from),
            runs: named
                .iter()
                .map(|(case, name)| Run::of(name, &cases[*case].runs[index], PATTERN))
                .collect(),
            settings: rules::settings(profile),
            rules: rules::in_effect(profile.rules()),
            affecting: rules::affecting(profile),
        });
        let setup = setup.collect();

        if report.has_default_cases {
            named.retain(|(_, name)| DEFAULT_CASES_WITH_MOTION.contains(&name.as_str()));
        }
        let held = |cases: &&[Case]| {
            let held: Vec<_> =
                named.iter().map(|(case, name)| (name.clone(), &cases[*case])).collect();
            HeldScene::of(&held)
        };
        let mut scene: Vec<HeldScene> = scenes.iter().filter_map(held).collect();
        scene.sort_by(|a, b| a.name.cmp(&b.name));
        Self { format: 2, default_cases: report.has_default_cases, setup, scene }
    }

    /// Refuses a file whose lists do not fit each other, as after a merge by hand.
    pub(super) fn check(&self) -> Result<(), Error> {
        let Some(first) = self.setup.first() else {
            return Err(Error::new("the snapshot has no setup"));
        };
        if let Some(other) = self.setup.iter().find(|it| it.runs.len() != first.runs.len()) {
            let cause = format!("`{}` and `{}` have other numbers of runs", first.name, other.name);
            return Err(Error::new(cause));
        }
        for scene in &self.scene {
            let is_run = |case: &&String| first.runs.iter().any(|run| run.case == **case);
            if let Some(case) = scene.cases.iter().find(|case| !is_run(case)) {
                return Err(Error::new(format!(
                    "the case `{case}` of `{}` has no runs",
                    scene.name
                )));
            }
            let wanted = self.setup.len() * scene.cases.len();
            if let Some(body) = scene.bodies.iter().find(|body| body.motion.len() != wanted) {
                let (name, found) = (&body.name, body.motion.len());
                return Err(Error::new(format!(
                    "`{name}` needs {wanted} entries in `motion`, and has {found}"
                )));
            }
        }
        Ok(())
    }

    /// Each case's runs, one for each setup.
    pub(super) fn cases(&self) -> Vec<Vec<&Run>> {
        let cases = self.setup.first().map_or(0, |setup| setup.runs.len());
        (0..cases).map(|case| self.setup.iter().map(|setup| &setup.runs[case]).collect()).collect()
    }

    pub(super) fn holds_less_than(&self, now: &Self) -> bool {
        let fixed = |file: &Self| file.scene.iter().map(|it| it.fixed_bodies.len()).sum::<usize>();
        fixed(self) < fixed(now)
            || self.setup.iter().zip(&now.setup).any(|(before, after)| {
                before.runs.len() < after.runs.len()
                    || after.rules.keys().any(|parameter| !before.rules.contains_key(parameter))
            })
    }

    /// What it has in common with format 1.
    pub(super) fn steps_alone(&self) -> Format1 {
        let mut runs = Vec::new();
        for case in self.cases() {
            for (run, setup) in case.into_iter().zip(&self.setup) {
                let mut run = run.clone();
                run.setup = Some(setup.name.clone());
                runs.push(run);
            }
        }
        let (setups, default_cases) = (self.setup.len(), self.default_cases);
        Format1::new(runs, Shape { setups, default_cases, with_bodies: false })
    }
}
