//! A checked [`Config`] with every conversion done, so that a frame repeats none of them.

use crate::limit::Limit;
use crate::{
    Arithmetic, Clock, Config, Count, Filter, MAX_STEPS_PER_FRAME, Overflow, ScaleTarget,
    ScriptDelta, Span, Timer,
};

/// No real frame is this long, and none that is shorter can overflow at a plain rule's scales.
const LONGEST_PLAIN_FRAME: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) clock: Clock,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) limit: Limit,
    /// The ticks that a step takes from the backlog.
    pub(crate) cost: f64,
    /// The seconds that a step simulates.
    pub(crate) length: f64,
    /// The part of the time scale that multiplies the frame's duration.
    pub(crate) delta_scale: f64,
    /// The part of the time scale that multiplies a step's length.
    pub(crate) length_scale: f64,
    /// Simulated time per unit of backlog.
    pub(crate) worth: f64,
    pub(crate) max_backlog: f64,
    pub(crate) cap: u32,
    /// Steps over the cap are lost: by the rule, or at the ceiling of a rule without a cap.
    pub(crate) drops: bool,
    /// The rule itself takes the remainder in every frame.
    pub(crate) takes_remainder: bool,
    /// Frames from 0 to this many seconds meet no gate, filter or limit, and only accumulate.
    /// Negative where no frame is that simple.
    pub(crate) plain_up_to: f64,
    max_step: f64,
    empty_step: Option<f64>,
}

impl Plan {
    pub(crate) fn new(config: &Config) -> Self {
        let clock = config.clock;
        let scale_on = |target| if config.scale_target == target { config.time_scale } else { 1.0 };
        let step = clock.narrow(clock.span_ticks(config.step));
        let cap = config.cap_steps().unwrap_or(u32::MAX);
        let length_scale = scale_on(ScaleTarget::StepLength);
        let mut plan = Self {
            clock,
            arithmetic: config.arithmetic,
            limit: Limit::new(config),
            cost: clock.narrow(step * scale_on(ScaleTarget::StepCost)),
            length: 0.0,
            delta_scale: scale_on(ScaleTarget::Delta),
            length_scale,
            worth: length_scale / scale_on(ScaleTarget::StepCost),
            max_backlog: config.max_backlog.map_or(f64::INFINITY, |span| clock.span_ticks(span)),
            cap: cap.min(MAX_STEPS_PER_FRAME),
            drops: config.overflow == Overflow::Drop || cap >= MAX_STEPS_PER_FRAME,
            takes_remainder: config.overflow == Overflow::Drop,
            plain_up_to: -1.0,
            max_step: config.max_step.map_or(f64::INFINITY, Span::seconds),
            empty_step: config.empty_step.map(Span::seconds),
        };
        plan.length = plan.step_length(match (clock, config.step) {
            // A rate's period is in seconds first, and is only converted to charge the backlog.
            (Clock::Milliseconds, Span::Hertz(_)) => config.step.seconds(),
            _ => clock.seconds(step),
        });
        if is_plain(config) {
            let longest = config.max_delta.map_or(f64::INFINITY, Span::seconds);
            // The margin covers rounding to ticks, and a limit that comes after the scale.
            let safe = longest * 0.999 / config.time_scale.abs().max(1.0) - 1e-9;
            plan.plain_up_to = safe.min(LONGEST_PLAIN_FRAME);
        }
        plan
    }

    /// The length that is really run for a step of `seconds`.
    pub(crate) fn step_length(&self, seconds: f64) -> f64 {
        let length = (seconds * self.length_scale).min(self.max_step);
        match self.empty_step {
            Some(substitute) if length <= 0.0 => substitute,
            _ => length,
        }
    }
}

fn is_plain(config: &Config) -> bool {
    let moderate = |scale: f64| scale.abs() <= LONGEST_PLAIN_FRAME;
    !config.paused
        && config.physics_enabled
        && config.physics_scale > 0.0
        && moderate(config.physics_scale)
        && moderate(config.time_scale)
        && config.timer == Timer::Exact
        && config.filter == Filter::None
        && config.min_delta.is_none()
        && config.scale_target == ScaleTarget::Delta
        && config.script_delta == ScriptDelta::Adjusted
        && config.count == Count::Accumulate
        && config.max_backlog.is_none()
}
