//! A value for each body.

use rapier3d::prelude::*;

/// Rapier's own `Coarena` wants a filler for each access; this one is for the hot loops.
#[derive(Clone, Debug, Default)]
pub(crate) struct PerBody<T>(Vec<(u32, T)>);

impl<T: Default> PerBody<T> {
    pub(crate) fn get(&self, handle: RigidBodyHandle) -> Option<&T> {
        let (index, generation) = handle.into_raw_parts();
        self.0.get(index as usize).filter(|slot| slot.0 == generation).map(|slot| &slot.1)
    }

    /// A body that took over the index of a removed one starts from the default.
    #[inline]
    pub(crate) fn entry(&mut self, handle: RigidBodyHandle) -> &mut T {
        let (index, generation) = handle.into_raw_parts();
        if index as usize >= self.0.len() {
            self.0.resize_with(index as usize + 1, Default::default);
        }
        let slot = &mut self.0[index as usize];
        if slot.0 != generation {
            *slot = (generation, T::default());
        }
        &mut slot.1
    }
}
