//! One script, ready to be searched.

use substep_compat::Value;

use super::code::Code;
use super::constant::Evaluator;
use super::names::Names;
use super::owners::Owners;

pub(super) struct Parsed<'a> {
    /// Its path in the project.
    pub(super) name: &'a str,
    pub(super) code: &'a Code<'a>,
    pub(super) names: &'a Names<'a>,
    pub(super) owners: &'a Owners<'a>,
    pub(super) evaluator: &'a Evaluator<'a>,
}

/// A line that changes a setting.
pub(super) struct Change {
    pub(super) line: usize,
    pub(super) setting: String,
    /// `None` where it is known only when the game runs.
    pub(super) value: Option<Value>,
    /// The setting is one of the adapter's preset, not of the project's engine.
    pub(super) of_adapter: bool,
}
