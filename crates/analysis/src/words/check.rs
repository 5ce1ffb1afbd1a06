//! The sentences of a check.

use substep_compat::{Advice, Profile};

use super::{capitalized, duration, figure, list, speed};
use crate::change::Change;
use crate::check::hazard::Hazard;
use crate::check::observation::{Measure, Observation, Place};

pub(crate) fn symptom(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::WrongUnit => {
            "Bodies stand still and then leap, or the game hangs or runs far too fast."
        }
        Hazard::SlowMotion => "On a slow device, everything that physics moves is sluggish.",
        Hazard::FastForward => "Once the frame rate recovers, the world races.",
        Hazard::FrameLockedSpeed => "The game's speed follows the display's rate.",
        Hazard::Spiral => "The frame rate collapses and does not recover.",
        Hazard::BoundaryJitter => {
            "Motion stutters in spells at a good frame rate, on some launches only."
        }
        Hazard::RateBeat => "Motion judders all the time on some displays.",
        Hazard::GrowingBacklog => "Nothing more as yet, but the debt will be paid by racing later.",
        Hazard::StepBurst => "Bodies jump, and the long frame makes the next one long too.",
        Hazard::FrameRateForce => "Thrust and jumps are stronger on some devices than on others.",
        Hazard::LostInput => "A press does nothing, or acts twice.",
        Hazard::ChoppySlowMotion => "Slow motion moves in visible jerks.",
        Hazard::PauseKick => "A body shoots off when the pause ends.",
        Hazard::LostTime => "Physics ends up behind timers, music or a server.",
        Hazard::DeadSetting => "Nothing: the changed setting has no effect.",
    }
}

/// "144 Hz display", or the trace's name.
pub(crate) fn place_name(place: &Place) -> Option<String> {
    match place {
        Place::Settings => None,
        Place::Display(hertz) => Some(format!("{hertz} Hz display")),
        Place::Trace(name) => Some(name.clone()),
    }
}

fn on(place: &Place) -> String {
    let article = if matches!(place, Place::Display(_)) { "a " } else { "" };
    format!("on {article}{}", place_name(place).unwrap_or_default())
}

/// What was measured where a hazard is `worst`. Faults of the settings are `all` told.
pub(crate) fn evidence(profile: &Profile, worst: &Observation, all: &[&Observation]) -> String {
    let clause = match worst.place {
        Place::Settings => list(&all.iter().map(|one| measured(profile, one)).collect::<Vec<_>>()),
        Place::Display(_) => format!("{}, {}", on(&worst.place), measured(profile, worst)),
        Place::Trace(_) => measured(profile, worst),
    };
    capitalized(&clause) + "."
}

fn measured(profile: &Profile, observation: &Observation) -> String {
    let load = observation.load;
    let at_rate = format!("at {:.0} fps", 1.0 / load.dt);
    let percent = |share: &f64| format!("{:.0}%", share * 100.0);
    match &observation.measure {
        Measure::StepInWrongUnit { step } => {
            let name = profile.setting_behind("step").map_or("step", |setting| &setting.name);
            format!("`{name}` makes a step {} s long", figure(*step))
        }
        Measure::FramesInWrongUnit { usual } => {
            format!("the trace's usual frame is {} s long", figure(*usual))
        }
        Measure::SlowMotion { pace } => {
            // A one-second window is right to about a step, so finer figures would be noise.
            let pace = ((pace * 20.0).round() / 20.0).max(0.0);
            format!("{at_rate} physics runs at {}", speed(pace))
        }
        Measure::FastForward { pace, paid } => {
            format!("physics races at {} to pay back {}", speed(*pace), duration(*paid))
        }
        Measure::FrameLockedSpeed { pace } => {
            format!("{at_rate}, one step a frame runs physics at {}", speed(*pace))
        }
        Measure::Spiral { cost, longest_frame } => {
            let [step, cost, longest] = [load.step, *cost, *longest_frame].map(duration);
            format!("a step of {step} takes {cost}, so frames grow to {longest}")
        }
        Measure::BoundaryJitter { frames, usual, fewer, more } => format!(
            "{at_rate}, {fewer} of {frames} frames in a row ran fewer steps than the usual {usual}, \
             and {more} ran more"
        ),
        Measure::RateBeat { fewest, most } => format!(
            "{at_rate} a frame is {} steps long, so frames run {fewest} to {most} steps in an \
             uneven pattern",
            figure((load.asked() * 100.0).round() / 100.0)
        ),
        Measure::GrowingBacklog { peak, peak_frame } => {
            format!("the backlog grows to {} by frame {peak_frame}", duration(*peak))
        }
        Measure::StepBurst { steps, simulated } => {
            format!("one frame runs {steps} steps, which simulate {}", duration(*simulated))
        }
        Measure::FrameRateForce { factor, strongest, weakest } => format!(
            "a force applied in every frame is {factor:.1} times as strong {} as {}",
            on(strongest),
            on(weakest)
        ),
        Measure::LostInput { missed, repeated } => format!(
            "{} of the frames run no step and miss a press, and {} run several and repeat it",
            percent(missed),
            percent(repeated)
        ),
        Measure::ChoppySlowMotion { still } => format!(
            "at {} only {} steps run a second, and {} of the frames show no motion",
            speed(load.speed),
            figure(load.speed / load.step),
            percent(still)
        ),
        Measure::PauseKick { frames } => format!(
            "physics stands still for {frames} frames while scripts run, and every force that they \
             apply waits for the next step"
        ),
        Measure::LostTime { frames: 1, lost } => {
            format!("a frame of {} loses {}", duration(load.dt), duration(*lost))
        }
        Measure::LostTime { frames, lost } => {
            format!("{frames} frames lose {} in all", duration(*lost))
        }
        Measure::RaisedSetting { setting, effective } => {
            format!("{} is raised to {effective} by the engine", as_set(profile, setting))
        }
        Measure::IdleSetting { setting } => {
            let default = profile.setting(setting).map(|setting| setting.default.to_string());
            format!(
                "{} behaves like the default, {}, on any frames",
                as_set(profile, setting),
                default.unwrap_or_default()
            )
        }
    }
}

/// "`maxSubSteps = 2`".
fn as_set(profile: &Profile, name: &str) -> String {
    let value = profile.setting(name).map(|setting| format!(" = {}", setting.value));
    format!("`{name}{}`", value.unwrap_or_default())
}

/// The mend that turns `profile` into `mended`.
pub(crate) fn set(hazard: Hazard, profile: &Profile, mended: &Profile) -> String {
    let changes = Change::between(profile, mended);
    let changes: Vec<String> = changes.iter().map(|it| as_set(mended, &it.setting)).collect();
    let step = mended.config().step;
    let remark = if hazard == Hazard::WrongUnit {
        format!(", if steps of {} were meant", duration(step.seconds()))
    } else if hazard == Hazard::ChoppySlowMotion && step != profile.config().step {
        " while the game is slowed".into()
    } else {
        String::new()
    };
    format!("Set {}{remark}.", list(&changes))
}

/// What only the game's own code can do.
pub(crate) fn advice(profile: &Profile, observation: &Observation) -> String {
    let own = |subject, general| profile.advice(subject).unwrap_or(general);
    let text = match observation.measure {
        Measure::BoundaryJitter { .. }
        | Measure::RateBeat { .. }
        | Measure::ChoppySlowMotion { .. } => {
            own(Advice::Interpolation, "Interpolate the drawn poses")
        }
        Measure::FastForward { .. } => {
            own(Advice::Reset, "Clear the backlog after a load or a stall")
        }
        Measure::FrameRateForce { .. } => {
            own(Advice::Forces, "Apply forces once a step, not once a frame")
        }
        Measure::LostInput { .. } => {
            own(Advice::Input, "Latch the press, and let the first step consume it")
        }
        Measure::PauseKick { .. } => own(Advice::Pause, "Apply no forces during a pause"),
        Measure::LostTime { .. } => "Accept it, and drive timers from simulated time",
        Measure::Spiral { .. } => "Make a step cheaper: fewer bodies, or simpler shapes",
        Measure::SlowMotion { .. } | Measure::GrowingBacklog { .. } => {
            "Keep the frame rate up, or choose a longer step"
        }
        Measure::StepBurst { .. } => "Avoid long frames: spread loading over several",
        Measure::FrameLockedSpeed { .. } => "Hold the frame rate at the step rate",
        Measure::FramesInWrongUnit { .. } => {
            "Give the frame times in seconds, or name their unit with `--unit`"
        }
        Measure::StepInWrongUnit { .. } => {
            let unit = profile.setting_behind("step").map_or("s", |setting| &setting.unit);
            let unit = if matches!(unit, "s" | "") { "seconds" } else { unit };
            &format!("Give the step in its own unit, which is {unit}")
        }
        Measure::RaisedSetting { .. } | Measure::IdleSetting { .. } => {
            "Remove the change, or also change the setting that overrules it"
        }
    };
    format!("{text}.")
}
