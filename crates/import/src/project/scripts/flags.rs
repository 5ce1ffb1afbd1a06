//! The flags, states and timers by which a script makes something happen once.

use std::collections::HashMap;
use std::ops::Range;

use super::code::Code;
use super::frame_time::FrameTime;
use super::functions::{Function, Functions};
use super::lexer::Kind;
use super::presses::Presses;

/// More than one block sets back, or calls helpers to do so.
const MAX_RESETS: usize = 16;

/// A statement that sets back the variable `name`.
#[derive(Clone, Copy)]
pub(super) struct Reset<'a> {
    pub(super) name: &'a str,
    /// Its token, or that of the call that leads to it.
    pub(super) at: usize,
}

/// What one function does to its flags.
pub(super) struct Flags<'a> {
    code: &'a Code<'a>,
    functions: &'a Functions<'a>,
    /// Where the function first gives a variable a new value that no press decides.
    raised: HashMap<&'a str, usize>,
}

impl<'a> Flags<'a> {
    pub(super) fn new(
        function: &Function<'a>,
        functions: &'a Functions<'a>,
        presses: Presses<'a>,
    ) -> Self {
        let code = presses.code;
        let raises = |&at: &usize| {
            let value = at + 2..code.expression_end(at + 2);
            let block = code.enclosing(at).filter(|open| *open >= function.body.start);
            !matches!(code.text(at + 2), "false" | "null" | "0" | "0f")
                && !code.tokens_of(value.clone()).any(|part| is_same_variable(code, part, at))
                && !presses.are_in(code.statement_start(at)..value.end)
                && !block.is_some_and(|open| presses.are_in(code.statement_start(open)..open))
        };
        let writes = code.tokens_of(function.body.clone()).filter(|at| code.text(at + 1) == "=");
        let mut raised = HashMap::new();
        for at in writes.filter(raises) {
            raised.entry(code.text(at)).or_insert(at);
        }
        Self { code, functions, raised }
    }

    /// Whether `name` gets a new value in each frame before token `at`, so that no reset lasts.
    pub(super) fn is_raised_before(&self, name: &str, at: usize) -> bool {
        self.raised.get(name).is_some_and(|raised| *raised < at)
    }

    /// The resets that `block` makes whenever it runs, itself or in the helpers that it calls.
    pub(super) fn resets_in(&self, block: Range<usize>, time: &FrameTime<'a>) -> Vec<Reset<'a>> {
        let code = self.code;
        let mut resets: Vec<_> = self.own_resets(block.clone(), time).collect();
        let calls = code.outermost(block).filter(|at| code.text(at + 1) == "(");
        let helpers = calls.filter_map(|at| Some((at, self.functions.called_at(at)?)));
        for (at, helper) in helpers.take(MAX_RESETS).filter(|(at, _)| self.always_runs(*at)) {
            let inner = self.own_resets(helper.body.clone(), time);
            resets.extend(inner.map(|reset| Reset { at, ..reset }));
        }
        resets
    }

    fn own_resets(
        &self,
        block: Range<usize>,
        time: &FrameTime<'a>,
    ) -> impl Iterator<Item = Reset<'a>> {
        let writes = self.code.outermost(block).filter(|at| self.sets_back(*at, time));
        let resets = writes.take(MAX_RESETS).filter(|at| self.always_runs(*at));
        resets.map(|at| Reset { name: self.code.text(at), at })
    }

    /// Whether the statement around `at` has no condition of its own.
    fn always_runs(&self, at: usize) -> bool {
        let mut head = self.code.outermost(self.code.statement_start(at)..at);
        !head.any(|at| matches!(self.code.text(at), "if" | "else" | "&&" | "?"))
    }

    fn sets_back(&self, at: usize, time: &FrameTime<'a>) -> bool {
        let (code, name) = (self.code, self.code.text(at));
        let operator = code.text(at + 1);
        // `speed.y = 0` before a push sets no timer back.
        if !matches!(operator, "=" | "+=" | "-=") || matches!(name, "x" | "y" | "z") {
            return false;
        }
        let value = at + 2..code.expression_end(at + 2);
        // What moves by the frame's time is running, as the timer of a held jump is.
        if time.scales(code, value.clone()) {
            return false;
        }
        let is_time = code.tokens_of(value).any(|at| is_of_time(code.text(at)));
        match operator {
            "=" => is_time || is_constant(code, at + 2),
            "-=" => is_time || is_of_time(name),
            _ => is_time,
        }
    }
}

fn is_same_variable(code: &Code<'_>, first: usize, second: usize) -> bool {
    let owner = |at| (code.before(at, 1) == ".").then(|| code.before(at, 2));
    code.text(first) == code.text(second) && owner(first) == owner(second)
}

/// Whether the value at `at` is a literal, or a member of an enum such as `State.Falling`.
fn is_constant(code: &Code<'_>, at: usize) -> bool {
    let is_member = |names: &[&str]| {
        names.len() > 1 && names.iter().all(|name| name.starts_with(char::is_uppercase))
    };
    matches!(code.text(at), "true" | "false" | "null")
        || code.is(at, Kind::Number)
        || code.is(at, Kind::Text)
        || code.chain(at).is_some_and(|chain| chain.call.is_none() && is_member(&chain.names))
}

fn is_of_time(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let parts = ["time", "now", "cooldown", "interval", "elapsed", "accum"];
    !name.contains("delta") && parts.iter().any(|part| name.contains(part))
}
