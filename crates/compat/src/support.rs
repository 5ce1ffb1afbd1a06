//! What substep's other crates share to read files and word errors alike. Not a stable API.

mod source;
mod suggest;
mod toml;
mod words;

pub use source::{Source, decode};
pub use suggest::{quoted_list, unknown};
pub use toml::{Node, Table, parse_toml};
pub use words::{counted, one_line};
