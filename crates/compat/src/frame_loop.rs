//! Where physics sits in an engine's frame.

choice! {
    /// The side of the scripts' ordinary update on which a frame's steps run.
    pub enum PhysicsOrder {
        /// What a script does to a body first shows in a later frame.
        BeforeScripts,
        /// What a script does to a body counts in the same frame.
        AfterScripts,
    }
}

choice! {
    /// The pose that an engine draws between steps.
    pub enum Interpolation {
        /// The pose after the latest step.
        None,
        /// That pose, moved back along the latest step's velocity by what is missing to a step.
        Velocity,
        /// A blend of the poses before and after the latest step, by the frame's alpha.
        Blend,
    }
}

choice! {
    /// On which refreshes of the display an engine runs a frame.
    pub enum Pacer {
        /// On every one.
        EveryRefresh,
        /// On the first in each slot of `1 / pacer_rate` seconds.
        Slots,
        /// On every second one.
        EveryOtherRefresh,
    }
}

/// How an engine arranges a frame around its steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameLoop {
    /// Whether physics runs before or after the scripts' update.
    pub physics_order: PhysicsOrder,
    /// The pose that is drawn.
    pub interpolation: Interpolation,
    /// Which refreshes run a frame.
    pub pacer: Pacer,
    /// The frames per second that [`Pacer::Slots`] aims at.
    pub pacer_rate: f64,
}

impl FrameLoop {
    pub(crate) const NEUTRAL: Self = Self {
        physics_order: PhysicsOrder::BeforeScripts,
        interpolation: Interpolation::None,
        pacer: Pacer::EveryRefresh,
        pacer_rate: 60.0,
    };
}
