//! Searches all of a project's scripts, and follows constants from one to another.

use std::collections::BTreeSet;

use super::code::Code;
use super::constant::{Evaluator, Shared, SharedName, loosely};
use super::dialect::Dialect;
use super::finder::{Found, find};
use super::names::Names;
use super::sources::{Script, mentions};

/// Through how many shared constants, each naming the next, a value is followed. Each one costs
/// another pass over the scripts.
const MAX_PASSES: usize = 3;

/// What each script assigns.
pub(super) fn search(
    scripts: &[Script],
    dialect: &Dialect,
    warnings: &mut Vec<String>,
) -> Vec<Vec<Found>> {
    let members = dialect.rules.iter().flat_map(|rule| rule.members());
    let is_relevant = mentions(members.map(|(member, _)| member));
    let (mut shared, mut wanted, mut open) = (Shared::new(), BTreeSet::new(), Vec::new());
    let mut found: Vec<Vec<Found>> = Vec::new();
    for script in scripts {
        let text = script.read().unwrap_or_else(|error| {
            warnings.push(format!("{} was not searched: {}", script.name, error.message()));
            String::new()
        });
        let (assignments, names) = match is_relevant(&text) {
            true => assignments(&text, script, dialect, &shared),
            false => Default::default(),
        };
        if !names.is_empty() {
            open.push((found.len(), text));
        }
        found.push(assignments);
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
        found[index] = assignments(&text, &scripts[index], dialect, &shared).0;
    }
    found
}

/// What `text` assigns, and the shared constants that this takes.
fn assignments(
    text: &str,
    script: &Script,
    dialect: &Dialect,
    shared: &Shared,
) -> (Vec<Found>, BTreeSet<SharedName>) {
    let code = Code::new(text, script.language);
    let names = Names::new(&code);
    let evaluator = Evaluator::new(&code, &names, shared);
    (find(&code, &names, &evaluator, dialect), evaluator.wanted.take())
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
