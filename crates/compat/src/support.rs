//! The TOML walker.

mod toml;

pub use toml::{Node, Table, parse_toml};
