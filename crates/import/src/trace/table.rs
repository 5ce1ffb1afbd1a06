//! Captures that are text: CSV in any dialect, Android's dumps, and plain lists.
//!
//! The start of the file settles how to read it. The rows are then read in one pass.

mod android;
mod cut;
mod generated;
mod head;
mod layout;
mod rows;
mod split;
mod tool;

use substep_compat::Error;

use super::Options;
use super::input::Input;
use super::notation::{Notation, is_number};
use super::series::Series;
use head::Head;
use layout::Layout;
use tool::Tool;

pub(super) fn read(mut input: Input<'_>, options: &Options) -> Result<Series, Error> {
    let head = Head::read(&mut input, options)?;
    if let Some(series) = list_on_one_line(&head, &input, options) {
        return series;
    }
    match head.tool {
        Tool::Summary => Err(tool::summary_only()),
        Tool::Gfxinfo | Tool::SurfaceFlinger => {
            android::read(&mut input, &head, Layout::new(&head, options)?, options)
        }
        _ => rows::read(&mut input, &head, Layout::new(&head, options)?, options),
    }
}

/// `16.7, 16.6, 16.8`, as a console prints an array.
fn list_on_one_line(
    head: &Head,
    input: &Input<'_>,
    options: &Options,
) -> Option<Result<Series, Error>> {
    let [cells] = &head.sample[..] else { return None };
    let is_list = head.names.is_empty() && head.tool == Tool::Plain && options.column.is_none();
    if !is_list || cells.len() < 2 || !cells.iter().all(|cell| is_number(cell)) {
        return None;
    }
    if cells.len() == head::MAX_COLUMNS || !input.ended() {
        let message = "the list is too long for one line";
        return Some(Err(
            Error::new(message).with_help("put one time on each line, or `[` and `]` around it")
        ));
    }
    let notation = Notation::of(cells.iter().map(String::as_str), std::iter::empty());
    let values = cells.iter().map(|cell| notation.parse(cell.as_bytes())).collect::<Option<_>>()?;
    Some(Ok(Series { format: "list", values, unit: notation.unit, ..Series::default() }))
}
