//! Finds the places where one script changes the engine's settings.

use super::code::Chain;
use super::constant::{Constant, loosely};
use super::dialect::Dialect;
use super::members::Member;
use super::parsed::{Change, Parsed};

struct Finder<'a> {
    script: &'a Parsed<'a>,
    dialect: &'a Dialect,
    members: &'a [Member],
    found: Vec<Change>,
}

pub(super) fn find<'a>(
    script: &'a Parsed<'a>,
    dialect: &'a Dialect,
    members: &'a [Member],
) -> Vec<Change> {
    let mut finder = Finder { script, dialect, members, found: Vec::new() };
    for (at, chain) in script.code.chains() {
        let known = finder.found.len();
        finder.visit(&chain, at);
        if let Some(cast) = chain.as_cast().filter(|_| finder.found.len() == known) {
            finder.visit(&cast, at);
        }
    }
    finder.found
}

impl<'a> Finder<'a> {
    fn visit(&mut self, chain: &Chain<'a>, at: usize) {
        let Parsed { code, evaluator, .. } = *self.script;
        let end = chain.end;
        let Some((&last, owner)) = chain.names.split_last() else { return };
        if let Some(open) = chain.call {
            return self.visit_call(owner, last, at, open);
        }
        if code.assigns(end) || matches!(code.before(at, 1), "++" | "--") {
            let value = || (code.text(end) == "=").then(|| evaluator.value(end + 1))?;
            self.note(owner, last, at, value);
            if let ([owner @ .., vector], "x" | "y" | "z") = (owner, last) {
                self.note(owner, vector, at, || None);
            }
        } else if code.text(end) == "," && code.before(at, 1) == "(" {
            match (code.before(at, 2), code.text(end + 1)) {
                ("assign", "{") => self.visit_object(&chain.names, at, end + 1),
                ("tween_property" | "interpolate_property", _) => {
                    self.note(&chain.names, code.string(end + 1).unwrap_or_default(), at, || None);
                }
                _ => {}
            }
        }
    }

    fn visit_call(&mut self, owner: &[&'a str], method: &str, at: usize, open: usize) {
        let Parsed { code, evaluator, .. } = *self.script;
        match (owner, method, code.string(open + 1)) {
            (_, "resetConfiguration", _) if code.text(open + 1) == "{" => {
                self.visit_object(owner, at, open + 1);
            }
            (_, "set" | "Set", Some(member)) => {
                self.note(owner, member, at, || evaluator.value(open + 3));
            }
            ([owner @ .., vector], "set" | "copy" | "copyFrom", _) => {
                let counts = self.dialect.vectors_are_live;
                self.note(owner, vector, at, || counts.then(|| evaluator.arguments(open))?);
            }
            _ => {
                if let Some(member) = method.strip_prefix("set").or(method.strip_prefix("Set")) {
                    self.note(owner, member, at, || evaluator.arguments(open));
                }
            }
        }
    }

    /// The object literal at `open` is copied to `owner`.
    fn visit_object(&mut self, owner: &[&'a str], at: usize, open: usize) {
        let Parsed { code, evaluator, .. } = *self.script;
        for key in code.items(open) {
            let value = if code.text(key + 1) == ":" { key + 2 } else { key };
            let (member, known) = (code.string(key).unwrap_or(code.text(key)), self.found.len());
            self.note(owner, member, at, || evaluator.value(value));
            self.found[known..].iter_mut().for_each(|found| found.line = code.line(key));
        }
    }

    /// Notes that `owner.member`, at token `at`, gets `value`, if that is one of the settings.
    fn note(
        &mut self,
        owner: &[&'a str],
        member: &str,
        at: usize,
        value: impl FnOnce() -> Option<Constant>,
    ) {
        let (name, owners) = (loosely(member), self.script.owners);
        let is_reached = |known: &&Member| {
            owners.holds(known.holder.spellings, owner, member, at)
                || known.is_distinctive()
                    && owners.holds(known.holder.shared_spellings, owner, member, at)
        };
        let mut alike = self.members.iter().filter(|known| known.name == name);
        let Some(known) = alike.find(is_reached) else { return };
        let value = value().map(|value| match value {
            // Unity's obsolete `autoSimulation`.
            Constant::Bool(on) if known.setting == "simulationMode" => {
                if on { "FixedUpdate" } else { "Script" }.into()
            }
            value => value.into_value(known.holder.units_per_metre),
        });
        let (line, setting) = (self.script.code.line(at), known.setting.clone());
        self.found.push(Change { line, setting, value, of_adapter: false });
    }
}
