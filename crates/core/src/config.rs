//! The parameters of a stepping rule, and their checks.

use crate::math::floor;
use crate::{
    Arithmetic, Average, Cap, Clock, ConfigError, Count, Filter, LimitOrder, MAX_STEPS_PER_FRAME,
    Overflow, ScaleTarget, ScriptDelta, Span, Timer,
};

choice! {
    /// What [`Stepper::manual_step`](crate::Stepper::manual_step) does.
    pub enum ManualStep {
        /// Nothing: the frame that it returns is `skipped`.
        None,
        /// One step of the given length, also while paused. The backlog is left alone.
        Single,
        /// The time is counted like a frame's, but unfiltered, unlimited and unscaled, and also
        /// while paused.
        Accumulate,
        /// As `Accumulate`, but it does nothing while paused or while physics is off.
        Update,
    }
}

choice! {
    /// What the backlog does while physics is switched off.
    pub enum WhenDisabled {
        /// It stands still.
        Freeze,
        /// It is counted as usual, and the steps are thrown away.
        Drain,
    }
}

/// A stepping rule. Start from [`Config::new`] and change the fields that differ.
///
/// ```
/// use substep_core::{Config, Span};
///
/// let mut config = Config::new(Span::Seconds(0.02));
/// config.max_delta = Some(Span::Seconds(0.25));
/// assert_eq!(config.steps_in_longest_frame(), Some((12, 13)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Config {
    /// The fixed step; under [`Count::Slices`], the longest slice. A shorter one is more exact, and
    /// costs more steps.
    pub step: Span,
    /// The whole frame is off, scripts too. Its time is lost, and the backlog is kept.
    pub paused: bool,
    /// Where false, scripts run and the physics update is skipped.
    pub physics_enabled: bool,
    /// What the backlog does while physics is off.
    pub when_disabled: WhenDisabled,
    /// The resolution at which a frame's duration is read.
    pub timer: Timer,
    /// How frame durations are smoothed.
    pub filter: Filter,
    /// The tuning of [`Filter::Average`].
    pub average: Average,
    /// A shorter frame counts as this long.
    pub min_delta: Option<Span>,
    /// A longer frame counts as this long, so after a hitch the game is late instead of racing.
    pub max_delta: Option<Span>,
    /// If set, a frame over `max_delta` counts as this instead of being clamped.
    pub replace_with: Option<Span>,
    /// Whether those limits see real or scaled time.
    pub limit_order: LimitOrder,
    /// The game's speed. At 0 the update still happens, with a length of zero.
    pub time_scale: f64,
    /// What `time_scale` acts on.
    pub scale_target: ScaleTarget,
    /// The speed of physics alone, on top of `time_scale`. At 0 or below the update is skipped.
    pub physics_scale: f64,
    /// The duration that scripts are given.
    pub script_delta: ScriptDelta,
    /// How time becomes a number of steps.
    pub count: Count,
    /// The number format of the backlog.
    pub clock: Clock,
    /// The operations by which [`Count::Accumulate`] counts.
    pub arithmetic: Arithmetic,
    /// How far, in steps, [`Count::Rhythm`] and [`Count::Even`] may bend time to keep a pattern.
    pub tolerance: f64,
    /// The backlog is cut to this before steps are counted, which bounds how long a game can race.
    pub max_backlog: Option<Span>,
    /// The most steps that a frame runs.
    pub cap: Cap,
    /// What becomes of the steps over the cap.
    pub overflow: Overflow,
    /// Under a variable step or slices, a frame shorter than this runs no step.
    pub min_step: Option<Span>,
    /// A longer step is shortened to this. It still takes its full cost from the backlog.
    pub max_step: Option<Span>,
    /// The length that is run in place of a step of length 0 or less, since a solver divides by it.
    pub empty_step: Option<Span>,
    /// What a manual step does.
    pub manual_step: ManualStep,
}

impl Config {
    /// A plain accumulator in `f64` seconds, with no limit, cap or filter.
    pub const fn new(step: Span) -> Self {
        Self {
            step,
            paused: false,
            physics_enabled: true,
            when_disabled: WhenDisabled::Freeze,
            timer: Timer::Exact,
            filter: Filter::None,
            average: Average::NEUTRAL,
            min_delta: None,
            max_delta: None,
            replace_with: None,
            limit_order: LimitOrder::BeforeScale,
            time_scale: 1.0,
            scale_target: ScaleTarget::Delta,
            physics_scale: 1.0,
            script_delta: ScriptDelta::Adjusted,
            count: Count::Accumulate,
            clock: Clock::Seconds,
            arithmetic: Arithmetic::Subtract,
            tolerance: 0.5,
            max_backlog: None,
            cap: Cap::Unlimited,
            overflow: Overflow::Keep,
            min_step: None,
            max_step: None,
            empty_step: None,
            manual_step: ManualStep::None,
        }
    }

    /// The cap as a number, with [`Cap::Derived`] worked out. `None` is unlimited.
    pub fn cap_steps(&self) -> Option<u32> {
        match self.cap {
            Cap::Unlimited => None,
            Cap::Steps(steps) => Some(steps),
            Cap::Derived => Some(floor(self.max_delta?.seconds() / self.step.seconds()) as u32),
        }
    }

    /// Simulated seconds per real second that the scales ask for; 0 while physics is off.
    pub fn speed(&self) -> f64 {
        if self.paused || !self.physics_enabled || self.physics_scale <= 0.0 {
            return 0.0;
        }
        match self.scale_target {
            ScaleTarget::StepCost => self.physics_scale / self.time_scale,
            _ => self.physics_scale * self.time_scale,
        }
    }

    /// The steps that the longest frame asks for at normal speed, before the cap: the first
    /// figure from an empty backlog, the second with a remainder carried over. `None` where
    /// nothing bounds a frame, or the rule has no backlog.
    pub fn steps_in_longest_frame(&self) -> Option<(u32, u32)> {
        let bounds = [self.max_delta, self.max_backlog].into_iter().flatten();
        let steps = bounds.map(Span::seconds).reduce(f64::min)? / self.step.seconds();
        self.count.has_backlog().then(|| (floor(steps) as u32, crate::math::ceil(steps) as u32))
    }

    /// Checks every field. [`Stepper`](crate::Stepper) does this itself.
    pub fn validate(&self) -> Result<(), ConfigError> {
        const TIME: &str = "a finite time of 0 or more";
        let require = |holds: bool, parameter, requirement| {
            if holds { Ok(()) } else { Err(ConfigError { parameter, requirement }) }
        };
        let ticks = |span| self.clock.narrow(self.clock.span_ticks(span));
        let countable = |ticks: f64| ticks.is_normal() && ticks > 0.0;
        require(
            countable(ticks(self.step)) && countable(self.step.per_second()),
            "step",
            "a finite time above 0 that the clock can count",
        )?;
        for (name, span) in [
            ("min_delta", self.min_delta),
            ("max_delta", self.max_delta),
            ("replace_with", self.replace_with),
            ("max_backlog", self.max_backlog),
            ("min_step", self.min_step),
            ("max_step", self.max_step),
            ("empty_step", self.empty_step),
            ("average_expected", Some(self.average.expected)),
            ("average_longest", self.average.longest),
        ] {
            let holds = span.is_none_or(|span| (0.0..f64::INFINITY).contains(&ticks(span)));
            require(holds, name, TIME)?;
        }
        require(self.physics_scale.is_finite(), "physics_scale", "a finite number")?;
        let scaled_step = ticks(self.step) * self.time_scale;
        require(scaled_step.is_finite(), "time_scale", "a finite number")?;
        require(
            self.scale_target != ScaleTarget::StepCost || countable(self.clock.narrow(scaled_step)),
            "time_scale",
            "above 0, since it multiplies the cost of a step",
        )?;
        require(
            (0.0..=f64::from(MAX_STEPS_PER_FRAME)).contains(&self.tolerance),
            "tolerance",
            "a number of steps from 0 to 1048576",
        )?;
        require(
            (1..=Average::MAX_FRAMES).contains(&self.average.frames),
            "average_frames",
            "from 1 to 128",
        )?;
        let bends_time = matches!(self.count, Count::Rhythm | Count::Even);
        require(
            !bends_time || self.clock == Clock::Seconds,
            "clock",
            "`seconds` under the `rhythm` and `even` counts",
        )?;
        require(
            !bends_time || self.scale_target != ScaleTarget::StepCost,
            "scale_target",
            "`delta` or `step-length` under the `rhythm` and `even` counts",
        )?;
        require(
            !bends_time || self.max_backlog.is_none(),
            "max_backlog",
            "unset under the `rhythm` and `even` counts",
        )?;
        require(
            self.count != Count::Rhythm || self.overflow == Overflow::Drop,
            "overflow",
            "`drop` under the `rhythm` count",
        )
    }
}
