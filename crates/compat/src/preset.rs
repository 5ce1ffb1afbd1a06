//! Presets: how their files are read, and how settings then become rules.

mod definition;
mod load;
mod read;
mod read_earlier;
mod read_port;
mod read_rules;
mod read_settings;
mod resolve;
mod walker;

pub(crate) use definition::{Choices, Loaded, Preset};
pub(crate) use load::{builtin, from_file, from_text};
pub(crate) use resolve::effective;
