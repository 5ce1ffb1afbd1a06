//! A script's functions, and those among them that the engine calls in every frame.

use std::collections::HashMap;
use std::ops::Range;

use super::calls::Calls;
use super::code::Code;
use super::lexer::{Kind, Language};

/// More tokens than a return type has.
const MAX_TYPE: usize = 16;
/// Words after which a bracket and a block are no function.
const KEYWORDS: [&str; 9] =
    ["if", "for", "foreach", "while", "switch", "catch", "using", "lock", "fixed"];
/// They run their callback at once, so it is part of the function around it.
pub(super) const ITERATORS: [&str; 3] = ["forEach", "ForEach", "map"];
/// `this`, and the names under which older JavaScript keeps it for its callbacks.
const SELVES: [&str; 4] = ["this", "self", "that", "_this"];
/// Stands for the name of a loop that [`coroutine_loop`] finds.
const COROUTINE_LOOP: &str = "yield return null";

pub(super) struct Function<'a> {
    /// Empty for a callback that has none.
    pub(super) name: &'a str,
    /// Its first token, which may be `async` or `function`.
    start: usize,
    pub(super) parameters: Vec<&'a str>,
    pub(super) body: Range<usize>,
}

pub(super) struct Functions<'a> {
    code: &'a Code<'a>,
    /// In the script's order.
    all: Vec<Function<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Functions<'a> {
    pub(super) fn new(code: &'a Code<'a>) -> Self {
        let all: Vec<_> = (0..code.len())
            .filter_map(|at| function(code, at).or_else(|| coroutine_loop(code, at)))
            .collect();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (index, function) in all.iter().enumerate() {
            by_name.entry(function.name).or_default().push(index);
        }
        Self { code, all, by_name }
    }

    pub(super) fn starting_at(&self, at: usize) -> Option<&Function<'a>> {
        self.all.binary_search_by_key(&at, |function| function.start).ok().map(|i| &self.all[i])
    }

    /// The script's own function that the name at token `at` calls.
    pub(super) fn called_at(&self, at: usize) -> Option<&Function<'a>> {
        let code = self.code;
        let is_own = code.before(at, 1) != "." || SELVES.contains(&code.before(at, 2));
        self.named(code.text(at), at).filter(|_| is_own)
    }

    /// The one called `name` that is nearest to token `at`. A bundle has many of one name.
    fn named(&self, name: &str, at: usize) -> Option<&Function<'a>> {
        let indices = self.by_name.get(name)?;
        let next = indices.partition_point(|index| self.all[*index].start < at);
        let neighbours = indices[next.saturating_sub(1)..].iter().take(2);
        neighbours.map(|index| &self.all[*index]).min_by_key(|it| it.start.abs_diff(at))
    }

    /// Those that the engine calls once a frame, by their name or as a listener.
    pub(super) fn of_each_frame(&self, calls: &Calls) -> Vec<&Function<'a>> {
        // Unity calls only a method without parameters.
        let is_callback = |function: &&Function<'_>| {
            function.name == COROUTINE_LOOP
                || calls.frame_callbacks.contains(&function.name)
                    && (self.code.language != Language::CSharp || function.parameters.is_empty())
        };
        let listeners = (0..self.code.len()).filter_map(|at| self.frame_listener(at, calls));
        self.all.iter().filter(is_callback).chain(listeners).collect()
    }

    /// The function that the call at `at` subscribes to an event of every frame.
    fn frame_listener(&self, at: usize, calls: &Calls) -> Option<&Function<'a>> {
        let (code, method) = (self.code, self.code.text(at));
        if !matches!(method, "on" | "schedule") || code.text(at + 1) != "(" {
            return None;
        }
        let (event, listener) = match (method, &code.items(at + 1)[..]) {
            ("on", &[event, listener, ..]) => {
                (code.string(event).or_else(|| code.chain(event)?.names.pop())?, listener)
            }
            // Cocos runs a callback that has no interval in every frame.
            ("schedule", &[listener]) => (method, listener),
            ("schedule", &[listener, interval]) if code.text(interval) == "0" => (method, listener),
            _ => return None,
        };
        if !calls.frame_events.contains(&event) {
            return None;
        }
        self.starting_at(listener).or_else(|| {
            let names = code.chain(listener)?.names;
            self.named(names.iter().rfind(|name| **name != "bind")?, at)
        })
    }
}

/// The function whose parameters start at token `at`.
fn function<'a>(code: &Code<'a>, at: usize) -> Option<Function<'a>> {
    let (parameters, after) = if code.text(at) == "(" {
        (None, after_return_type(code, code.partner(at) + 1)?)
    } else if code.is(at, Kind::Word) && code.text(at + 1) == "=>" && code.before(at, 2) != ")" {
        (Some(vec![code.text(at)]), at + 1)
    } else {
        return None;
    };
    let body = match (code.text(after), code.text(after + 1)) {
        _ if KEYWORDS.contains(&code.before(at, 1)) => return None,
        ("{", _) => after + 1..code.partner(after),
        ("=>", "{") => after + 2..code.partner(after + 1),
        ("=>", _) => after + 1..code.expression_end(after + 1),
        _ => return None,
    };
    let is_keyword = |at: usize| matches!(code.text(at), "function" | "async");
    let previous = at.wrapping_sub(1);
    let is_named = code.is(previous, Kind::Word) && !is_keyword(previous);
    let mut start = if is_named { previous } else { at };
    while is_keyword(start.wrapping_sub(1)) {
        start -= 1;
    }
    let name = match code.before(start, 1) {
        "(" if ITERATORS.contains(&code.before(start, 2)) => return None,
        "=" | ":" => code.before(start, 2),
        _ if is_named => code.text(previous),
        _ => "",
    };
    let parameters = parameters.unwrap_or_else(|| parameter_names(code, at));
    Some(Function { name, start, parameters, body })
}

/// The loop whose bracket is at token `at`, if it waits for the next frame in each turn. Its body
/// then runs as `Update` does.
fn coroutine_loop<'a>(code: &Code<'a>, at: usize) -> Option<Function<'a>> {
    let open = code.partner(at) + 1;
    if !matches!(code.before(at, 1), "while" | "for") || code.text(open) != "{" {
        return None;
    }
    let body = open + 1..code.partner(open);
    let waits = |at: usize| {
        let words = [0, 1, 2, 3].map(|ahead| code.text(at + ahead));
        matches!(words, ["yield", "return", "null", _] | ["yield", _, "new", "WaitForEndOfFrame"])
    };
    let name = COROUTINE_LOOP;
    let is_one = code.outermost(body.clone()).any(waits);
    is_one.then(|| Function { name, start: at, parameters: Vec::new(), body })
}

fn after_return_type(code: &Code<'_>, at: usize) -> Option<usize> {
    if code.text(at) != ":" {
        return Some(at);
    }
    (at..at + MAX_TYPE).find(|at| matches!(code.text(*at), "{" | "=>" | ";" | "," | ")"))
}

fn parameter_names<'a>(code: &Code<'a>, open: usize) -> Vec<&'a str> {
    let ends_name = |at: &usize| matches!(code.text(at + 1), "," | ")" | ":" | "=" | "?");
    let name = |item| (item..item + MAX_TYPE).find(ends_name).map_or("", |at| code.text(at));
    code.items(open).into_iter().map(name).collect()
}
