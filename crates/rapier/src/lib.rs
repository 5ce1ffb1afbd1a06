//! Steps a rapier3d world as another game engine would.
