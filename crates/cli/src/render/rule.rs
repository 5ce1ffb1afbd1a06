//! A stepping rule in plain words, worked out from its parameters.

use substep_analysis::words::{count, duration, figure};
use substep_compat::{Config, Interpolation, Pacer, PhysicsOrder, Profile};
use substep_core::{Count, Filter, LimitOrder, ManualStep, Overflow, ScaleTarget};

pub(crate) fn in_words(profile: &Profile) -> Vec<String> {
    let config = profile.config();
    let by = |parameter: &str| {
        let setting = profile.setting_behind(parameter);
        setting.map_or(String::new(), |setting| format!(" (`{}`)", setting.name))
    };
    let sentences = [
        gate(config),
        Some(counting(config, &by("step"))),
        filter(config),
        limit(config, &by("max_delta")),
        config.max_backlog.map(|most| {
            format!("The backlog is cut to {}{}.", duration(most.seconds()), by("max_backlog"))
        }),
        cap(config, &by("cap")),
        scale(config, &by("time_scale")),
        (config.physics_scale > 0.0 && config.physics_scale != 1.0).then(|| {
            format!("Physics alone is scaled by {}{}.", config.physics_scale, by("physics_scale"))
        }),
        Some(frame(profile)),
        manual_step(config).map(String::from),
    ];
    sentences.into_iter().flatten().collect()
}

fn gate(config: &Config) -> Option<String> {
    if config.paused {
        Some("The game is paused: neither scripts nor physics run.".into())
    } else {
        (!config.physics_enabled || config.physics_scale <= 0.0)
            .then(|| "The automatic physics update is off. The rest holds once it is on.".into())
    }
}

fn counting(config: &Config, by: &str) -> String {
    let seconds = config.step.seconds();
    let step = duration(seconds);
    let fixed = format!("A step is {step}{by}, or {} a second.", figure(1.0 / seconds));
    match config.count {
        Count::Accumulate => {
            format!("{fixed} Frame time adds up, and each step is paid from that.")
        }
        Count::Rhythm | Count::Even => format!(
            "{fixed} Time is bent by up to {} of a step, to keep the steps per frame even.",
            config.tolerance
        ),
        Count::Once => format!("Each frame runs one step of {step}{by}, however long it takes."),
        Count::Slices => format!("Each frame is cut into equal steps of at most {step}{by}."),
        _ => "Each frame runs one step, as long as the frame.".into(),
    }
}

fn filter(config: &Config) -> Option<String> {
    match config.filter {
        Filter::Average => Some(format!(
            "Frame times are averaged over {}.",
            count(config.average.frames, "frame")
        )),
        Filter::Refresh => Some("Frame times are snapped to the display's refresh period.".into()),
        _ => None,
    }
}

fn limit(config: &Config, by: &str) -> Option<String> {
    let longest = duration(config.max_delta.filter(|_| config.count != Count::Once)?.seconds());
    let counts_as = config.replace_with.map_or(longest.clone(), |other| duration(other.seconds()));
    let scaled = if config.limit_order == LimitOrder::AfterScale { "scaled " } else { "" };
    Some(format!("A {scaled}frame over {longest}{by} counts as {counts_as}; the rest is lost."))
}

fn cap(config: &Config, by: &str) -> Option<String> {
    let bound = config.steps_in_longest_frame().map(|bound| match bound {
        (fewest, most) if fewest == most => count(most, "step"),
        (fewest, most) => format!("{fewest} or {most} steps"),
    });
    let Some(cap) = config.cap_steps() else {
        return config.count.has_backlog().then(|| match bound {
            Some(bound) => format!("There is no cap on steps; the longest frame runs {bound}."),
            None => "Nothing bounds the steps of a frame.".into(),
        });
    };
    let most = format!("A frame runs at most {}{by}.", count(cap, "step"));
    if config.count == Count::Slices {
        return Some(format!("{most} Past that, the steps grow longer."));
    }
    let excess = match config.overflow {
        Overflow::Keep => "stays owed, and is run in later frames",
        _ => "is dropped",
    };
    let slow = match cap {
        0 => String::new(),
        _ => format!(
            " The cap binds below {} fps.",
            figure(1.0 / config.step.seconds() / f64::from(cap))
        ),
    };
    config.count.has_backlog().then(|| format!("{most} Time beyond that {excess}.{slow}"))
}

fn scale(config: &Config, by: &str) -> Option<String> {
    let target = match config.scale_target {
        ScaleTarget::StepLength => "each step's length",
        ScaleTarget::StepCost => "the time that a step takes from the backlog",
        _ => "each frame's time",
    };
    (config.time_scale != 1.0)
        .then(|| format!("A time scale of {}{by} multiplies {target}.", config.time_scale))
}

fn frame(profile: &Profile) -> String {
    let frame = profile.rules().frame;
    let side = if frame.physics_order == PhysicsOrder::AfterScripts { "after" } else { "before" };
    let drawn = if frame.interpolation == Interpolation::None { "are not" } else { "are" };
    let paced = match frame.pacer {
        Pacer::Slots => format!(" The engine holds itself to {} fps.", frame.pacer_rate),
        Pacer::EveryOtherRefresh => " The engine skips every other refresh.".into(),
        _ => String::new(),
    };
    format!("Physics runs {side} the scripts' update, and poses {drawn} interpolated.{paced}")
}

fn manual_step(config: &Config) -> Option<&'static str> {
    match config.manual_step {
        ManualStep::Single => {
            Some("A manual step is one step of the given length, even in a pause.")
        }
        ManualStep::Accumulate => Some("A manual step adds unscaled time, even in a pause."),
        ManualStep::Update => Some("A manual step is a whole update, and does nothing in a pause."),
        _ => None,
    }
}
