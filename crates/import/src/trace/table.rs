//! Captures that are text: CSV, Android's dumps, and plain lists.
//!
//! The start of the file settles how to read it. The rows are then read in one pass.

mod android;
mod cut;
mod generated;
mod head;
mod layout;
mod plain;
mod row;
mod rows;
mod tool;

use substep_base::Error;

use super::notation::{Notation, is_number};
use super::options::Options;
use super::refusals;
use super::series::Series;
use super::text::Text;
use head::Head;
use layout::Layout;
use tool::Tool;

pub(super) fn read(text: &mut Text<'_>, options: &Options) -> Result<Series, Error> {
    let head = Head::read(text, options)?;
    if let Some(series) =
        list_on_one_line(&head).filter(|_| text.is_short() && options.column.is_none())
    {
        return Ok(series);
    }
    match head.tool {
        Tool::Summary => Err(refusals::summary_only()),
        Tool::Gfxinfo | Tool::SurfaceFlinger => {
            android::read(text, &head, Layout::new(&head, options)?, options)
        }
        _ => rows::read(text, &head, Layout::new(&head, options)?, options),
    }
}

/// `16.7, 16.6, 16.8`, as a console prints an array.
fn list_on_one_line(head: &Head) -> Option<Series> {
    let [cells] = &head.sample[..] else { return None };
    let is_list = head.names.is_empty() && head.tool == Tool::Plain;
    if !is_list || cells.len() < 2 || !cells.iter().all(|cell| is_number(cell)) {
        return None;
    }
    let notation = Notation::of(cells.iter().map(String::as_str), std::iter::empty());
    let values = cells.iter().map(|cell| notation.parse(cell.as_bytes())).collect::<Option<_>>()?;
    Some(Series { format: "list", values, unit: notation.unit, ..Series::default() })
}
