//! Reads `[settings]`, which defines an engine's settings, and `[set]`, which gives them values.

use std::sync::Arc;

use super::{Loaded, Site};
use crate::setting::{Bounds, assign, position};
use crate::support::{Node, Table};
use crate::{Error, Origin, Setting, SettingType, Value};
use substep_base::Source;

const MAX_SETTINGS: usize = 256;
const KEYS: [&str; 13] = [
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
];

/// The setting that `node` names.
pub(super) fn find(node: &Node<'_>, loaded: &Loaded) -> Result<usize, Error> {
    position(&loaded.settings, node.text()?).map_err(|error| node.locate(error))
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
        let site = Site { source: source.clone(), span: table.require("default", "1")?.span() };
        match position(&loaded.settings, name) {
            Ok(known) => (loaded.settings[known], loaded.sites[known]) = (setting, site),
            Err(_) => {
                loaded.settings.push(setting);
                loaded.sites.push(site);
            }
        }
    }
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
    let accept = |node: &Node<'_>| {
        let help = "change the default, or the setting's type or range";
        setting.accept(&node.value()?).map_err(|error| node.locate(error).with_help(help))
    };
    let (default, project_default) =
        (accept(&default)?, table.optional("project_default", accept)?);
    setting.value = default.clone();
    (setting.default, setting.project_default) = (default, project_default);
    Ok(setting)
}

pub(super) fn assignments(
    node: &Node<'_>,
    source: &Arc<Source>,
    loaded: &mut Loaded,
) -> Result<(), Error> {
    let origin = Origin::File(source.name.clone());
    for (name, node) in flatten(&node.table()?, &|table| !table.nodes().is_empty())? {
        let index = position(&loaded.settings, &name).map_err(|error| node.locate_key(error))?;
        assign(&mut loaded.settings[index], &node.value()?, &origin)
            .map_err(|error| node.locate(error))?;
        loaded.sites[index] = Site { source: source.clone(), span: node.span() };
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
