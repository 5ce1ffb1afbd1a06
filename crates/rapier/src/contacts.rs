//! What a game can set about contacts, beyond its colliders' own values.

use rapier3d::prelude::*;

use crate::Driver;

impl Driver {
    /// Gives `collider` its own rolling friction, in the engine's meaning, in place of the default
    /// material's. It does nothing under an engine that has none.
    pub fn set_rolling_friction(&mut self, collider: ColliderHandle, friction: Real) {
        if let Some(dynamics) = &mut self.physics.dynamics {
            dynamics.contacts.extras.entry(collider).rolling = Some(friction.max(0.0));
        }
    }

    /// The same for its friction against spin about a contact's normal.
    pub fn set_spinning_friction(&mut self, collider: ColliderHandle, friction: Real) {
        if let Some(dynamics) = &mut self.physics.dynamics {
            dynamics.contacts.extras.entry(collider).spinning = Some(friction.max(0.0));
        }
    }

    /// Turns on or off the pass that corrects contacts by the engine's rules after each step. It is
    /// on where the preset has such rules. Without it, bounces, friction and rolling are rapier's.
    pub fn set_contact_correction(&mut self, on: bool) {
        if let Some(dynamics) = &mut self.physics.dynamics {
            dynamics.contacts.left_to_rapier = !on;
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/contacts.md")]
struct Guide;
