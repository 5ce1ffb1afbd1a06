//! The pushes and steps that a script makes in every frame.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use super::calls::Calls;
use super::code::Code;
use super::flags::Flags;
use super::frame_time::FrameTime;
use super::functions::{Function, Functions};
use super::guards::{Guards, Route};
use super::names::Names;
use super::presses::Presses;

/// How many calls of one script are looked into. Each costs a search of the code around it.
const MAX_CALLS: usize = 4096;

/// Parts of the names of calls that bring a new object into the world.
const SPAWNERS: [&str; 3] = ["instantiate", "spawn", "pool"];

/// A call that the engine's frame leads to.
pub(super) struct FrameCall {
    pub(super) conditional: bool,
    pub(super) in_loop: bool,
    /// An argument is multiplied by the frame's time.
    pub(super) scaled: bool,
}

/// A function that runs in a frame, and what its callers have settled.
struct Visit<'a> {
    function: &'a Function<'a>,
    route: Route<'a>,
    time: FrameTime<'a>,
}

/// Follows the engine's callbacks into the script's own functions. The keys are the tokens of the
/// methods' names.
pub(super) fn calls<'a>(
    code: &'a Code<'a>,
    names: &'a Names<'a>,
    engine: &'a Calls,
) -> HashMap<usize, FrameCall> {
    let functions = Functions::new(code);
    let presses = Presses { code, names, engine };
    let mut queue = VecDeque::new();
    for function in functions.of_each_frame(engine) {
        let mut time = FrameTime::default();
        function.parameters.iter().take(1).for_each(|dt| time.mark(dt, true));
        queue.push_back(Visit { function, route: Route::default(), time });
    }
    let (mut found, mut visited, mut examined) = (HashMap::new(), HashSet::new(), 0);
    while let Some(Visit { function, route, mut time }) = queue.pop_front() {
        if examined == MAX_CALLS || !visited.insert(function.body.start) {
            continue;
        }
        let flags = Flags::new(function, &functions, presses);
        let guards = Guards { code, function, presses, flags };
        let mut next = function.body.start;
        while next < function.body.end && examined < MAX_CALLS {
            let at = next;
            // A function within runs only where something calls it.
            next = functions.starting_at(at).map_or(at + 1, |inner| inner.body.end);
            time.follow(code, at);
            if next != at + 1 || code.text(at + 1) != "(" {
                continue;
            }
            let (method, helper) = (code.text(at), functions.called_at(at));
            if helper.is_none() && engine.push(method).is_none() && !engine.may_step(method) {
                continue;
            }
            examined += 1;
            let Some(route) = guards.route_to(at, route.clone(), &time) else { continue };
            let Route { conditional, in_loop, .. } = route;
            match helper {
                // A game's own `fixedUpdate`, which the game's clock calls as often as it is due.
                Some(helper) if is_fixed_update(helper) && (in_loop || conditional) => {}
                Some(function) => {
                    let time = passed_on(code, &time, at + 1, function);
                    queue.push_back(Visit { function, route, time });
                }
                None if is_on_new_body(code, names, code.statement_start(at)..at, function, 0) => {}
                None => {
                    let scaled = time.scales(code, at + 2..code.partner(at + 1));
                    found.insert(at, FrameCall { conditional, in_loop, scaled });
                }
            }
        }
    }
    found
}

fn is_fixed_update(function: &Function<'_>) -> bool {
    function.name.to_ascii_lowercase().contains("fixed")
}

/// What `helper` knows of the frame's time, when it gets the arguments in the bracket at `open`.
fn passed_on<'a>(
    code: &Code<'a>,
    time: &FrameTime<'a>,
    open: usize,
    helper: &Function<'a>,
) -> FrameTime<'a> {
    let mut passed = time.clone();
    for (parameter, argument) in helper.parameters.iter().zip(code.items(open)) {
        passed.mark(parameter, time.scales(code, argument..code.expression_end(argument)));
    }
    passed
}

/// Whether the expression in `range` gives what `function` has just spawned. A gun that fires in
/// every frame still pushes each bullet only once.
fn is_on_new_body<'a>(
    code: &Code<'a>,
    names: &Names<'a>,
    range: Range<usize>,
    function: &Function<'a>,
    depth: usize,
) -> bool {
    const MAX_ALIASES: usize = 4;
    let spawns = |at: usize| {
        let name = code.text(at).to_ascii_lowercase();
        matches!(code.text(at + 1), "(" | "<" | ".")
            && SPAWNERS.iter().any(|part| name.contains(part))
    };
    let written = |at: usize| {
        let write = names.lookup(&[code.text(at)], at)?.0.writes.last()?.at;
        function.body.contains(&write).then(|| write..code.expression_end(write))
    };
    if depth > 0 && code.outermost(range.clone()).any(spawns) {
        return true;
    }
    let mut variables = code.outermost(range).filter(|at| code.before(*at, 1) != ".");
    let value = variables.find_map(written).filter(|_| depth < MAX_ALIASES);
    value.is_some_and(|value| is_on_new_body(code, names, value, function, depth + 1))
}
