//! Looks for hazards on a check's trace or displays, under its own profile or a mended one.

use substep_compat::{Error, Profile};
use substep_model::Trace;

use super::detect::{self, Game};
use super::observation::{Observation, Place};
use super::{habits, settings};
use crate::timeline::Timeline;
use crate::{display, traces};

/// The rates at which displays are sold, and 30 Hz for a weak device or one that saves power.
const COMMON_DISPLAYS: [f64; 8] = [30.0, 60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0];

/// All that a check is given, but the profile.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey<'a> {
    pub(super) trace: Option<&'a Trace>,
    pub(super) displays: Vec<f64>,
    pub(super) game: Game,
}

impl Survey<'_> {
    /// Everything but dead settings.
    pub(super) fn observe(&self, profile: &Profile) -> Result<Vec<Observation>, Error> {
        let noisy_displays = self.noisy_displays(profile)?;
        let trace = self.trace.map(|trace| (Place::Trace(trace.name.clone()), trace));
        let displays = noisy_displays.iter().map(|(hertz, trace)| (Place::Display(*hertz), trace));
        let mut all = Vec::new();
        for (place, trace) in trace.into_iter().chain(displays) {
            let timeline = Timeline::new(profile, trace)?;
            // The rest would only be this one's echo.
            if let Some(wrong_unit) = settings::wrong_unit(&timeline, &trace.dt) {
                return Ok(vec![wrong_unit]);
            }
            let found = detect::on_frames(profile, &timeline, &trace.dt, self.game)?;
            all.extend(found.into_iter().map(|one| Observation { place: place.clone(), ..one }));
        }
        if self.game.forces_per_frame {
            all.extend(habits::frame_rate_force(profile, self.trace)?);
        }
        Ok(all)
    }

    /// Each starts with an empty backlog, which is the unlucky launch: right on a step's boundary.
    fn noisy_displays(&self, profile: &Profile) -> Result<Vec<(f64, Trace)>, Error> {
        let noisy = |hertz: &f64| {
            let paced = display::paced(&profile.rules().frame, *hertz)?;
            Ok((*hertz, Trace::new(paced.name, traces::jittered(paced.dt))))
        };
        self.displays().iter().map(noisy).collect()
    }

    fn displays(&self) -> &[f64] {
        if self.trace.is_some() {
            &[]
        } else if self.displays.is_empty() {
            &COMMON_DISPLAYS
        } else {
            &self.displays
        }
    }
}
