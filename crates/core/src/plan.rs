//! A checked [`Config`] with every conversion done, so that a frame repeats none of them.

use crate::limit::Limit;
use crate::{
    Arithmetic, Clock, Config, Count, Filter, MAX_STEPS_PER_FRAME, Overflow, ScaleTarget,
    ScriptDelta, Span, Timer,
};

/// The short path does not check for overflow. Within these bounds, which no real game nears, a
/// frame times both scales fits even an `f32`.
const LONGEST_PLAIN_FRAME: f64 = 1e6;
const LARGEST_PLAIN_SCALE: f64 = 1e6;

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

/// Whether the short path of [`Stepper::advance`](crate::Stepper::advance) follows this rule.
///
/// Every field is named, so that a new one does not compile until it is sorted in here.
fn is_plain(config: &Config) -> bool {
    let Config {
        // The short path knows nothing of these, so they must be neutral.
        paused,
        physics_enabled,
        timer,
        filter,
        min_delta,
        scale_target,
        script_delta,
        count,
        max_backlog,
        // It follows these.
        time_scale,
        physics_scale,
        step: _,
        clock: _,
        arithmetic: _,
        cap: _,
        overflow: _,
        max_step: _,
        empty_step: _,
        // These act only on frames beyond `plain_up_to`.
        max_delta: _,
        replace_with: _,
        limit_order: _,
        // These do nothing to a frame while the first group is neutral.
        when_disabled: _,
        average: _,
        tolerance: _,
        min_step: _,
        manual_step: _,
    } = *config;
    let moderate = |scale: f64| scale.abs() <= LARGEST_PLAIN_SCALE;
    !paused
        && physics_enabled
        && timer == Timer::Exact
        && filter == Filter::None
        && min_delta.is_none()
        && scale_target == ScaleTarget::Delta
        && script_delta == ScriptDelta::Adjusted
        && count == Count::Accumulate
        && max_backlog.is_none()
        && physics_scale > 0.0
        && moderate(physics_scale)
        && moderate(time_scale)
}
