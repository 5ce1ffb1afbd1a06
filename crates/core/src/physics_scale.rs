//! A pause, slow motion and a manual step on top of any stepping rule.

use crate::math::{clamp, floor};
use crate::{ConfigError, Frame, MAX_STEPS_PER_FRAME, Stepper, is_frame_time};

/// A share of a step that is too small to matter. It keeps rounding, or a step that a project
/// stores as 0.0166667, from moving a step to another frame.
const NUDGE: f64 = 1e-4;

/// PlayCanvas's physics scale and manual step, for a [`Stepper`] with any rule.
///
/// The stepper goes on counting at normal speed, and the scale multiplies the steps that it hands
/// out. Scaling the frame's time instead, as [`Config::physics_scale`](crate::Config::physics_scale)
/// does, fails under many rules: Cocos would go on at full speed until its backlog is empty, and a
/// rule of one step a frame would never slow down. Scripts keep their normal time.
///
/// ```
/// use substep_core::{Config, PhysicsScale, Span, Stepper};
///
/// let mut stepper = Stepper::new(Config::new(Span::Hertz(60.0)))?;
/// let mut scale = PhysicsScale::default();
/// scale.set(0.25)?;
/// let steps: u32 = (0..60).map(|_| scale.advance(&mut stepper, 1.0 / 60.0).steps).sum();
/// assert_eq!(steps, 15);
/// # Ok::<(), substep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PhysicsScale {
    scale: f64,
    /// Where the latest frame is drawn within the latest step, above 0 and up to 1. It is 1 at
    /// normal speed, so that slow motion sets out from the latest pose and never from behind it.
    phase: f64,
    /// The stepper's own progress, in steps, over the scaled frames since the latest step.
    passed: f64,
    force_factor: f64,
    /// The part of a step that manual steps have left over.
    manual_remainder: f64,
}

impl Default for PhysicsScale {
    /// Normal speed, at which the stepper's frames pass through unchanged.
    fn default() -> Self {
        Self { scale: 1.0, phase: 1.0, passed: 0.0, force_factor: 1.0, manual_remainder: 0.0 }
    }
}

impl PhysicsScale {
    /// The speed of physics.
    pub fn get(&self) -> f64 {
        self.scale
    }

    /// Sets the speed of physics. At 0 or below its update is skipped, and the backlog waits.
    pub fn set(&mut self, scale: f64) -> Result<(), ConfigError> {
        if !scale.is_finite() {
            return Err(ConfigError { parameter: "physics_scale", requirement: "a finite number" });
        }
        self.scale = scale;
        Ok(())
    }

    /// [`Stepper::advance`] at this scale. Away from normal speed, [`Frame::alpha`] moves on in
    /// every frame, and is meant to be drawn even where the engine does not interpolate.
    pub fn advance(&mut self, stepper: &mut Stepper, dt: f64) -> Frame {
        if self.scale <= 0.0 {
            return stepper.advance_scripts_only(dt);
        }
        if self.scale == 1.0 && self.passed == 0.0 {
            self.phase = 1.0;
            self.force_factor = 1.0;
            return stepper.advance(dt);
        }
        let alpha_before = stepper.alpha();
        let mut frame = stepper.advance(dt);
        if frame.skipped {
            return frame;
        }
        let progress = (f64::from(frame.steps) + frame.alpha - alpha_before).max(0.0);
        if self.scale == 1.0 {
            self.phase = 1.0;
        } else {
            let reached = (self.phase + progress * self.scale).min(MAX_STEPS_PER_FRAME.into());
            let steps = floor(reached - NUDGE).max(0.0);
            self.phase = reached - steps;
            frame.steps = steps as u32;
            frame.alpha = clamp(self.phase, 0.0, 1.0);
            frame.dropped *= self.scale;
        }
        self.passed += progress;
        if frame.steps > 0 {
            let passed = core::mem::take(&mut self.passed);
            self.force_factor = if passed > 0.0 { f64::from(frame.steps) / passed } else { 1.0 };
        }
        frame
    }

    /// For rules under which forces add up until a step: what to multiply their sum by, before the
    /// first step of the latest frame. At a quarter of the speed a step collects the forces of four
    /// times as many frames, so the factor is a quarter. It is 1 at normal speed.
    pub fn force_factor(&self) -> f64 {
        self.force_factor
    }

    /// Counts `dt` seconds into fixed steps of the stepper's rule. It works in a pause, and no
    /// scale, limit or cap applies. What is short of a step is kept for the next manual step.
    pub fn manual_step(&mut self, stepper: &Stepper, dt: f64) -> Frame {
        if !is_frame_time(dt) {
            return stepper.ignored();
        }
        let step = stepper.unscaled_step();
        let total = (self.manual_remainder + dt / step).min(MAX_STEPS_PER_FRAME.into());
        let steps = floor(total + NUDGE);
        self.manual_remainder = (total - steps).max(0.0);
        self.phase = 1.0;
        Frame {
            steps: steps as u32,
            step,
            alpha: 1.0,
            backlog: stepper.backlog(),
            ..Frame::default()
        }
    }
}
