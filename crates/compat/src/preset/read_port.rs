//! Reads `[port]`.

use strum::VariantNames;

use super::definition::Preset;
use super::read_earlier::lay_over;
use super::walker::{Node, Table};
use crate::{Combine, Error, Parameter, Porting, Section};

const KEYS: [&str; 4] = ["script", "combine", "shapes", "joints"];

pub(super) fn porting(table: &Table<'_>, preset: &mut Preset) -> Result<(), Error> {
    lay_over(table, &KEYS, &mut preset.porting, overlay)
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
