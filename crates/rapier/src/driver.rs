//! The frame: scripts, steps and events in the engine's order.

use std::time::Duration;

use rapier3d::prelude::*;
use substep_compat::{ForceLifetime, Frame, Interpolation, PhysicsOrder, Profile, Rules, Stepper};
use web_time::Instant;

use crate::awake::Awake;
use crate::call::Inbox;
use crate::dynamics::{Dynamics, clear_all_forces};
use crate::kinematic::Kinematics;
use crate::shown::Shown;
use crate::{Call, Defaults, solver};

/// Advances one rapier world as a profile's engine would.
///
/// A body's `linear_damping` and `angular_damping` take the engine's meaning, and a force from
/// `add_force` lasts as long as it does there. The game keeps the world, and may change it at will.
///
/// ```
/// use rapier3d::prelude::*;
/// use substep_compat::Profile;
/// use substep_rapier::Driver;
///
/// let mut world = PhysicsWorld::new();
/// let mut driver = Driver::new(&Profile::builtin("galacean")?, &mut world);
/// assert_eq!(driver.advance(&mut world, 0.055, |_, _| {}).steps, 3);
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Debug)]
pub struct Driver {
    rules: Rules,
    stepper: Stepper,
    /// `None` where only the stepping is taken.
    dynamics: Option<Dynamics>,
    stepping_only: bool,
    chosen_interpolation: Option<Interpolation>,
    awake: Awake,
    kinematics: Kinematics,
    shown: Shown,
    inbox: Inbox,
    time_spent: Duration,
}

impl Driver {
    /// Takes the profile's stepping and its rules for bodies, and sets the gravity and the solver
    /// settings of `world`. A preset without rules for bodies leaves the world as it is.
    pub fn new(profile: &Profile, world: &mut PhysicsWorld) -> Self {
        let mut driver = Self { stepping_only: false, ..Self::stepping_only(profile) };
        driver.set_profile(profile, world);
        driver
    }

    /// Takes the profile's steps and its order of a frame. Gravity, damping, forces, sleep and the
    /// solver stay rapier's and the game's.
    pub fn stepping_only(profile: &Profile) -> Self {
        Self::with(*profile.rules(), profile.stepper())
    }

    /// For rules that mix two profiles', as a diff's search for causes makes them.
    #[doc(hidden)]
    pub fn from_rules(rules: &Rules, world: &mut PhysicsWorld) -> Option<Self> {
        let stepper = Stepper::new(rules.config).ok()?;
        let mut driver = Self { stepping_only: false, ..Self::with(*rules, stepper) };
        driver.set_rules(rules, world);
        Some(driver)
    }

    fn with(rules: Rules, stepper: Stepper) -> Self {
        Self {
            rules,
            stepper,
            dynamics: None,
            stepping_only: true,
            chosen_interpolation: None,
            awake: Awake::default(),
            kinematics: Kinematics::default(),
            shown: Shown::default(),
            inbox: Inbox::default(),
            time_spent: Duration::ZERO,
        }
    }

    /// Follows `profile` from now on, and keeps the backlog: for a pause, a time scale or any other
    /// setting. The world's gravity is set only if the profile's has changed.
    pub fn set_profile(&mut self, profile: &Profile, world: &mut PhysicsWorld) {
        self.set_rules(profile.rules(), world);
    }

    /// Ignores rules that are not valid; a profile's always are.
    #[doc(hidden)]
    pub fn set_rules(&mut self, rules: &Rules, world: &mut PhysicsWorld) {
        if self.stepper.set_config(rules.config).is_err() {
            return;
        }
        self.rules = *rules;
        let Some(bodies) = rules.bodies.filter(|_| !self.stepping_only) else {
            self.dynamics = None;
            return;
        };
        if self.dynamics.as_ref().is_none_or(|old| old.rules.gravity != bodies.gravity) {
            world.gravity = Vector::from_array(bodies.gravity.map(|part| part as Real));
        }
        let fixed_step = rules.config.step.seconds();
        match &mut self.dynamics {
            Some(dynamics) => dynamics.set_rules(bodies, fixed_step),
            None => {
                solver::configure(&mut world.integration_parameters);
                self.dynamics = Some(Dynamics::new(bodies, fixed_step));
            }
        }
    }

    /// Runs a frame that lasted `dt` seconds, and calls `game` at each [`Call`]. A `dt` that is
    /// NaN, infinite or negative runs nothing.
    pub fn advance(
        &mut self,
        world: &mut PhysicsWorld,
        dt: f64,
        game: impl FnMut(&mut PhysicsWorld, Call),
    ) -> Frame {
        self.advance_with_hooks(world, dt, &(), game)
    }

    /// [`advance`](Self::advance), with rapier's hooks for filtering and changing contacts.
    pub fn advance_with_hooks(
        &mut self,
        world: &mut PhysicsWorld,
        dt: f64,
        hooks: &dyn PhysicsHooks,
        mut game: impl FnMut(&mut PhysicsWorld, Call),
    ) -> Frame {
        let frame = self.stepper.advance(dt);
        let scripts_run = !frame.paused && !frame.invalid;
        let scripts_first = self.rules.frame.physics_order == PhysicsOrder::AfterScripts;
        if scripts_run && scripts_first {
            game(world, Call::Update(frame.script_delta));
        }
        self.update(world, &frame, hooks, &mut game);
        if scripts_run && !scripts_first {
            game(world, Call::Update(frame.script_delta));
        }
        frame
    }

    /// The engine's manual step: unscaled, and with no [`Call::Update`]. `hooks` may be `&()`.
    pub fn manual_step(
        &mut self,
        world: &mut PhysicsWorld,
        dt: f64,
        hooks: &dyn PhysicsHooks,
        mut game: impl FnMut(&mut PhysicsWorld, Call),
    ) -> Frame {
        let frame = self.stepper.manual_step(dt);
        self.update(world, &frame, hooks, &mut game);
        frame
    }

    /// Where to draw `body`; `None` if the world has no such body.
    pub fn shown(&self, world: &PhysicsWorld, body: RigidBodyHandle) -> Option<Pose> {
        Some(self.shown.pose(body, world.bodies.get(body)?, self.interpolation()))
    }

    /// Draws poses in this way, whatever the engine does.
    pub fn set_interpolation(&mut self, interpolation: Interpolation) {
        self.chosen_interpolation = Some(interpolation);
    }

    /// The engine's defaults for new bodies and colliders.
    pub fn defaults(&self) -> Defaults {
        Defaults(self.dynamics.as_ref().map(|dynamics| dynamics.rules))
    }

    /// The stepper, to read its backlog or to save it.
    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    /// The stepper, to clear its backlog or to restore a saved one.
    pub fn stepper_mut(&mut self) -> &mut Stepper {
        &mut self.stepper
    }

    /// The real time that the latest physics update took, with its callbacks; 0 if it was skipped.
    pub fn time_spent(&self) -> Duration {
        self.time_spent
    }

    fn interpolation(&self) -> Interpolation {
        self.chosen_interpolation.unwrap_or(self.rules.frame.interpolation)
    }

    fn update(
        &mut self,
        world: &mut PhysicsWorld,
        frame: &Frame,
        hooks: &dyn PhysicsHooks,
        game: &mut dyn FnMut(&mut PhysicsWorld, Call),
    ) {
        self.time_spent = Duration::ZERO;
        // An infinite step would make rapier zero every velocity.
        if frame.skipped || !(frame.step as Real).is_finite() {
            return;
        }
        let start = Instant::now();
        self.kinematics.plan(world, frame.steps);
        for number in 1..=frame.steps {
            self.kinematics.aim(&mut world.bodies, number, frame.steps);
            game(world, Call::BeforeStep(frame.step));
            self.step(world, frame.step.max(0.0), number == frame.steps, hooks);
            if number == 1 && frame.steps > 1 {
                self.kinematics.notice(&world.bodies, &self.awake.expected);
            }
            self.kinematics.notice(&world.bodies, &self.awake.late);
            self.inbox.drain().for_each(|event| game(world, event));
        }
        let lifetime = self.dynamics.as_ref().map(|dynamics| dynamics.rules.force_lifetime);
        if frame.steps == 0 && lifetime == Some(ForceLifetime::Update) {
            clear_all_forces(&mut world.bodies, &mut self.awake.late);
        }
        self.shown.place(frame, self.stepper.config().count);
        self.time_spent = start.elapsed();
    }

    fn step(&mut self, world: &mut PhysicsWorld, step: f64, last: bool, hooks: &dyn PhysicsHooks) {
        // Only the last step of a frame is ever drawn.
        let drawn = if last { self.interpolation() } else { Interpolation::None };
        self.awake.before_step(world);
        self.shown.before_step(&world.bodies, &self.awake, drawn);
        if let Some(dynamics) = &mut self.dynamics {
            dynamics.before_step(world, &self.awake, step);
        }
        world.integration_parameters.dt = step as Real;
        world.step_with_events(hooks, &self.inbox);
        self.awake.after_step(world);
        // One pass for both, since a body is large and may not stay in the cache for a second.
        for (handles, foreseen) in [(&self.awake.expected, true), (&self.awake.late, false)] {
            for &handle in handles {
                match &mut self.dynamics {
                    Some(dynamics) if foreseen => dynamics.after_step(world, handle, last),
                    Some(dynamics) => dynamics.after_unforeseen_step(world, handle, last),
                    None => {}
                }
                if drawn != Interpolation::None {
                    self.shown.after_step(&world.bodies, handle);
                }
            }
        }
    }
}
