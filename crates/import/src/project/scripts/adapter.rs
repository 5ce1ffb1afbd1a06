//! Finds where a script hands the stepping to substep's npm package, and what it sets there.

use super::code::{Chain, Code};
use super::constant::Constant;
use super::parsed::{Change, Parsed};

/// A script that lacks this word does not import the package.
pub(super) const PACKAGE: &str = "substep";
const FUNCTIONS: [&str; 2] = ["applyPreset", "loadScene"];
const STEPPER: &[&str] = &["stepper", "Stepper.builtin", "Stepper.fromToml", "^Stepper"];
/// More than a script has; each call is compared with all of them.
const MAX_IMPORTS: usize = 64;
/// How many calls of one script, and how many files for each, are looked into.
const MAX_SOURCES: usize = 64;
/// Through how many constants, each naming the next, an argument is followed.
const MAX_ALIASES: usize = 4;

/// A call of `applyPreset` or `loadScene`.
pub(super) struct AdapterCall {
    pub(super) line: usize,
    pub(super) name: String,
    pub(super) preset: Given,
    /// It turns the rules for bodies on.
    pub(super) has_bodies: bool,
}

/// How a call gives its preset.
pub(super) enum Given {
    Name(String),
    Text(String),
    /// In one of the preset files that the script names.
    Files(Vec<String>),
    /// In one of the JSON files that the script names, if it is a level.
    Levels(Vec<String>),
    Unknown,
}

pub(super) fn find<'a>(script: &'a Parsed<'a>) -> (Vec<AdapterCall>, Vec<Change>) {
    let code = script.code;
    let imports = imports(code);
    let (mut calls, mut changes) = (Vec::new(), Vec::new());
    if imports.is_empty() {
        return (calls, changes);
    }
    for (at, chain) in code.chains() {
        let (Some(open), Some((&last, owner))) = (chain.call, chain.names.split_last()) else {
            continue;
        };
        if let Some(name) = imported_function(&chain, &imports) {
            if calls.len() < MAX_SOURCES {
                calls.push(call(script, name, at, open));
            }
        } else if last == "set"
            && code.text(open + 1) == "{"
            && script.owners.holds(STEPPER, owner, last, at)
        {
            changes.extend(code.items(open + 1).into_iter().map(|key| change(script, key)));
        }
    }
    (calls, changes)
}

/// Each name that the script gives to a part of the package, and that part; `*` is all of it.
fn imports<'a>(code: &Code<'a>) -> Vec<(&'a str, &'a str)> {
    let mut imports = Vec::new();
    for at in (0..code.len()).filter(|at| code.string(*at).is_some_and(|it| it.contains(PACKAGE))) {
        let back = match (code.before(at, 3), code.before(at, 2), code.before(at, 1)) {
            (_, _, "from") => 2,
            ("=", "require", "(") => 4,
            ("await", "import", "(") => 5,
            _ => continue,
        };
        if code.before(at, back) != "}" {
            imports.push((code.before(at, back), "*"));
            continue;
        }
        for item in code.items(code.partner(at - back)) {
            let renamed = matches!(code.text(item + 1), "as" | ":");
            imports.push((code.text(if renamed { item + 2 } else { item }), code.text(item)));
        }
    }
    imports.truncate(MAX_IMPORTS);
    imports
}

fn imported_function<'a>(chain: &Chain<'a>, imports: &[(&'a str, &'a str)]) -> Option<&'a str> {
    let name = match chain.names[..] {
        [local] => imports.iter().find(|(name, _)| *name == local)?.1,
        [package, name] if imports.contains(&(package, "*")) => name,
        _ => return None,
    };
    FUNCTIONS.contains(&name).then_some(name)
}

fn call(script: &Parsed<'_>, name: &str, at: usize, open: usize) -> AdapterCall {
    let code = script.code;
    let arguments = code.items(open);
    let (preset, has_bodies) = if name == "loadScene" {
        (Given::Levels(named_files(code, ".json")), true)
    } else {
        let preset = arguments.get(1).and_then(|at| preset(script, *at));
        let options = arguments.get(2).map(|at| code.items(value_of(script, *at)));
        let is_on = |key: &usize| code.text(*key) == "bodies" && code.text(key + 2) == "true";
        (preset.unwrap_or(Given::Unknown), options.is_some_and(|keys| keys.iter().any(is_on)))
    };
    AdapterCall { line: code.line(at), name: name.to_owned(), preset, has_bodies }
}

/// The preset of the name or the stepper at `at`.
fn preset(script: &Parsed<'_>, at: usize) -> Option<Given> {
    if let Some(name) = text_of(script, at) {
        return Some(Given::Name(name));
    }
    let chain = script.code.chain(value_of(script, at))?;
    let text = text_of(script, chain.call? + 1);
    match chain.names[..] {
        [.., "Stepper", "builtin"] => text.map(Given::Name),
        [.., "Stepper", "fromToml"] => {
            Some(text.map_or_else(|| Given::Files(named_files(script.code, ".toml")), Given::Text))
        }
        _ => None,
    }
}

/// Where the value of the constant at `at` starts; `at` itself for any other expression.
fn value_of(script: &Parsed<'_>, at: usize) -> usize {
    let next = |&at: &usize| {
        let chain = script.code.chain(at).filter(|it| it.end == script.code.expression_end(at))?;
        let (binding, length) = script.names.lookup(&chain.names, at)?;
        binding.only_value().filter(|_| length == chain.names.len() && chain.call.is_none())
    };
    std::iter::successors(Some(at), next).take(1 + MAX_ALIASES).last().unwrap_or(at)
}

/// The text of the expression at `at`, if that is one string.
fn text_of(script: &Parsed<'_>, at: usize) -> Option<String> {
    let (code, at) = (script.code, value_of(script, at));
    let text = code.string(at).filter(|_| code.expression_end(at) == at + 1)?;
    let escapes = [("\\n", "\n"), ("\\t", "\t"), ("\\\"", "\""), ("\\'", "'")];
    Some(escapes.iter().fold(text.to_owned(), |text, (escape, plain)| text.replace(escape, plain)))
}

/// The paths with this `extension` that the script imports or fetches, without Vite's `?raw`.
fn named_files(code: &Code<'_>, extension: &str) -> Vec<String> {
    let paths = (0..code.len()).filter_map(|at| code.string(at)?.split('?').next());
    paths.filter(|path| path.ends_with(extension)).take(MAX_SOURCES).map(str::to_owned).collect()
}

/// The entry of `stepper.set({ ... })` that starts at token `key`.
fn change(script: &Parsed<'_>, key: usize) -> Change {
    let code = script.code;
    let at = if code.text(key + 1) == ":" { key + 2 } else { key };
    let word = code.string(at).filter(|_| code.expression_end(at) == at + 1);
    let value =
        word.map(|word| Constant::Word(word.to_owned())).or_else(|| script.evaluator.value(at));
    Change {
        line: code.line(key),
        setting: code.string(key).unwrap_or(code.text(key)).to_owned(),
        value: value.map(|value| value.into_value(1.0)),
        of_adapter: true,
    }
}
