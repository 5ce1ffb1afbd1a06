//! The conditions and loops that decide how often a call in a function runs.

use std::ops::Range;

use super::code::{Code, MAX_DEPTH};
use super::functions::{Function, ITERATORS};
use super::lexer::Kind;
use super::names::Names;

/// More early exits than a block has. Each is looked into again for every call below it.
const MAX_EXITS: usize = 8;
/// Input that is true for one frame only, in Unity, PlayCanvas and Galacean.
const PRESSES: [&str; 20] = [
    "GetKeyDown",
    "GetKeyUp",
    "GetButtonDown",
    "GetButtonUp",
    "GetMouseButtonDown",
    "GetMouseButtonUp",
    "anyKeyDown",
    "Began",
    "Ended",
    "triggered",
    "wasPressedThisFrame",
    "wasReleasedThisFrame",
    "WasPressedThisFrame",
    "WasReleasedThisFrame",
    "wasPressed",
    "wasReleased",
    "isKeyDown",
    "isKeyUp",
    "isPointerDown",
    "isPointerUp",
];

/// How often a call runs, each time that its function does.
#[derive(Clone, Copy, Default)]
pub(super) struct Frequency {
    pub(super) conditional: bool,
    pub(super) in_loop: bool,
    /// It does not follow the frames: it answers a press, clears the flag or timer that lets it
    /// run, or is paid from the script's own backlog.
    pub(super) by_event_or_clock: bool,
}

pub(super) struct Guards<'a> {
    pub(super) code: &'a Code<'a>,
    pub(super) names: &'a Names<'a>,
    /// The function that holds the call.
    pub(super) function: &'a Function<'a>,
    /// The script's own function that is called, which may be the one to clear a flag.
    pub(super) callee: Option<&'a Function<'a>>,
}

impl Guards<'_> {
    /// Adds what the function puts around token `at` to what its callers did.
    pub(super) fn around(&self, mut at: usize, mut found: Frequency) -> Frequency {
        let Self { code, function, .. } = *self;
        for _ in 0..MAX_DEPTH {
            let open = code.enclosing(at).filter(|open| *open >= function.body.start);
            let first = open.map_or(function.body.start, |open| open + 1);
            let start = code.statement_start(at).max(first);
            self.note_heads(start..at, &mut found);
            self.note_exits(first..start, &mut found);
            let Some(open) = open else { break };
            at = open;
        }
        // A game's own `fixedUpdate`, which a clock of the game calls as often as it is due.
        let is_fixed = |callee: &Function<'_>| callee.name.to_ascii_lowercase().contains("fixed");
        found.by_event_or_clock |=
            self.callee.is_some_and(is_fixed) && (found.in_loop || found.conditional);
        found
    }

    /// `before` is the part of a statement before the call, or before a bracket that holds it.
    fn note_heads(&self, before: Range<usize>, found: &mut Frequency) {
        let code = self.code;
        let guarded = before.end..code.expression_end(before.end);
        for at in code.outermost(before.clone()) {
            match code.text(at) {
                "if" if at + 1 < before.end => {
                    found.conditional = true;
                    found.by_event_or_clock |=
                        self.holds_once(at + 2..code.partner(at + 1), &guarded);
                }
                "&&" if !matches!(code.before(before.start, 2), "if" | "while") => {
                    found.conditional = true;
                    found.by_event_or_clock |= self.holds_once(before.start..at, &guarded);
                }
                "else" | "switch" | "?" => found.conditional = true,
                "while" if at + 1 < before.end => {
                    found.in_loop = true;
                    found.by_event_or_clock |=
                        self.is_drained(at + 2..code.partner(at + 1), &guarded);
                }
                "for" | "foreach" | "do" => found.in_loop = true,
                word => found.in_loop |= ITERATORS.contains(&word),
            }
        }
    }

    /// `if (...) return;` among the `earlier` statements of a block guards all that follows.
    fn note_exits(&self, earlier: Range<usize>, found: &mut Frequency) {
        let code = self.code;
        let exits = |at: &usize| {
            let close = code.partner(at + 1);
            let branch = match code.text(close + 1) {
                "{" => close + 2..code.partner(close + 1),
                _ => close + 1..close + 2,
            };
            code.outermost(branch).any(|at| matches!(code.text(at), "return" | "continue"))
        };
        let ifs = code.outermost(earlier).filter(|at| code.text(*at) == "if");
        for at in ifs.filter(exits).take(MAX_EXITS) {
            let condition = at + 2..code.partner(at + 1);
            let rest = condition.end..self.function.body.end;
            let negated =
                |at: usize| code.text(at) == "!" && self.is_press(code.chain_span(at + 1));
            found.conditional = true;
            found.by_event_or_clock |=
                code.tokens_of(condition.clone()).any(negated) || self.is_reset(condition, &rest);
        }
    }

    /// Whether `condition` cannot hold in one frame after another.
    fn holds_once(&self, condition: Range<usize>, guarded: &Range<usize>) -> bool {
        let ors = self.code.outermost(condition.clone()).filter(|at| self.code.text(*at) == "||");
        let mut start = condition.start;
        ors.chain([condition.end]).all(|end| {
            let alternative = std::mem::replace(&mut start, end + 1)..end;
            self.is_press(alternative.clone()) || self.is_reset(alternative, guarded)
        })
    }

    /// Whether it asks for a press, itself or through a variable.
    fn is_press(&self, condition: Range<usize>) -> bool {
        let code = self.code;
        let names_press = |at: usize| PRESSES.contains(&code.text(at));
        code.tokens_of(condition).filter(|at| code.is(*at, Kind::Word)).any(|at| {
            let name = code.text(at);
            let path: &[&str] =
                if code.before(at, 2) == "this" { &["this", name] } else { &[name] };
            let write = self.names.lookup(path, at).and_then(|(binding, _)| binding.writes.last());
            let value = write.map_or(0..0, |write| write.at..code.expression_end(write.at));
            names_press(at) || code.tokens_of(value).any(names_press)
        })
    }

    /// Whether the `guarded` code sets back a flag or a timer that `condition` tests.
    fn is_reset(&self, condition: Range<usize>, guarded: &Range<usize>) -> bool {
        let code = self.code;
        let tested: Vec<&str> = code.tokens_of(condition).map(|at| code.text(at)).collect();
        let resets = |at: usize| match (code.text(at + 1), code.text(at + 2)) {
            ("=", "true" | "false" | "null") => true,
            // `speed.y = 0` before a push sets no timer back.
            ("=", _) if matches!(code.text(at), "x" | "y" | "z") => false,
            ("=", _) => {
                let mut value = code.tokens_of(at + 2..code.expression_end(at + 2));
                code.is(at + 2, Kind::Number) || value.any(|at| is_of_time(code.text(at)))
            }
            // Fuel that burns down is no timer.
            ("-=", _) => is_of_time(code.text(at)),
            _ => false,
        };
        let callee = self.callee.map_or(0..0, |callee| callee.body.clone());
        let mut tokens = code.tokens_of(guarded.clone()).chain(code.tokens_of(callee));
        tokens.any(|at| code.is(at, Kind::Word) && resets(at) && tested.contains(&code.text(at)))
            || self.is_cleared_afterwards(&tested, guarded.end)
    }

    /// Whether the function clears a `tested` flag after token `from`, and never raises it.
    fn is_cleared_afterwards(&self, tested: &[&str], from: usize) -> bool {
        let (code, body) = (self.code, &self.function.body);
        let gets = |at: usize, value: &str| code.text(at + 1) == "=" && code.text(at + 2) == value;
        let mut cleared = code.tokens_of(from..body.end).filter(|at| gets(*at, "false"));
        cleared.find(|at| tested.contains(&code.text(*at))).is_some_and(|flag| {
            let raises = |at: usize| code.text(at) == code.text(flag) && gets(at, "true");
            !code.tokens_of(body.clone()).any(raises)
        })
    }

    /// Whether the `guarded` loop takes from what its `condition` tests.
    fn is_drained(&self, condition: Range<usize>, guarded: &Range<usize>) -> bool {
        let code = self.code;
        let tested: Vec<&str> = code.tokens_of(condition).map(|at| code.text(at)).collect();
        code.tokens_of(guarded.clone())
            .any(|at| code.text(at + 1) == "-=" && tested.contains(&code.text(at)))
    }
}

fn is_of_time(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let parts = ["time", "now", "cooldown", "interval", "elapsed", "accum"];
    !name.contains("delta") && parts.iter().any(|part| name.contains(part))
}
