//! Finds where a script hands the stepping to substep's npm package, and what it sets there.

use substep_model::{ScriptAction, ScriptFinding};

use super::code::{Chain, Code};
use super::constant::Constant;
use super::parsed::{Change, Parsed};

/// A script that lacks this word does not import the package.
pub(super) const PACKAGE: &str = "substep";
const FUNCTIONS: [&str; 2] = ["applyPreset", "loadScene"];
const STEPPER: &[&str] = &["stepper", "Stepper.builtin", "Stepper.fromToml", "^Stepper"];
/// More than a script has; each call is compared with all of them.
const MAX_IMPORTS: usize = 64;

pub(super) fn find<'a>(script: &'a Parsed<'a>) -> (Vec<ScriptFinding>, Vec<Change>) {
    let code = script.code;
    let imports = imports(code);
    let (mut findings, mut changes) = (Vec::new(), Vec::new());
    if imports.is_empty() {
        return (findings, changes);
    }
    for (at, chain) in code.chains() {
        let (Some(open), Some((&last, owner))) = (chain.call, chain.names.split_last()) else {
            continue;
        };
        if let Some(name) = imported_function(&chain, &imports) {
            let argument = code.items(open).get(1).copied().filter(|_| name == "applyPreset");
            let preset = argument.and_then(|at| preset_name(script, at, 0)).map(str::to_owned);
            let action = ScriptAction::Adapter { preset };
            findings.push(ScriptFinding::new(script.name, code.line(at), name, action));
        } else if last == "set"
            && code.text(open + 1) == "{"
            && script.owners.holds(STEPPER, owner, last, at)
        {
            changes.extend(code.items(open + 1).into_iter().map(|key| change(script, key)));
        }
    }
    (findings, changes)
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

/// The name that the expression at `at` gives: as text, by `Stepper.builtin`, or in a constant.
fn preset_name<'a>(script: &Parsed<'a>, at: usize, depth: usize) -> Option<&'a str> {
    let code = script.code;
    if let Some(text) = code.string(at) {
        return (code.expression_end(at) == at + 1).then_some(text);
    }
    let chain = code.chain(at).filter(|chain| depth < 4 && chain.end == code.expression_end(at))?;
    let inner = match (&chain.names[..], chain.call) {
        ([.., "Stepper", "builtin"], Some(open)) => open + 1,
        (names, _) => {
            script.names.lookup(names, at).filter(|it| it.1 == names.len())?.0.only_value()?
        }
    };
    preset_name(script, inner, depth + 1)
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
