//! Input that is true for one frame only.

use std::ops::Range;

use super::calls::Calls;
use super::code::Code;
use super::lexer::Kind;
use super::names::Names;

/// Unity's names for it, and those that games on any engine give to their own copies of them.
const COMMON: [&str; 12] = [
    "GetKeyDown",
    "GetKeyUp",
    "GetButtonDown",
    "GetButtonUp",
    "GetMouseButtonDown",
    "GetMouseButtonUp",
    "WasPressedThisFrame",
    "WasReleasedThisFrame",
    "WasPerformedThisFrame",
    "wasPressed",
    "wasReleased",
    "justPressed",
];

#[derive(Clone, Copy)]
pub(super) struct Presses<'a> {
    pub(super) code: &'a Code<'a>,
    pub(super) names: &'a Names<'a>,
    pub(super) engine: &'a Calls,
}

impl Presses<'_> {
    /// Whether `expression` asks for a press, itself or through a variable.
    pub(super) fn are_in(&self, expression: Range<usize>) -> bool {
        let code = self.code;
        code.tokens_of(expression).filter(|at| code.is(*at, Kind::Word)).any(|at| {
            let name = code.text(at);
            let path: &[&str] =
                if code.before(at, 2) == "this" { &["this", name] } else { &[name] };
            let write = self.names.lookup(path, at).and_then(|(binding, _)| binding.writes.last());
            let value = write.map_or(0..0, |write| write.at..code.expression_end(write.at));
            self.is_named_at(at) || code.tokens_of(value).any(|at| self.is_named_at(at))
        })
    }

    fn is_named_at(&self, at: usize) -> bool {
        let name = self.code.text(at);
        // `this.isKeyDown` is a game's own flag for a key that is held.
        let is_engines = self.code.before(at, 1) == "." && self.code.before(at, 2) != "this";
        COMMON.iter().any(|common| common.eq_ignore_ascii_case(name))
            || is_engines && self.engine.presses.contains(&name)
    }
}
