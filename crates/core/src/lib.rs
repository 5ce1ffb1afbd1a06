//! Frame time in, physics steps out.
//!
//! A [`Stepper`] follows the rule that its [`Config`] describes, down to the rounding of each
//! operation. No engine is built in, and nothing allocates; `substep-compat` builds a `Config`
//! from an engine's preset.
//!
//! ```
//! use substep_core::{Cap, Config, Span, Stepper};
//!
//! let mut config = Config::new(Span::Seconds(0.25));
//! config.cap = Cap::Steps(2);
//! let mut stepper = Stepper::new(config)?;
//!
//! let frame = stepper.advance(1.0);
//! assert_eq!((frame.steps, frame.step, frame.backlog), (2, 0.25, 0.5));
//! # Ok::<(), substep_core::ConfigError>(())
//! ```
//!
//! A frame passes these stages in order: the gate ([`Config::paused`]), the [`Timer`], the
//! [`Filter`], the limit ([`Config::max_delta`]), the scales, the [`Count`], the [`Cap`] and the
//! [`Overflow`].
//!
//! Two parts stand beside the stepper, for a game to choose. A [`FramePacer`] comes before it, and
//! says which refreshes of the display run a frame. A [`PhysicsScale`] comes after it, and gives a
//! pause and slow motion to a rule that has none.
//!
//! The `serde` feature lets all three be saved and restored.
#![no_std]

/// Declares a fieldless enum whose variants have the same names in preset files and saved state.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantNames, strum::Display)]
        #[strum(serialize_all = "kebab-case")]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
        #[non_exhaustive]
        pub enum $name { $($body)* }
    };
}

mod cap;
mod clock;
mod config;
mod count;
mod error;
mod filter;
mod frame;
mod limit;
mod math;
mod pacer;
mod physics_scale;
mod plan;
#[cfg(feature = "serde")]
mod saved;
mod scale;
mod span;
mod stepper;

pub use cap::{Cap, MAX_STEPS_PER_FRAME, Overflow};
pub use clock::{Clock, Timer};
pub use config::{Config, ManualStep, WhenDisabled};
pub use count::{Arithmetic, Count};
pub use error::ConfigError;
pub use filter::{Average, Filter};
pub use frame::Frame;
pub use limit::LimitOrder;
pub use pacer::{FramePacer, Pacer};
pub use physics_scale::PhysicsScale;
pub use scale::{ScaleTarget, ScriptDelta};
pub use span::Span;
pub use stepper::{Stepper, is_frame_time};
