/// What one frame, or one manual step, asks the game to do. Times are seconds.
///
/// ```
/// use substep_core::{Config, Span, Stepper};
///
/// let frame = Stepper::new(Config::new(Span::Seconds(0.5)))?.advance(1.25);
/// let mut simulated = 0.0;
/// for _ in 0..frame.steps {
///     simulated += frame.step;
/// }
/// assert_eq!((simulated, frame.alpha), (1.0, 0.5));
/// # Ok::<(), substep_core::ConfigError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The number of physics steps to run.
    pub steps: u32,
    /// The length of each. Under a fixed step it is set even where `steps` is 0.
    pub step: f64,
    /// Where to draw, from the pose before the latest step (0) to the pose after it (1).
    /// It is 1 under rules that leave no remainder.
    pub alpha: f64,
    /// The time that physics has not simulated yet. Some rules let it dip below 0.
    pub backlog: f64,
    /// The simulated time that this frame lost for good, to a limit or a cap. It is negative
    /// where a minimum added time. Time that passes during a pause does not count.
    pub dropped: f64,
    /// The duration to give the game's scripts.
    pub script_delta: f64,
    /// The cap held back steps that were due.
    pub capped: bool,
    /// The physics update does not happen at all: sync no poses, fire no events, clear no forces.
    /// An update that merely runs no step is not skipped.
    pub skipped: bool,
    /// Scripts do not run either. Implies `skipped`.
    pub paused: bool,
    /// The duration was NaN, infinite, negative or too large to count, and the stepper ignored
    /// it. Implies `skipped`.
    pub invalid: bool,
}
