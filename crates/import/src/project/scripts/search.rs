//! Searches all of a project's scripts, and follows constants from one to another.

use std::collections::BTreeSet;

use substep_model::ScriptFinding;

use super::adapter::AdapterCall;
use super::code::Code;
use super::constant::{Evaluator, Shared, SharedName, loosely};
use super::dialect::Dialect;
use super::lexer::tokens;
use super::members::Member;
use super::names::Names;
use super::owners::Owners;
use super::parsed::{Change, Parsed};
use super::sources::{Script, mentions};
use super::{actions, adapter, changes};

/// Through how many shared constants, each naming the next, a value is followed. Each one costs
/// another pass over the scripts.
const MAX_PASSES: usize = 3;

/// What one script does, in the order of its lines.
#[derive(Default)]
pub(super) struct Found {
    pub(super) changes: Vec<Change>,
    pub(super) findings: Vec<ScriptFinding>,
    pub(super) adapter_calls: Vec<AdapterCall>,
}

/// What each script does.
pub(super) fn search(
    scripts: &[Script],
    dialect: &Dialect,
    members: &[Member],
    warnings: &mut Vec<String>,
) -> Vec<Found> {
    let names = members.iter().map(|member| member.name.as_str());
    let is_relevant = mentions(names.chain(dialect.calls.words()).chain([adapter::PACKAGE]));
    let (mut shared, mut wanted, mut open) = (Shared::new(), BTreeSet::new(), Vec::new());
    let mut found: Vec<Found> = Vec::new();
    for script in scripts {
        let text = script.read().unwrap_or_else(|error| {
            warnings.push(format!("{} was not searched: {}", script.name, error.message()));
            String::new()
        });
        let (in_script, names) = if is_relevant(&text) {
            search_one(&text, script, dialect, members, &shared)
        } else {
            Default::default()
        };
        if !names.is_empty() {
            open.push((found.len(), text));
        }
        found.push(in_script);
        wanted.extend(names);
    }
    for _ in 0..MAX_PASSES {
        let (known, asked) = (shared, wanted.len());
        shared = constants(scripts, &mut wanted, &known);
        if shared == known && wanted.len() == asked {
            break;
        }
    }
    for (index, text) in open {
        found[index] = search_one(&text, &scripts[index], dialect, members, &shared).0;
    }
    found
}

/// What `text` does, and the shared constants that this takes.
fn search_one(
    text: &str,
    script: &Script,
    dialect: &Dialect,
    members: &[Member],
    shared: &Shared,
) -> (Found, BTreeSet<SharedName>) {
    let code = &Code::new(text, script.language);
    let names = &Names::new(code);
    let owners = &Owners::new(code, names, dialect.minified);
    let evaluator = &Evaluator::new(code, names, shared);
    let parsed = Parsed { name: &script.name, code, names, owners, evaluator };
    let mut found = Found { changes: changes::find(&parsed, dialect, members), ..Found::default() };
    if !script.is_add_on {
        let (calls, changes) = adapter::find(&parsed);
        found.changes.extend(changes);
        found.adapter_calls = calls;
        found.findings = actions::find(&parsed, dialect.calls);
    }
    found.changes.sort_by_key(|change| change.line);
    (found, evaluator.wanted.take())
}

/// The values of the `wanted` constants, to which it adds those that they name in turn.
fn constants(scripts: &[Script], wanted: &mut BTreeSet<SharedName>, known: &Shared) -> Shared {
    let (mut shared, asked) = (Shared::new(), wanted.clone());
    if asked.is_empty() {
        return shared;
    }
    let is_relevant = mentions(asked.iter().map(|(_, name)| name.as_str()));
    for script in scripts {
        let Some(text) = script.read().ok().filter(|text| is_relevant(text)) else { continue };
        let code = Code::new(&text, script.language);
        let names = Names::new(&code);
        let evaluator = Evaluator::new(&code, &names, known);
        let changed = names.changed_members.iter().map(|&(owner, name)| (Some(owner), name, None));
        for (owner, name, binding) in names.shared().into_iter().chain(changed) {
            let owners =
                owner.map_or_else(|| vec![String::new(), script.stem()], |it| vec![loosely(it)]);
            let keys = owners.into_iter().map(|owner| (owner, name.to_owned()));
            for key in keys.filter(|key| asked.contains(key)) {
                let value = binding.and_then(|(at, type_name)| evaluator.typed(at, type_name));
                let entry = shared.entry(key).or_insert_with(|| value.clone());
                entry.take_if(|earlier| Some(&*earlier) != value.as_ref());
            }
        }
        wanted.extend(evaluator.wanted.take());
    }
    shared
}

/// Whether one of the scripts has `word` outside its comments and its text.
pub(super) fn has_word(scripts: &[Script], word: &str) -> bool {
    scripts.iter().any(|script| {
        let text = script.read().ok().filter(|text| text.contains(word));
        text.is_some_and(|text| tokens(&text, script.language).iter().any(|it| it.text == word))
    })
}
