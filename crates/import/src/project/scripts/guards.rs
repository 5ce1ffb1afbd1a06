//! The conditions and loops that decide whether a call runs in one frame after another.

use std::ops::Range;

use super::code::{Code, MAX_DEPTH};
use super::flags::{Flags, Reset};
use super::frame_time::FrameTime;
use super::functions::{Function, ITERATORS};
use super::lexer::Kind;
use super::presses::Presses;

/// More early exits than a block has. Each is looked into again for every call below it.
const MAX_EXITS: usize = 8;
/// How many conditions, and how many resets, a function hands on to those that it calls.
const MAX_HANDED_ON: usize = 16;

/// What stands between the engine's frame and a call that can run in each frame.
#[derive(Clone, Default)]
pub(super) struct Route<'a> {
    pub(super) conditional: bool,
    pub(super) in_loop: bool,
    /// A function further down may yet set back what these test.
    conditions: Vec<Condition<'a>>,
    /// What the callers set back once the call has returned.
    later_resets: Vec<Reset<'a>>,
}

/// A test that a call must pass.
#[derive(Clone)]
struct Condition<'a> {
    /// Its first token; 0 for one in a caller.
    at: usize,
    /// For each way to pass it that needs no press, the variables that it tests.
    ways: Vec<Vec<&'a str>>,
}

impl Condition<'_> {
    /// Whether it cannot hold again in the next frame.
    fn holds_once(&self, resets: &[Reset<'_>]) -> bool {
        let resets = || resets.iter().filter(|reset| reset.at > self.at);
        self.ways.iter().all(|tested| resets().any(|reset| tested.contains(&reset.name)))
    }
}

/// Looks at the code around the calls of one function.
pub(super) struct Guards<'a> {
    pub(super) code: &'a Code<'a>,
    pub(super) function: &'a Function<'a>,
    pub(super) presses: Presses<'a>,
    pub(super) flags: Flags<'a>,
}

impl<'a> Guards<'a> {
    /// The `route` of the function's callers, and on to the call at token `call`. It is `None` if
    /// that call does not follow the frames: it answers a press, sets back the flag or timer that
    /// lets it run, or is paid from the script's own backlog.
    pub(super) fn route_to(
        &self,
        call: usize,
        mut route: Route<'a>,
        time: &FrameTime<'a>,
    ) -> Option<Route<'a>> {
        let (code, body) = (self.code, &self.function.body);
        let (mut at, mut resets) = (call, std::mem::take(&mut route.later_resets));
        for _ in 0..MAX_DEPTH {
            let open = code.enclosing(at).filter(|open| *open >= body.start);
            let block = open.map_or(body.clone(), |open| open + 1..code.partner(open));
            let block = self.case_around(at, block)?;
            let start = code.statement_start(at).max(block.start);
            self.note_heads(start..at, &mut route)?;
            self.note_exits(block.start..start, &mut route);
            resets.extend(self.flags.resets_in(block, time));
            let Some(open) = open else { break };
            at = open;
        }
        if route.conditions.iter().any(|condition| condition.holds_once(&resets)) {
            return None;
        }
        route.conditions.truncate(MAX_HANDED_ON);
        route.conditions.iter_mut().for_each(|condition| condition.at = 0);
        let later = resets.into_iter().filter(|reset| reset.at > call).take(MAX_HANDED_ON);
        route.later_resets = later.map(|reset| Reset { at: usize::MAX, ..reset }).collect();
        Some(route)
    }

    /// The `case` of `block` that holds token `at`, or else all of it. `None` if that is a press.
    fn case_around(&self, at: usize, block: Range<usize>) -> Option<Range<usize>> {
        let code = self.code;
        let is_label = |at: &usize| matches!(code.text(*at), "case" | "default");
        let Some(label) = code.outermost(block.start..at).filter(is_label).last() else {
            return Some(block);
        };
        let end = code.outermost(at..block.end).find(is_label).unwrap_or(block.end);
        (!self.presses.are_in(code.chain_span(label + 1))).then_some(label..end)
    }

    /// `before` is the part of a statement before the call, or before a bracket that holds it.
    /// Gives `None` for a loop that works off a backlog.
    fn note_heads(&self, before: Range<usize>, route: &mut Route<'a>) -> Option<()> {
        let code = self.code;
        for at in code.outermost(before.clone()) {
            let bracket = at + 2..code.partner(at + 1);
            match code.text(at) {
                "if" | "switch" if at + 1 < before.end => self.note_condition(bracket, route),
                "&&" if !matches!(code.before(before.start, 2), "if" | "while") => {
                    self.note_condition(before.start..at, route);
                }
                "else" | "?" => route.conditional = true,
                "while" if at + 1 < before.end => {
                    if self.is_drained(bracket, before.end..code.expression_end(before.end)) {
                        return None;
                    }
                    route.in_loop = true;
                }
                "for" | "foreach" | "do" => route.in_loop = true,
                word => route.in_loop |= ITERATORS.contains(&word),
            }
        }
        Some(())
    }

    fn note_condition(&self, test: Range<usize>, route: &mut Route<'a>) {
        let ors = self.code.outermost(test.clone()).filter(|at| self.code.text(*at) == "||");
        let (mut start, mut ways) = (test.start, Vec::new());
        for end in ors.chain([test.end]) {
            if !self.presses.are_in(start..end) {
                ways.push(self.tested(start..end));
            }
            start = end + 1;
        }
        route.conditional = true;
        route.conditions.push(Condition { at: test.start, ways });
    }

    /// `if (...) return;` among the `earlier` statements of a block guards all that follows.
    fn note_exits(&self, earlier: Range<usize>, route: &mut Route<'a>) {
        let code = self.code;
        let exits = |at: &usize| {
            let close = code.partner(at + 1);
            let branch = match code.text(close + 1) {
                "{" => close + 2..code.partner(close + 1),
                _ => close + 1..close + 2,
            };
            code.outermost(branch).any(|at| matches!(code.text(at), "return" | "continue"))
        };
        let lacks_press =
            |at: usize| code.text(at) == "!" && self.presses.are_in(code.chain_span(at + 1));
        let ifs = code.outermost(earlier).filter(|at| code.text(*at) == "if");
        for at in ifs.filter(exits).take(MAX_EXITS) {
            let test = at + 2..code.partner(at + 1);
            let needs_press = code.tokens_of(test.clone()).any(lacks_press);
            let ways = if needs_press { Vec::new() } else { vec![self.tested(test)] };
            route.conditional = true;
            route.conditions.push(Condition { at, ways });
        }
    }

    /// The variables in `test` that keep their values from one frame to the next.
    fn tested(&self, test: Range<usize>) -> Vec<&'a str> {
        let words = self.code.tokens_of(test).filter(|at| self.code.is(*at, Kind::Word));
        let kept = words.filter(|at| !self.flags.is_raised_before(self.code.text(*at), *at));
        kept.map(|at| self.code.text(at)).collect()
    }

    /// Whether a loop's `body` takes from what its `test` asks for.
    fn is_drained(&self, test: Range<usize>, body: Range<usize>) -> bool {
        let code = self.code;
        let tested: Vec<&str> = code.tokens_of(test).map(|at| code.text(at)).collect();
        code.tokens_of(body).any(|at| code.text(at + 1) == "-=" && tested.contains(&code.text(at)))
    }
}
