//! How one run's steps keep up with real time, and how much two runs differ in that.

use super::report::{Outcome, Series};

/// A frame with this many more steps than usual is a burst.
const BURST: f64 = 4.0;
/// Frame rates that differ by more than this factor are told apart.
const OTHER_FRAME_RATE: f64 = 1.1;
/// A game that is this much too fast or too slow is said to be so.
const OTHER_SPEED: f64 = 0.02;
/// A game stutters where more than this share of its frames do not run their one step.
const STUTTER: f64 = 0.02;
/// Steps whose lengths differ by more than this share are of another rate.
const OTHER_STEP: f64 = 0.01;

/// What a player sees of one run. Every figure is one of the [`Outcome`]'s, or a ratio of two.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pace {
    pub(crate) speed: Speed,
    /// The backlog at the end, where it is long enough to notice.
    pub(crate) backlog: Option<f64>,
    /// The time lost, likewise.
    pub(crate) lost: Option<f64>,
    pub(crate) evenness: Evenness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Speed {
    NoStep,
    RealTime,
    /// It keeps real time but for its backlog and what it has lost.
    Interrupted,
    /// Simulated seconds per real second, throughout.
    Steady(f64),
    /// It falls this many seconds behind, and then runs at this speed.
    CatchesUp {
        behind: f64,
        speed: f64,
    },
    /// No one speed describes it, so its simulated time must.
    Uneven,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evenness {
    Even,
    /// One frame runs far more steps than the others.
    Burst,
    /// It runs a step a frame on average, but not in this many of its frames.
    Stutter(usize),
}

impl Pace {
    pub(crate) fn of(run: &Outcome) -> Self {
        let noticed = |seconds: f64| (seconds > least_noticed(run)).then_some(seconds);
        let (backlog, lost) = (noticed(run.backlog), noticed(run.dropped));
        let speed = speed(run, backlog.is_some(), lost.is_some());
        Self { speed, backlog, lost, evenness: evenness(run) }
    }
}

/// Less simulated time than this goes unnoticed: any rule may be a step behind or ahead.
fn least_noticed(run: &Outcome) -> f64 {
    (2.0 * run.detail.step).min(run.real_time / 4.0).max(0.05)
}

fn speed(run: &Outcome, has_backlog: bool, has_lost: bool) -> Speed {
    let noticed = least_noticed(run);
    let catching_up = run.detail.catching_up;
    if run.steps == 0 {
        return Speed::NoStep;
    }
    if catching_up.simulated - catching_up.wanted > 2.0 * noticed
        && run.backlog < run.peak_backlog / 2.0
    {
        let speed = catching_up.simulated / catching_up.real;
        return Speed::CatchesUp { behind: run.peak_backlog, speed };
    }
    // What happens through much of a run is its speed; what happens in less is an incident.
    let backlog_grows =
        |part: Part| part.backlog > (OTHER_SPEED * part.real).max(0.999 * run.detail.step);
    let drifts = |part: Part| (part.simulated - part.real).abs() > OTHER_SPEED * part.real / 2.0;
    let lasting = (has_backlog && lasts(&run.series, backlog_grows))
        || (has_lost && run.detail.frames_that_lose * 10 > run.frames);
    let incidents = if lasting { 0.0 } else { run.backlog + run.dropped };
    let steady = run.simulated_time + incidents;
    let off = (steady - run.real_time).abs();
    // A sentence has only the backlog and the loss that are noticed, so the rest must be small.
    let told = f64::from(has_backlog) * run.backlog + f64::from(has_lost) * run.dropped;
    let untold = (run.simulated_time + told - run.real_time).abs();
    let is_off = off > noticed && off > OTHER_SPEED * run.real_time;
    if is_off && lasts(&run.series, drifts) && !run.detail.has_events {
        Speed::Steady(steady / run.real_time)
    } else if untold > noticed.min(run.real_time / 10.0) {
        Speed::Uneven
    } else if has_backlog || has_lost {
        Speed::Interrupted
    } else {
        Speed::RealTime
    }
}

/// The seconds by which each clock and the backlog grow in a part of a run.
struct Part {
    real: f64,
    simulated: f64,
    backlog: f64,
}

/// Whether `holds` for over a quarter of a run's tenths.
fn lasts(series: &Series, holds: impl Fn(Part) -> bool) -> bool {
    let buckets = series.real_time.len();
    let stride = buckets.div_ceil(10).max(1);
    let part = |start: usize| {
        let growth =
            |of: &[f64]| of[buckets.min(start + stride) - 1] - of[..start].last().unwrap_or(&0.0);
        Part {
            real: growth(&series.real_time),
            simulated: growth(&series.simulated_time),
            backlog: growth(&series.backlog),
        }
    };
    let starts = (0..buckets).step_by(stride);
    starts.clone().filter(|start| holds(part(*start))).count() * 4 > starts.len()
}

fn evenness(run: &Outcome) -> Evenness {
    let usual = run.steps as f64 / run.frames as f64;
    if f64::from(run.most_steps) >= usual + BURST {
        Evenness::Burst
    } else if (usual - 1.0).abs() < 0.05 && uneven_share(run) > STUTTER && !run.detail.interpolates
    {
        Evenness::Stutter(run.frames_without_step + run.frames_with_several_steps)
    } else {
        Evenness::Even
    }
}

fn uneven_share(run: &Outcome) -> f64 {
    (run.frames_without_step + run.frames_with_several_steps) as f64 / run.frames.max(1) as f64
}

pub(crate) fn frame_rates_differ(a: &Outcome, b: &Outcome) -> bool {
    log_ratio(a.frames as f64, b.frames as f64) > OTHER_FRAME_RATE.ln()
}

/// Steps per simulated second.
pub(crate) fn step_rate(run: &Outcome) -> f64 {
    run.steps as f64 / run.simulated_time
}

/// How far apart two amounts are as a ratio: 0.69 for a half or a double, and at most 2.
pub(super) fn log_ratio(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { (a / b).ln().abs().min(2.0) }
}

pub(crate) fn only_the_first_lacks_a_control([a, b]: [&Outcome; 2]) -> bool {
    a.detail.lacking != b.detail.lacking && !a.detail.lacking.is_empty()
}

/// A way in which two runs feel different.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    /// One simulates less time.
    Speed,
    /// One falls further behind.
    Backlog,
    FrameRate,
    Burst,
    Stutter,
    /// One lacks a control that the trace uses.
    Control,
    /// They keep the same time, in steps of another length.
    StepRate,
}

/// The symptom that is felt most, and its weight; `None` where a player could not tell the runs
/// apart.
///
/// Half or double speed weighs 0.69. The other weights place each symptom beside that: a jump of a
/// second or a burst is like 10% of speed, and stutter in half the frames like 15%.
pub(crate) fn strongest_symptom([a, b]: [&Outcome; 2]) -> Option<(Symptom, f64)> {
    if only_the_first_lacks_a_control([a, b]) {
        // No game relies on a control that its engine lacks.
        return Some((Symptom::Control, 0.01));
    }
    let noticed = least_noticed(a).max(least_noticed(b));
    let of_time = |gap: f64, lasting: f64| (gap > noticed).then(|| lasting.max(0.1 * gap.min(1.0)));
    let time_gap = (a.simulated_time - b.simulated_time).abs();
    let backlog_gap = (a.peak_backlog - b.peak_backlog).abs();
    let evenness = [a, b].map(evenness);
    let bursts = evenness.contains(&Evenness::Burst)
        && f64::from(a.most_steps.abs_diff(b.most_steps)) >= BURST;
    let stutter_gap = (uneven_share(a) - uneven_share(b)).abs();
    let other_step =
        a.steps > 0 && b.steps > 0 && log_ratio(step_rate(a), step_rate(b)) > OTHER_STEP;
    let stutters = evenness.iter().any(|it| matches!(it, Evenness::Stutter(_)));
    let frame_rate = 0.6 * log_ratio(a.frames as f64, b.frames as f64);
    let symptoms = [
        (Symptom::Speed, of_time(time_gap, log_ratio(a.simulated_time, b.simulated_time))),
        (Symptom::Backlog, of_time(backlog_gap, (backlog_gap / a.real_time).min(0.5) * 0.9)),
        (Symptom::FrameRate, frame_rates_differ(a, b).then_some(frame_rate)),
        (Symptom::Burst, bursts.then_some(0.12)),
        (
            Symptom::Stutter,
            (stutters && !other_step && stutter_gap > STUTTER).then_some(0.05 + 0.2 * stutter_gap),
        ),
        (Symptom::Control, (a.detail.lacking != b.detail.lacking).then_some(0.03)),
        (
            Symptom::StepRate,
            other_step.then(|| 0.05 + 0.05 * log_ratio(step_rate(a), step_rate(b))),
        ),
    ];
    let felt = symptoms.into_iter().filter_map(|(symptom, weight)| Some((symptom, weight?)));
    // Of two equal weights, the earlier symptom is the plainer.
    felt.rev().max_by(|a, b| a.1.total_cmp(&b.1))
}
