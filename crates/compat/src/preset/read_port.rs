//! Reads `[port]`.

use strum::VariantNames;

use super::definition::Preset;
use super::read_earlier::newest_first;
use super::walker::{Node, Table};
use crate::{Combine, Error, Parameter, Porting, Section};

const KEYS: [&str; 4] = ["script", "combine", "shapes", "joints"];

pub(super) fn porting(table: &Table<'_>, preset: &mut Preset) -> Result<(), Error> {
    table.allow_only(&[&KEYS[..], &["before"]].concat())?;
    overlay(table, &mut preset.porting)?;
    let Some(before) = table.optional("before", Node::table)? else {
        return preset.earlier_porting.iter_mut().try_for_each(|(_, it)| overlay(table, it));
    };
    let mut porting = preset.porting.clone();
    preset.earlier_porting.clear();
    for (version, table) in newest_first(&before, &KEYS)? {
        overlay(&table, &mut porting)?;
        preset.earlier_porting.push((version, porting.clone()));
    }
    Ok(())
}

fn overlay(table: &Table<'_>, porting: &mut Porting) -> Result<(), Error> {
    if let Some(lines) = table.optional("script", Node::table)? {
        let of_bodies = Parameter::all().iter().filter(|it| it.section() == Section::Bodies);
        lines.allow_only(&of_bodies.map(Parameter::name).collect::<Vec<_>>())?;
        for node in lines.nodes() {
            porting.script.retain(|(parameter, _)| parameter != node.key);
            porting.script.push((node.key.to_owned(), node.string()?));
        }
    }
    if let Some(names) = table.optional("combine", Node::table)? {
        names.allow_only(Combine::VARIANTS)?;
        for node in names.nodes() {
            let Ok(combine) = node.key.parse() else { continue };
            porting.combine.retain(|(known, _)| *known != combine);
            porting.combine.push((combine, node.string()?));
        }
    }
    porting.shapes = table.optional("shapes", Node::strings)?.or(porting.shapes.take());
    porting.joints = table.optional("joints", Node::strings)?.or(porting.joints.take());
    Ok(())
}
