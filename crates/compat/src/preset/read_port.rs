//! Reads `[port]`.

use strum::VariantNames;

use crate::support::{Node, Table};
use crate::{Combine, Error, Parameter, Porting, Section};

pub(super) fn porting(table: &Table<'_>, porting: &mut Porting) -> Result<(), Error> {
    table.allow_only(&["script", "combine", "shapes", "joints"])?;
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
