//! Replays, verifies, diffs, ports and checks game engines' physics stepping.

mod simulate;
mod timeline;
