//! Reads the tables that bind parameters, `[[when]]` and `[[conflict]]`.

use std::sync::Arc;

use super::definition::{Binding, Condition, Conflict, Input, Loaded, Place, Test};
use super::read_settings::{find, version};
use super::resolve::misfit;
use super::walker::{Node, Table};
use crate::version::VersionRange;
use crate::{Error, Parameter, Rules, Section, SettingType};
use substep_base::{Source, unknown};

const SECTIONS: [Section; 3] = [Section::Parameters, Section::Frame, Section::Bodies];
const TEST_KEYS: [&str; 4] = ["setting", "equals", "above", "below"];
const MAX_TABLES: usize = 256;

pub(super) fn bindings(
    file: &Table<'_>,
    source: &Arc<Source>,
    loaded: &mut Loaded,
) -> Result<(), Error> {
    sections(file, None, &VersionRange::default(), source, loaded)?;
    for when in repeated(file, "when")? {
        let others = ["since", "before", "parameters", "frame", "bodies"];
        when.allow_only(&[&TEST_KEYS[..], &others].concat())?;
        let since = when.optional("since", version)?;
        let versions = VersionRange { since, before: when.optional("before", version)? };
        let tests_setting = TEST_KEYS.iter().any(|key| when.get(key).is_some());
        let condition = if tests_setting || versions.is_open() {
            Some(condition(&when, loaded)?)
        } else {
            None
        };
        sections(&when, condition.as_ref(), &versions, source, loaded)?;
    }
    for conflict in repeated(file, "conflict")? {
        conflict.allow_only(&["settings", "reason"])?;
        let names = conflict.require("settings", "[\"a\", \"b\"]")?;
        let settings: Vec<usize> =
            names.list()?.iter().map(|name| find(name, loaded)).collect::<Result<_, _>>()?;
        if settings.len() < 2 {
            return Err(names.mismatch("two settings or more", "[\"a\", \"b\"]"));
        }
        let reason = conflict.require("reason", "\"...\"")?.string()?;
        loaded.preset.conflicts.push(Conflict { settings, reason });
    }
    Ok(())
}

fn repeated<'a>(file: &Table<'a>, key: &str) -> Result<Vec<Table<'a>>, Error> {
    let Some(node) = file.get(key) else { return Ok(Vec::new()) };
    let help = format!("start each one with `[[{key}]]`, in double brackets");
    let items = node.list().map_err(|error| error.with_help(help))?;
    if let Some(extra) = items.get(MAX_TABLES) {
        let message = format!("this is over the limit of {MAX_TABLES} `[[{key}]]` tables");
        return Err(extra.locate(Error::new(message)).with_help("remove some"));
    }
    items.iter().map(Node::table).collect()
}

fn condition(when: &Table<'_>, loaded: &Loaded) -> Result<Condition, Error> {
    let setting = find(&when.require("setting", "\"enabled\"")?, loaded)?;
    let tested = &loaded.choices.settings[setting];
    let numeric = matches!(tested.kind, SettingType::Number | SettingType::Integer);
    let test = match (when.get("equals"), when.get("above"), when.get("below")) {
        (Some(node), None, None) => {
            Test::Equals(tested.accept(&node.value()?).map_err(|error| node.locate(error))?)
        }
        (None, Some(node), None) if numeric => Test::Above(node.number()?),
        (None, None, Some(node)) if numeric => Test::Below(node.number()?),
        _ => {
            return Err(when
                .locate(Error::new(format!("`[[when]]` needs one test of `{}`", tested.name)))
                .with_help("give it `equals`, or for a number one of `above` and `below`"));
        }
    };
    Ok(Condition { setting, test })
}

fn sections(
    owner: &Table<'_>,
    condition: Option<&Condition>,
    versions: &VersionRange,
    source: &Arc<Source>,
    loaded: &mut Loaded,
) -> Result<(), Error> {
    for section in SECTIONS {
        let Some(table) = owner.optional(section.into(), Node::table)? else { continue };
        for node in table.nodes() {
            let parameter = parameter(&node, section)?;
            let input = input(&node, parameter, loaded)?;
            loaded.preset.bindings.push(Binding {
                parameter,
                input,
                condition: condition.cloned(),
                versions: versions.clone(),
                place: Place { source: source.clone(), span: node.span() },
            });
        }
    }
    Ok(())
}

fn parameter(node: &Node<'_>, section: Section) -> Result<&'static Parameter, Error> {
    let named = Parameter::named(node.key);
    named.filter(|parameter| parameter.section() == section).ok_or_else(|| {
        let here = Parameter::all().iter().filter(|parameter| parameter.section() == section);
        let names: Vec<&str> = here.map(Parameter::name).collect();
        let error = node.locate_key(unknown("parameter", node.key, &names));
        match named {
            Some(elsewhere) => error.with_help(format!("move it to `[{}]`", elsewhere.section())),
            None => error,
        }
    })
}

/// Tries the input at once, so that a fault in a `[[when]]` shows before its condition holds.
fn input(node: &Node<'_>, parameter: &Parameter, loaded: &Loaded) -> Result<Input, Error> {
    let (input, value, unit) = match node.as_table() {
        Some(reference) => {
            reference.allow_only(&["setting", "as"])?;
            let index = find(&reference.require("setting", "\"fixedTimeStep\"")?, loaded)?;
            let setting = &loaded.choices.settings[index];
            let conversion = reference.optional("as", Node::choice)?;
            (Input::Setting(index, conversion), setting.default.clone(), setting.unit.as_str())
        }
        None => (Input::Constant(node.value()?), node.value()?, ""),
    };
    match (parameter.set)(&mut { Rules::NEUTRAL }, &value, unit) {
        Some(()) => Ok(input),
        None => {
            let error = node.locate(misfit(parameter, &value, unit));
            let name = value
                .as_text()
                .filter(|name| loaded.choices.settings.iter().any(|s| s.name == *name));
            Err(match name {
                Some(name) => error
                    .with_help(format!("to use the setting, write `{{ setting = \"{name}\" }}`")),
                None => error,
            })
        }
    }
}
