//! Finds what one script does to physics: its pushes, manual steps and hooks on the clock.

use std::collections::HashMap;

use substep_model::{Push, ScriptAction, ScriptFinding, StepLength};

use super::calls::{Calls, Methods};
use super::code::Chain;
use super::each_frame::{self, FrameCall};
use super::parsed::Parsed;

/// The settings that hold the length of a step.
const STEP_SETTINGS: [&str; 3] = ["fixedTimeStep", "fixedDeltaTime", "FIXED_TIME_STEP"];

struct Finder<'a> {
    script: &'a Parsed<'a>,
    engine: &'a Calls,
    in_frame: HashMap<usize, FrameCall>,
}

pub(super) fn find<'a>(script: &'a Parsed<'a>, engine: &'a Calls) -> Vec<ScriptFinding> {
    let code = script.code;
    let finder = Finder { script, engine, in_frame: each_frame::calls(code, script.names, engine) };
    let mut found = Vec::new();
    for (&at, call) in &finder.in_frame {
        found.extend(finder.push(at, call).map(|action| (at, code.text(at).to_owned(), action)));
    }
    for (at, chain) in code.chains() {
        found.extend(finder.on_engine(&chain, at).map(|(name, action)| (chain.last, name, action)));
    }
    found.sort_by_key(|(at, ..)| *at);
    let finding = |(at, name, action)| ScriptFinding::new(script.name, code.line(at), name, action);
    found.into_iter().map(finding).collect()
}

impl<'a> Finder<'a> {
    fn push(&self, at: usize, call: &FrameCall) -> Option<ScriptAction> {
        let code = self.script.code;
        // Unity says in the last argument whether a push acts at once.
        let at_once = matches!(code.before(code.partner(at + 1), 1), "Impulse" | "VelocityChange");
        let push = match self.engine.push(code.text(at))? {
            Push::Force if at_once => Push::Impulse,
            Push::Torque if at_once => Push::AngularImpulse,
            push => push,
        };
        let (scaled, conditional) = (call.scaled, call.conditional);
        Some(ScriptAction::PushEachFrame { push, scaled, conditional })
    }

    /// What `chain` does, if it calls or replaces a part of the engine, and that part's name.
    fn on_engine(&self, chain: &Chain<'a>, at: usize) -> Option<(String, ScriptAction)> {
        let code = self.script.code;
        let (&last, owner) = chain.names.split_last()?;
        let (owner, member, call) = if code.before(at, 2) == "defineProperty" {
            (&chain.names[..], code.string(chain.end + 1)?, None)
        } else if chain.call.is_some() || code.assigns(chain.end) {
            (owner, last, chain.call)
        } else {
            return None;
        };
        let is_among = |methods: &[Methods]| {
            methods.iter().any(|(spellings, names)| {
                names.contains(&member) && self.script.owners.holds(spellings, owner, member, at)
            })
        };
        let action = match (is_among(self.engine.steps), call) {
            (true, Some(open)) => self.step(chain.last, open),
            (true, None) => ScriptAction::ClockHook,
            (false, _) if is_among(self.engine.clock) => ScriptAction::ClockHook,
            (false, _) => return None,
        };
        let owner = owner.iter().filter(|name| !matches!(**name, "this" | "cc" | "pc"));
        let names: Vec<&str> = owner.copied().chain([member]).collect();
        Some((names[names.len().saturating_sub(3)..].join("."), action))
    }

    fn step(&self, method: usize, open: usize) -> ScriptAction {
        let call = self.in_frame.get(&method);
        let seconds = self.script.evaluator.value(open + 1).and_then(|value| value.number());
        let length = match seconds.filter(|seconds| seconds.is_finite()) {
            _ if call.is_some_and(|call| call.scaled) => StepLength::FrameTime,
            Some(seconds) => StepLength::Seconds(seconds),
            None if self.is_engine_step(open + 1) => StepLength::EngineStep,
            None => StepLength::Unknown,
        };
        ScriptAction::ManualStep { length, each_frame: call.is_some_and(|it| !it.in_loop) }
    }

    /// Whether the expression at `at` is the setting for the step, or a constant that holds it.
    fn is_engine_step(&self, at: usize) -> bool {
        let Parsed { code, names, .. } = self.script;
        let alone = |at| code.chain(at).filter(|chain| chain.end == code.expression_end(at));
        let Some(mut chain) = alone(at) else { return false };
        if let Some((binding, _)) =
            names.lookup(&chain.names, at).filter(|it| it.1 == chain.names.len())
        {
            let Some(value) = binding.only_value().and_then(alone) else { return false };
            chain = value;
        }
        chain.names.last().is_some_and(|name| STEP_SETTINGS.contains(name))
    }
}
