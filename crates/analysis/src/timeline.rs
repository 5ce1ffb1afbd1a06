//! A trace's events, translated for one profile.

use substep_compat::{Control, Error, Origin, Profile, Rules, Value};
use substep_core::ManualStep;
use substep_model::{Action, Trace};

/// The rules at the start of a run, and what changes before which frame.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub(crate) start: Rules,
    /// In the order of their frames.
    pub(crate) cues: Vec<(usize, Cue)>,
    /// The settings, controls and calls of the trace that this engine lacks.
    pub(crate) lacking: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Cue {
    /// Always valid.
    Rules(Box<Rules>),
    Step(f64),
    Reset,
}

impl Timeline {
    /// There is one cue for each event, whatever the profile, so two timelines of a trace pair up.
    pub(crate) fn new(profile: &Profile, trace: &Trace) -> Result<Self, Error> {
        let mut timeline = Self { start: *profile.rules(), cues: Vec::new(), lacking: Vec::new() };
        let mut profile = profile.clone();
        for event in &trace.events {
            let cue = match &event.action {
                Action::Set(changes) => {
                    timeline.set(&mut profile, changes).map_err(|error| {
                        error
                            .prefixed(&format!("the event at frame {}", event.frame))
                            .in_file(&trace.name)
                    })?;
                    Cue::Rules(Box::new(*profile.rules()))
                }
                Action::Step { delta, .. } => {
                    if profile.config().manual_step == ManualStep::None {
                        timeline.lacks("manual step");
                    }
                    Cue::Step(*delta)
                }
                _ => Cue::Reset,
            };
            timeline.cues.push((event.frame, cue));
        }
        timeline.cues.sort_by_key(|(frame, _)| *frame);
        Ok(timeline)
    }

    /// An engine's own setting wins over a control of the same name.
    fn set(&mut self, profile: &mut Profile, changes: &[(String, Value)]) -> Result<(), Error> {
        let (own, other): (Vec<_>, Vec<_>) = changes
            .iter()
            .map(|(name, value)| (name.as_str(), value.clone()))
            .partition(|(name, _)| profile.setting(name).is_some());
        profile.update(&own, &Origin::Code)?;
        for (name, value) in other {
            let routed = match name.parse::<Control>() {
                Ok(control) => profile.control(control, &value)?,
                Err(_) => false,
            };
            if !routed {
                self.lacks(name);
            }
        }
        Ok(())
    }

    fn lacks(&mut self, name: &str) {
        if !self.lacking.iter().any(|known| known == name) {
            self.lacking.push(name.to_owned());
        }
    }
}
