//! Runs every detector on a replay, and holds those that depend on what the game's scripts do.

use substep_compat::{Advice, Error, Profile};
use substep_model::Trace;

use super::samples::{self, Sample, stretches};
use super::{Game, Hazard, Sighting, steady, timing};
use crate::display;
use crate::player::{ForceGain, Player};
use crate::timeline::Timeline;
use crate::words::{figure, speed};

const CHOPPY_SECONDS: f32 = 0.5;
const CHOPPY_STEPS_A_SECOND: f32 = 30.5;
const CHOPPY_IDLE_SHARE: f64 = 0.4;
const PAUSE_FRAMES: usize = 10;
const LOST_INPUT_SHARE: f64 = 0.01;
const FORCE_FACTOR: f64 = 1.1;
const FORCE_DISPLAYS: [f64; 3] = [30.0, 60.0, 144.0];

pub(super) fn on_trace(
    profile: &Profile,
    timeline: &Timeline,
    dt: &[f64],
    game: Game,
) -> Result<Vec<Sighting>, Error> {
    let samples = samples::replay(timeline, dt, 0.0)?;
    let (mut slow, mut choppy, mut steady) = (None, None, [None, None, None]);
    for stretch in stretches(&samples) {
        timing::slow_motion(&stretch, &mut slow);
        let here = choppy_slow_motion(&stretch).filter(|_| !game.interpolates);
        steady::scan(&stretch, !game.interpolates, here.is_some(), &mut steady);
        if let Some(here) = here {
            here.merge(&mut choppy);
        }
    }
    // A preset that knows neither its bodies nor a mend gives no ground to think that forces pile up.
    let has_forces = profile.rules().bodies.is_some() || profile.advice(Advice::Pause).is_some();
    let mut found = vec![
        slow,
        choppy,
        timing::growing_backlog(&samples),
        timing::fast_forward(&samples),
        timing::lost_time(&samples),
        timing::step_burst(&samples),
        pause_kick(&samples).filter(|_| has_forces),
        game.presses_per_frame.then(|| lost_input(&samples)).flatten(),
    ];
    if let Some(cost) = game.step_cost {
        found.push(timing::spiral(&samples, &samples::replay(timeline, dt, cost)?, cost));
    }
    Ok(found.into_iter().chain(steady).flatten().collect())
}

fn choppy_slow_motion(stretch: &[&Sample]) -> Option<Sighting> {
    let first = stretch[0];
    let rate = first.speed / first.step;
    let idle =
        stretch.iter().filter(|sample| sample.steps == 0).count() as f64 / stretch.len() as f64;
    let lasts = stretch.iter().map(|sample| sample.dt).sum::<f32>() >= CHOPPY_SECONDS;
    (lasts && first.speed < 1.0 && rate <= CHOPPY_STEPS_A_SECOND && idle >= CHOPPY_IDLE_SHARE).then(
        || {
            let evidence = format!(
                "at {} only {} steps run a second, and {:.0}% of the frames show no motion",
                speed(first.speed.into()),
                figure(rate.into()),
                idle * 100.0
            );
            Sighting::new(Hazard::ChoppySlowMotion, first.index(), idle, evidence)
                .at(first.dt.into(), first.speed.into())
        },
    )
}

fn pause_kick(samples: &[Sample]) -> Option<Sighting> {
    let last_step = samples.iter().rposition(|sample| sample.steps > 0)?;
    let mut found = None;
    for pause in samples[..last_step].split(|sample| !sample.forces_pile_up) {
        if pause.len() >= PAUSE_FRAMES {
            let evidence = format!(
                "physics stands still for {} frames while scripts run, and every force that they apply waits for the next step",
                pause.len()
            );
            Sighting::new(Hazard::PauseKick, pause[0].index(), pause.len() as f64, evidence)
                .merge(&mut found);
        }
    }
    found
}

fn lost_input(samples: &[Sample]) -> Option<Sighting> {
    let running = || samples.iter().filter(|sample| sample.speed > 0.0);
    let share =
        |of: fn(&&Sample) -> bool| running().filter(of).count() as f64 / running().count() as f64;
    let (missed, doubled) = (share(|sample| sample.steps == 0), share(|sample| sample.steps > 1));
    let first = running()
        .find(|sample| sample.steps != 1)
        .filter(|_| missed + doubled > LOST_INPUT_SHARE)?;
    let evidence = format!(
        "{:.0}% of the frames run no step and miss a press, and {:.0}% run several and repeat it",
        missed * 100.0,
        doubled * 100.0
    );
    Some(Sighting::new(Hazard::LostInput, first.index(), missed + doubled, evidence))
}

/// The displays are paced: an engine that never runs 144 frames a second is not judged on them.
pub(super) fn frame_rate_force(
    profile: &Profile,
    trace: Option<&Trace>,
) -> Result<Option<Sighting>, Error> {
    let paced = FORCE_DISPLAYS.iter().map(|hertz| display::paced(&profile.rules().frame, *hertz));
    let paced: Vec<Trace> = paced.collect::<Result<_, _>>()?;
    let mut gains = Vec::new();
    for (index, trace) in paced.iter().chain(trace).enumerate() {
        let timeline = Timeline::new(profile, trace)?;
        let (mut player, mut force) =
            (Player::new(&timeline, trace.dt.len())?, ForceGain::default());
        for dt in &trace.dt {
            let frame = player.advance(*dt)?;
            force.add(&player, &frame);
        }
        let place =
            if index < paced.len() { format!("a {}", trace.name) } else { trace.name.clone() };
        gains.extend(force.gain().map(|gain| (gain, place)));
    }
    gains.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (Some(weakest), Some(strongest)) = (gains.first(), gains.last()) else { return Ok(None) };
    let factor = strongest.0 / weakest.0;
    Ok((factor > FORCE_FACTOR).then(|| {
        let evidence = format!(
            "A force applied in every frame is {factor:.1} times as strong on {} as on {}",
            strongest.1, weakest.1
        );
        Sighting::new(Hazard::FrameRateForce, None, factor, evidence)
    }))
}
