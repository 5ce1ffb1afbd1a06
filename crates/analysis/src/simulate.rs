//! Scenes, simulated.
