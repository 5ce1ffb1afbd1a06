//! How an engine moves a body within a step.

choice! {
    /// What a damping number `d` means: the share `k` of velocity that a step of `h` seconds keeps.
    pub enum Damping {
        /// `k = (1 - d)^h`: `d` is the share lost in a second.
        SharePerSecond,
        /// The same at the fixed step `H`, but linear in the step: `k = 1 - h (1 - (1 - d)^H) / H`.
        /// `H` is the fixed step at the time when the body was added.
        SharePerSecondLinearized,
        /// `k = 1 - d h`, and not below 0.
        Linear,
        /// `k = 1 / (1 + d h)`.
        Reciprocal,
    }
}

impl Damping {
    /// The share of velocity that a step of `step` seconds keeps. `fixed_step` is the `H` of
    /// [`SharePerSecondLinearized`](Self::SharePerSecondLinearized).
    pub fn kept(self, damping: f64, step: f64, fixed_step: f64) -> f64 {
        let share = |seconds: f64| (1.0 - damping.clamp(0.0, 1.0)).powf(seconds);
        match self {
            Self::SharePerSecond => share(step),
            Self::SharePerSecondLinearized => {
                (1.0 - step * (1.0 - share(fixed_step)) / fixed_step).max(0.0)
            }
            Self::Linear => (1.0 - damping * step).max(0.0),
            Self::Reciprocal => 1.0 / (1.0 + damping * step),
        }
    }

    /// The damping number with which a fixed step of `step` seconds keeps the share `kept`.
    ///
    /// ```
    /// use substep_motion::Damping;
    ///
    /// let kept = Damping::SharePerSecond.kept(0.1, 1.0 / 60.0, 1.0 / 60.0);
    /// assert!((Damping::Linear.number_for(kept, 1.0 / 60.0) - 0.10527).abs() < 1e-5);
    /// ```
    pub fn number_for(self, kept: f64, step: f64) -> f64 {
        match self {
            Self::SharePerSecond | Self::SharePerSecondLinearized => 1.0 - kept.powf(1.0 / step),
            Self::Linear => (1.0 - kept) / step,
            Self::Reciprocal => (1.0 / kept - 1.0) / step,
        }
    }
}

choice! {
    /// The order of operations in one step of a free body.
    pub enum Integration {
        /// `v = v k + a h; x += v h`.
        DampAccelerateMove,
        /// `v = (v + a h) k; x += v h`.
        AccelerateDampMove,
        /// `v += a h; x += v h; v *= k`.
        AccelerateMoveDamp,
    }
}

choice! {
    /// How long an applied force acts.
    pub enum ForceLifetime {
        /// Forces add up until a step, act on that one step, and are cleared by it.
        Step,
        /// Forces act on all steps of the next physics update, and are cleared even if it has none.
        Update,
    }
}

choice! {
    /// How the values of two touching materials are combined.
    pub enum Combine {
        /// Their mean.
        Average,
        /// The smaller.
        Min,
        /// Their product.
        Multiply,
        /// The larger.
        Max,
        /// The square root of their product.
        GeometricMean,
    }
}

/// An engine's rules and defaults for rigid bodies. Units are metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bodies {
    /// The world's gravity.
    pub gravity: [f64; 3],
    /// What a damping number means.
    pub damping: Damping,
    /// The order of operations in a step.
    pub integration: Integration,
    /// How long a force acts.
    pub force_lifetime: ForceLifetime,
    /// A new body's linear damping.
    pub linear_damping: f64,
    /// A new body's angular damping.
    pub angular_damping: f64,
    /// Whether bodies may sleep at all.
    pub allow_sleep: bool,
    /// The speed under which a body may fall asleep.
    pub sleep_speed: f64,
    /// How long a body must stay that slow before it sleeps.
    pub sleep_time: f64,
    /// The default material's friction.
    pub friction: f64,
    /// The default material's restitution.
    pub restitution: f64,
    /// How two frictions combine.
    pub friction_combine: Combine,
    /// How two restitutions combine.
    pub restitution_combine: Combine,
}

impl Bodies {
    /// What a `[bodies]` table gets for the keys that it leaves out.
    pub const NEUTRAL: Self = Self {
        gravity: [0.0, -9.81, 0.0],
        damping: Damping::Reciprocal,
        integration: Integration::AccelerateMoveDamp,
        force_lifetime: ForceLifetime::Step,
        linear_damping: 0.0,
        angular_damping: 0.0,
        allow_sleep: true,
        sleep_speed: 0.1,
        sleep_time: 0.5,
        friction: 0.5,
        restitution: 0.0,
        friction_combine: Combine::Average,
        restitution_combine: Combine::Average,
    };

    /// The first field that is negative and must not be.
    pub fn negative_field(&self) -> Option<&'static str> {
        let amounts = [
            ("linear_damping", self.linear_damping),
            ("angular_damping", self.angular_damping),
            ("sleep_speed", self.sleep_speed),
            ("sleep_time", self.sleep_time),
            ("friction", self.friction),
            ("restitution", self.restitution),
        ];
        amounts.into_iter().find(|(_, amount)| *amount < 0.0).map(|(name, _)| name)
    }
}
