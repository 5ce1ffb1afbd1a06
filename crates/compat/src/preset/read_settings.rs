//! Reads `[settings]`, which defines an engine's settings, and `[set]`, which gives them values.

use std::sync::Arc;

use super::definition::{History, Loaded, Place};
use super::read_earlier::newest_first;
use super::walker::{Node, Table};
use crate::setting::{Bounds, position};
use crate::version::Versioned;
use crate::{Error, Origin, Setting, SettingType, Value, version};
use substep_base::Source;

const MAX_SETTINGS: usize = 256;
const KEYS: [&str; 15] = [
    "type",
    "default",
    "project_default",
    "words",
    "unit",
    "help",
    "script",
    "stored",
    "above",
    "min",
    "max",
    "at_least",
    "ignore_below",
    "caveat",
    "before",
];
/// What may differ in earlier versions of the engine.
const EARLIER_KEYS: [&str; 8] =
    ["default", "project_default", "words", "unit", "help", "script", "stored", "available"];

/// The setting that `node` names.
pub(super) fn find(node: &Node<'_>, loaded: &Loaded) -> Result<usize, Error> {
    position(&loaded.choices.settings, node.text()?).map_err(|error| node.locate(error))
}

pub(super) fn version(node: &Node<'_>) -> Result<String, Error> {
    version::accept(&node.value()?).map_err(|error| node.locate(error))
}

pub(super) fn definitions(
    node: &Node<'_>,
    source: &Arc<Source>,
    loaded: &mut Loaded,
) -> Result<(), Error> {
    let only_groups = |table: &Table<'_>| {
        let nodes = table.nodes();
        !nodes.is_empty() && nodes.iter().all(|node| node.as_table().is_some())
    };
    let entries = flatten(&node.table()?, &only_groups)?;
    for (name, node) in &entries {
        let table = node.table().map_err(|error| {
            error.with_help("`[settings]` defines settings; to give one a value, use `[set]`")
        })?;
        let setting = definition(name, &table)?;
        let place = Place { source: source.clone(), span: table.require("default", "1")?.span() };
        let earlier = table.optional("before", |node| earlier(&node.table()?, &setting))?;
        let settings = &mut loaded.choices.settings;
        let index = position(settings, name).unwrap_or(settings.len());
        loaded.preset.histories.retain(|history| history.setting != index);
        let history = |earlier| History {
            setting: index,
            definition: Versioned { newest: setting.clone(), earlier },
        };
        loaded.preset.histories.extend(earlier.map(history));
        if index == settings.len() {
            settings.push(setting);
            loaded.places.push(place);
        } else {
            settings[index] = setting;
            loaded.places[index] = place;
        }
    }
    loaded.preset.follow_version(&mut loaded.choices).map_err(|error| node.locate(error))?;
    // A bound may name a setting that is defined further down.
    for (_, node) in &entries {
        if let Some(bound) = node.table()?.get("at_least").filter(|bound| bound.number().is_err()) {
            find(&bound, loaded)?;
        }
    }
    Ok(())
}

fn definition(name: &str, table: &Table<'_>) -> Result<Setting, Error> {
    table.allow_only(&KEYS)?;
    let number = |key| table.optional(key, Node::number);
    let text = |key| table.optional(key, Node::string);
    let default = table.require("default", "1")?;
    let mut setting = Setting {
        name: name.to_owned(),
        value: Value::Bool(false),
        origin: Origin::Default,
        default: default.value()?,
        project_default: None,
        kind: table.require("type", "\"number\"")?.choice()?,
        words: table.optional("words", Node::strings)?.unwrap_or_default(),
        unit: text("unit")?.unwrap_or_default(),
        help: text("help")?.unwrap_or_default(),
        script: text("script")?,
        stored: text("stored")?,
        caveat: text("caveat")?,
        available: true,
        bounds: Bounds {
            above: number("above")?,
            min: number("min")?,
            max: number("max")?,
            at_least: table.optional("at_least", Node::value)?,
            ignore_below: number("ignore_below")?,
        },
    };
    if setting.kind == SettingType::Choice {
        table.require("words", "[\"fast\", \"exact\"]")?;
    }
    read_defaults(table, &mut setting)?;
    Ok(setting)
}

fn read_defaults(table: &Table<'_>, setting: &mut Setting) -> Result<(), Error> {
    let accept = |node: &Node<'_>| {
        let help = "change the default, or the setting's type or range";
        setting.accept(&node.value()?).map_err(|error| node.locate(error).with_help(help))
    };
    let default = table.optional("default", accept)?;
    let project_default = table.optional("project_default", accept)?;
    setting.default = default.unwrap_or_else(|| setting.default.clone());
    setting.project_default = project_default.or(setting.project_default.take());
    setting.value = setting.default.clone();
    Ok(())
}

/// Each entry of `before` says what differs from the next newer one.
fn earlier(before: &Table<'_>, newest: &Setting) -> Result<Vec<(String, Setting)>, Error> {
    let mut setting = newest.clone();
    let mut earlier = Vec::new();
    for (bound, table) in newest_first(before, &EARLIER_KEYS)? {
        let text = |key| table.optional(key, Node::string);
        setting.words = table.optional("words", Node::strings)?.unwrap_or(setting.words);
        setting.unit = text("unit")?.unwrap_or(setting.unit);
        setting.help = text("help")?.unwrap_or(setting.help);
        // An empty line says that this version has none.
        setting.script = text("script")?.or(setting.script).filter(|line| !line.is_empty());
        setting.stored = text("stored")?.or(setting.stored).filter(|place| !place.is_empty());
        setting.available =
            table.optional("available", Node::boolean)?.unwrap_or(setting.available);
        read_defaults(&table, &mut setting)?;
        earlier.push((bound, setting.clone()));
    }
    Ok(earlier)
}

pub(super) fn assignments(
    node: &Node<'_>,
    source: &Arc<Source>,
    loaded: &mut Loaded,
) -> Result<(), Error> {
    let origin = Origin::File(source.name.clone());
    for (name, node) in flatten(&node.table()?, &|table| !table.nodes().is_empty())? {
        if name != version::NAME {
            position(&loaded.choices.settings, &name).map_err(|error| node.locate_key(error))?;
        }
        let chosen = loaded.preset.choose(&mut loaded.choices, &name, &node.value()?, &origin);
        if let Some(index) = chosen.map_err(|error| node.locate(error))? {
            loaded.places[index] = Place { source: source.clone(), span: node.span() };
        }
    }
    Ok(())
}

/// TOML reads a bare `a.b` as a table `a`. This joins such names again.
fn flatten<'a>(
    table: &Table<'a>,
    is_group: &dyn Fn(&Table<'_>) -> bool,
) -> Result<Vec<(String, Node<'a>)>, Error> {
    let mut entries: Vec<(String, Node<'a>)> = Vec::new();
    for node in table.nodes() {
        let found = match node.as_table().filter(|inner| is_group(inner)) {
            Some(inner) => flatten(&inner, is_group)?
                .into_iter()
                .map(|(name, leaf)| (format!("{}.{name}", node.key), leaf))
                .collect(),
            None => vec![(node.key.to_owned(), node)],
        };
        for (name, node) in found {
            let (message, help) = if entries.iter().any(|(seen, _)| *seen == name) {
                (format!("`{name}` is given twice"), "remove one of the two")
            } else if entries.len() == MAX_SETTINGS {
                (format!("this is over the limit of {MAX_SETTINGS} settings"), "remove some")
            } else {
                entries.push((name, node));
                continue;
            };
            return Err(node.locate_key(Error::new(message)).with_help(help));
        }
    }
    Ok(entries)
}
