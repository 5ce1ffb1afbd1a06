//! The loop that joins the stages.

use crate::count::even::Even;
use crate::count::rhythm::Rhythm;
use crate::count::{Counted, accumulate, per_frame};
use crate::filter::FilterState;
use crate::math::clamp;
use crate::plan::Plan;
use crate::{
    Clock, Config, ConfigError, Count, Frame, LimitOrder, ManualStep, ScriptDelta, WhenDisabled,
};

#[cfg(test)]
mod short_path;

/// Turns each frame's duration into physics steps.
///
/// No input makes it hang or panic. A duration that is NaN, infinite or negative gives an
/// [`invalid`](Frame::invalid) frame and changes nothing.
///
/// With the `serde` feature a stepper is saved whole, with its configuration and a format version,
/// and a restored one goes on identically. For JSON, turn on serde_json's `float_roundtrip`.
///
/// ```
/// use substep_core::{Config, Span, Stepper};
///
/// let mut stepper = Stepper::new(Config::new(Span::Hertz(60.0)))?;
/// assert_eq!(stepper.advance(0.016).steps, 0);
/// assert_eq!(stepper.advance(0.018).steps, 2);
/// assert!(stepper.advance(f64::NAN).invalid);
/// # Ok::<(), substep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(into = "crate::saved::Saved", try_from = "crate::saved::Saved")
)]
pub struct Stepper {
    plan: Plan,
    /// Ticks.
    pub(crate) backlog: f64,
    config: Config,
    pub(crate) even: Option<Even>,
    pub(crate) rhythm: Option<Rhythm>,
    pub(crate) filter: FilterState,
}

impl Stepper {
    /// A stepper with an empty backlog.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        config.validate()?;
        let plan = Plan::new(&config);
        Ok(Self {
            plan,
            backlog: 0.0,
            config,
            even: None,
            rhythm: None,
            filter: FilterState::Unused,
        })
    }

    /// The rule in force.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Changes the rule and keeps the backlog. On an error nothing changes.
    pub fn set_config(&mut self, config: Config) -> Result<(), ConfigError> {
        config.validate()?;
        if config.clock != self.config.clock {
            // A backlog that the new clock cannot hold is dropped.
            let converted = config.clock.narrow(config.clock.ticks(self.backlog()));
            self.backlog = if converted.is_finite() { converted } else { 0.0 };
        }
        self.plan = Plan::new(&config);
        self.config = config;
        Ok(())
    }

    /// The seconds that physics has not simulated yet.
    pub fn backlog(&self) -> f64 {
        self.plan.clock.seconds(self.backlog)
    }

    /// Forgets the backlog, as a game does after loading a level, so that it does not race.
    pub fn clear_backlog(&mut self) {
        self.backlog = 0.0;
    }

    /// Counts a frame that lasted `dt` seconds.
    #[inline(always)]
    pub fn advance(&mut self, dt: f64) -> Frame {
        if dt >= 0.0 && dt <= self.plan.plain_up_to {
            // Most frames only add to the backlog. They take a short path, which is compiled once
            // for each common clock, so that none of its operations has to ask for the clock.
            match self.plan.clock {
                Clock::Seconds => return self.advance_plain(Clock::Seconds, dt),
                Clock::SecondsF32 => return self.advance_plain(Clock::SecondsF32, dt),
                Clock::Nanoseconds => return self.advance_plain(Clock::Nanoseconds, dt),
                Clock::Milliseconds => {}
            }
        }
        // The copy is deliberate. Without it both paths build their frame in the same memory, the
        // short one can no longer keep its own in registers, and it takes half as long again.
        Frame { ..self.advance_through_all_stages(dt) }
    }

    /// Steps by hand, in the way that [`Config::manual_step`] chooses.
    pub fn manual_step(&mut self, dt: f64) -> Frame {
        let delta = self.plan.clock.ticks(dt);
        let off = self.config.paused || !self.config.physics_enabled;
        match self.config.manual_step {
            ManualStep::None => self.idle_frame(),
            ManualStep::Update if off => self.idle_frame(),
            ManualStep::Single if dt >= 0.0 && dt.is_finite() => {
                Frame { steps: 1, step: dt, skipped: false, ..self.idle_frame() }
            }
            ManualStep::Single => self.ignored(),
            ManualStep::Accumulate | ManualStep::Update => {
                Frame { script_delta: 0.0, ..self.update(delta, 1.0) }
            }
        }
    }

    /// A frame with a physics scale of 0: scripts get their time, and the backlog waits.
    pub(crate) fn advance_scripts_only(&mut self, dt: f64) -> Frame {
        let physics_scale = core::mem::replace(&mut self.config.physics_scale, 0.0);
        let frame = self.advance_through_all_stages(dt);
        self.config.physics_scale = physics_scale;
        frame
    }

    /// The seconds of a step at normal speed.
    pub(crate) fn unscaled_step(&self) -> f64 {
        if self.plan.length_scale == 1.0 { self.plan.length } else { self.config.step.seconds() }
    }

    #[inline(always)]
    fn advance_plain(&mut self, clock: Clock, dt: f64) -> Frame {
        let scripts = clock.scaled(clock.ticks(dt), self.plan.delta_scale);
        let delta = clock.narrow(clock.scaled(scripts, self.config.physics_scale));
        let counted = accumulate::count(&self.plan, clock, clock.narrow(self.backlog + delta));
        self.backlog = counted.backlog;
        Frame {
            alpha: self.remainder(),
            script_delta: clock.seconds(scripts),
            ..frame_of(counted, clock, 1.0)
        }
    }

    #[inline(never)]
    fn advance_through_all_stages(&mut self, dt: f64) -> Frame {
        if !is_frame_time(dt) {
            return self.ignored();
        }
        if self.config.paused {
            return Frame { paused: true, ..self.idle_frame() };
        }
        let Plan { clock, limit, delta_scale, length_scale, worth, .. } = self.plan;
        let physics_scale = self.config.physics_scale;
        let filtered = self.filter.apply(&self.config, self.config.timer.read(dt));
        let scripts = match self.config.limit_order {
            LimitOrder::BeforeScale => clock.scaled(limit.apply(filtered.delta), delta_scale),
            LimitOrder::AfterScale => limit.apply(clock.scaled(filtered.delta, delta_scale)),
        };
        // A rule that drains counts its steps as usual while physics is off, and drops them below.
        let off = !self.config.physics_enabled || physics_scale <= 0.0;
        let drains = self.config.when_disabled == WhenDisabled::Drain && physics_scale > 0.0;
        let mut frame = if off && !drains {
            Frame { script_delta: clock.seconds(scripts), ..self.idle_frame() }
        } else {
            self.update(clock.scaled(scripts, physics_scale), delta_scale * physics_scale)
        };
        if frame.invalid {
            return frame;
        }
        frame.script_delta = match self.config.script_delta {
            ScriptDelta::Raw => clock.seconds(clock.ticks(dt)),
            _ if self.config.count == Count::Rhythm && !frame.skipped => {
                frame.script_delta / physics_scale * length_scale
            }
            _ => clock.seconds(scripts) * length_scale,
        };
        if off {
            return Frame { script_delta: frame.script_delta, ..self.idle_frame() };
        }
        // What the filter and the limit cut off is lost too, unless steps ignore time anyway.
        if self.config.count != Count::Once {
            let cut = clock.scaled(filtered.delta, delta_scale) - scripts;
            frame.dropped +=
                clock.seconds(cut + filtered.lost * delta_scale) * physics_scale * worth;
        }
        frame
    }

    /// Counts `delta` ticks, which `scale` has multiplied already.
    fn update(&mut self, delta: f64, scale: f64) -> Frame {
        let (plan, config) = (&self.plan, &self.config);
        let clock = plan.clock;
        let delta = clock.narrow(delta);
        let total = clock.narrow(self.backlog + delta);
        if !total.is_finite() {
            return self.ignored();
        }
        let mut script_delta = 0.0;
        let counted = match config.count {
            Count::Accumulate => {
                let bounded = clock.narrow(total.min(plan.max_backlog));
                let counted = accumulate::count(plan, clock, bounded);
                Counted { dropped: counted.dropped + (total - bounded), ..counted }
            }
            Count::Rhythm => {
                let rhythm = self.rhythm.get_or_insert_default();
                let (counted, bent_delta) = rhythm.count(config, plan, self.backlog, delta);
                script_delta = bent_delta;
                counted
            }
            Count::Even => {
                let even = self.even.get_or_insert_default();
                even.count(plan, config.tolerance, self.backlog, delta, scale)
            }
            Count::Once
            | Count::Variable
            | Count::VariableClearing
            | Count::VariableCharged
            | Count::Slices => per_frame::count(config, plan, self.backlog, delta),
        };
        self.backlog = counted.backlog;
        let worth = if config.count.has_backlog() { plan.worth } else { plan.length_scale };
        Frame { alpha: self.alpha(), script_delta, ..frame_of(counted, clock, worth) }
    }

    #[inline(always)]
    fn remainder(&self) -> f64 {
        clamp(self.backlog / self.plan.cost, 0.0, 1.0)
    }

    pub(crate) fn alpha(&self) -> f64 {
        match self.config.count {
            Count::Even => self.even.clone().unwrap_or_default().phase,
            Count::Accumulate | Count::Rhythm => self.remainder(),
            Count::Once
            | Count::Variable
            | Count::VariableClearing
            | Count::VariableCharged
            | Count::Slices => 1.0,
        }
    }

    /// A frame in which nothing happens, as on a refresh that a pacer passes over.
    #[doc(hidden)]
    pub fn idle_frame(&self) -> Frame {
        let fixed = self.config.count.has_backlog() || self.config.count == Count::Once;
        Frame {
            step: if fixed { self.plan.length } else { 0.0 },
            alpha: self.alpha(),
            backlog: self.backlog(),
            skipped: true,
            ..Frame::default()
        }
    }

    pub(crate) fn ignored(&self) -> Frame {
        Frame { invalid: true, ..self.idle_frame() }
    }
}

/// Whether a stepper takes `dt` as a frame's length. Shared with the reports; not a stable API.
#[doc(hidden)]
pub fn is_frame_time(dt: f64) -> bool {
    // Above this, sums of frames and changes of unit could overflow.
    (0.0..1e290).contains(&dt)
}

#[inline(always)]
fn frame_of(counted: Counted, clock: Clock, worth: f64) -> Frame {
    Frame {
        steps: counted.steps,
        step: counted.length,
        backlog: clock.seconds(counted.backlog),
        dropped: clock.seconds(counted.dropped) * worth,
        capped: counted.capped,
        ..Frame::default()
    }
}
