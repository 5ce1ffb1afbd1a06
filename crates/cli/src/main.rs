//! The `substep` command.

fn main() {}
