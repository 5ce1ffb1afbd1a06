//! Pausing and scaling in terms that every preset understands.

use crate::Value;

/// Something that a game does to time, whatever its engine calls it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
    strum::Display,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// True stops the game, and false lets it go on.
    Paused,
    /// The speed of the whole game.
    TimeScale,
    /// The speed of physics alone.
    PhysicsScale,
}

/// The setting through which an engine offers a control.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) control: Control,
    pub(crate) setting: usize,
    /// What the setting reads during a pause, where that is not simply `true`. Its own value is
    /// kept for afterwards.
    pub(crate) while_paused: Option<Value>,
    /// The setting takes `1 / scale`.
    pub(crate) inverse: bool,
}
