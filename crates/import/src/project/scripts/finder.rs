//! Finds the places where one script changes the engine's settings.

use super::code::{Chain, Code};
use super::constant::{Constant, Evaluator, loosely};
use super::dialect::{Dialect, Rule};
use super::lexer::Kind;
use super::names::Names;

/// How many aliases of aliases are followed.
const MAX_ALIASES: usize = 8;

pub(super) struct Found {
    pub(super) line: usize,
    pub(super) rule: &'static Rule,
    pub(super) setting: &'static str,
    /// `None` where it is known only when the game runs.
    pub(super) value: Option<Constant>,
}

struct Finder<'a> {
    code: &'a Code<'a>,
    names: &'a Names<'a>,
    evaluator: &'a Evaluator<'a>,
    dialect: &'a Dialect,
    /// The classes of C#'s `using static`.
    statics: Vec<&'a str>,
    found: Vec<Found>,
}

pub(super) fn find<'a>(
    code: &'a Code<'a>,
    names: &'a Names<'a>,
    evaluator: &'a Evaluator<'a>,
    dialect: &'a Dialect,
) -> Vec<Found> {
    let mut finder =
        Finder { code, names, evaluator, dialect, statics: Vec::new(), found: Vec::new() };
    for at in 0..code.len() {
        let previous = code.before(at, 1);
        let starts = match code.text(at) {
            // After a name, a bracket calls it.
            "(" => {
                !code.is(at.wrapping_sub(1), Kind::Word)
                    || code.starts_line(at)
                    || previous == "else"
            }
            "new" | "await" => false,
            _ => code.is(at, Kind::Word) && previous != ".",
        };
        let Some(chain) = starts.then(|| code.chain(at)).flatten() else { continue };
        // Brackets with nothing after them hold a chain that is visited by itself.
        if code.text(at) == "(" && chain.last < code.partner(at) {
            continue;
        }
        if (code.before(at, 2), previous) == ("using", "static") && finder.statics.len() < 64 {
            finder.statics.extend(chain.names.last());
        }
        finder.visit(&chain, at);
    }
    finder.found.sort_by_key(|found| found.line);
    finder.found
}

impl<'a> Finder<'a> {
    fn visit(&mut self, chain: &Chain<'a>, at: usize) {
        let (code, evaluator, end) = (self.code, self.evaluator, chain.end);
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
        let (code, evaluator) = (self.code, self.evaluator);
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
        let (code, evaluator) = (self.code, self.evaluator);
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
        let loose = loosely(member);
        let found = self.dialect.rules.iter().find_map(|rule| {
            let setting = rule.setting_of(&loose)?;
            let owned = match owner {
                [] => {
                    self.names.lookup(&[member], at).is_none()
                        && self.statics.iter().any(|class| rule.is_owner(&[class], true))
                }
                _ => self.leads_to(owner, at, rule),
            };
            owned.then_some((rule, setting))
        });
        if let Some((rule, setting)) = found {
            self.found.push(Found { line: self.code.line(at), rule, setting, value: value() });
        }
    }

    /// Whether `owner`, with its aliases replaced by what they stand for, is that of `rule`.
    fn leads_to(&self, owner: &[&'a str], mut at: usize, rule: &Rule) -> bool {
        let mut path = owner.to_vec();
        for _ in 0..MAX_ALIASES {
            let found = self.names.lookup(&path, at);
            // A minifier reaches the engine's globals through variables of its own.
            let global = found.is_none() || self.dialect.minified;
            let tail = if self.dialect.minified { &path[path.len() - 1..] } else { &path };
            if rule.is_owner(&path, global) || rule.is_owner(tail, global) {
                return true;
            }
            let Some((binding, length)) = found else { return false };
            let rest = &path[length..];
            if binding.type_name.is_some_and(|name| rule.is_owner(&[&[name], rest].concat(), true))
            {
                return true;
            }
            // The latest write counts; a member may also be written further down.
            let (earlier, later) =
                binding.writes.split_at(binding.writes.partition_point(|w| w.at <= at));
            let writes =
                earlier.iter().rev().take(MAX_ALIASES).chain(later.iter().take(MAX_ALIASES));
            let mut writes = writes.filter(|w| !matches!(self.code.text(w.at), "null" | "nullptr"));
            let Some(write) = writes.next() else { return false };
            let Some(chain) = self.code.chain(write.at) else { return false };
            (path, at) = ([&chain.names[..], write.member.as_slice(), rest].concat(), write.at);
        }
        false
    }
}
