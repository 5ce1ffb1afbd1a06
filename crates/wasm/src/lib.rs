//! The WebAssembly module of the npm package `substep`.
//!
//! A [`Handle`] is what `js/stepper.ts` offers to users. A [`World`] applies a preset's rules for
//! bodies inside another engine, for `js/rules`.

mod handle;
mod tables;
mod world;

pub use handle::{Handle, preset_name};
pub use world::World;
