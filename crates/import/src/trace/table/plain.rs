//! The delimiter and the header of a list, or of a table that someone's own logger wrote.

use std::collections::HashSet;

use super::row::{BLANKS, Line, NO_DELIMITER, is_comment, lines};
use crate::trace::names::{self, Role};
use crate::trace::notation::{is_missing, is_number};
use crate::trace::text::Text;

/// So many lines show what the rows look like.
const LINES: usize = 500;
/// So many rows of one shape are no chance.
const CONVINCING: usize = 8;

pub(super) struct Plain {
    pub(super) delimiter: u8,
    /// Empty where there is no header.
    pub(super) names: Vec<String>,
    /// The offset of the first row.
    pub(super) start: usize,
    /// The line just above the rows may as well be a damaged row.
    pub(super) has_odd_title: bool,
}

/// `None` where the text is no table. `column` is what `--column` asks for.
pub(super) fn find(text: &Text<'_>, column: Option<&str>) -> Option<Plain> {
    let delimiter = delimiter(text);
    let lines: Vec<Line<'_>> = lines(text, 0, delimiter).take(LINES).collect();
    let shape = usual_shape(&lines);
    let is_row = |line: &Line<'_>| has_shape(line, &shape);
    let has_words = shape.contains(&false);
    let names_times = |name: &String| {
        let is_chosen = column.is_some_and(|wanted| names::matches(name, wanted));
        is_chosen || (names::role(name).is_some() && names::unit(name).is_none())
    };
    // Above a table, a line of one cell is a title.
    let is_header = |line: &Line<'_>| is_words(line) && line.cells.len() >= shape.len().min(2);
    let is_named = |line: &Line<'_>| is_header(line) && line.cells.iter().any(names_times);
    // A detail such as `Rows,300` has the shape of `menu,16.7`, so the rows start below the header.
    let details = lines.iter().take(lines.len() / 2).position(is_named).filter(|_| has_words);
    let first = (details.unwrap_or(0)..lines.len()).find(|&at| is_row(&lines[at]));
    let above = &lines[..first.unwrap_or(lines.len())];
    let with_header = |header: &Line<'_>| {
        let is_marked = delimiter == BLANKS && header.cells[0] == "#";
        let names = header.cells[usize::from(is_marked)..].to_vec();
        Plain { delimiter, names, start: header.end, has_odd_title: false }
    };
    if let Some(header) = above.iter().rfind(|line| is_named(line)) {
        return Some(with_header(header));
    }
    let first = &lines[first?];
    if column.is_none() && is_other_text(&lines, &shape) {
        return None;
    }
    let above = || above.iter().filter(|line| !line.text.starts_with(b"```"));
    let may_be_a_row = |line: &Line<'_>| {
        !is_comment(line.text) && has_digit(line) && line.cells.len() == shape.len()
    };
    let has_odd_title = above().next_back().is_some_and(may_be_a_row);
    Some(match above().rfind(|line| is_words(line)) {
        Some(header)
            if header.cells.len() >= shape.len() && !(has_odd_title && shape.len() == 1) =>
        {
            with_header(header)
        }
        _ => Plain { delimiter, names: Vec::new(), start: first.start, has_odd_title },
    })
}

/// Whether the numbers are strays in some other text, or a list of named figures, and not a log.
fn is_other_text(lines: &[Line<'_>], shape: &[bool]) -> bool {
    let lines = lines.iter().filter(|line| !is_comment(line.text));
    let (rows, others): (Vec<_>, Vec<_>) = lines.partition(|line| has_shape(line, shape));
    let is_header = |line: &Line<'_>| line.cells.iter().any(|name| names::role(name).is_some());
    let strangers = others.iter().filter(|line| !is_header(line)).count();
    // A log repeats its words from row to row.
    let words = |row: &&Line<'_>| row.cells.concat().replace(|c: char| !c.is_alphabetic(), "");
    let wordings: HashSet<String> = rows.iter().map(words).collect();
    let all_differ = shape.contains(&false) && 4 * wordings.len() > 3 * rows.len();
    all_differ || (rows.len() < CONVINCING && strangers >= rows.len())
}

fn has_digit(line: &Line<'_>) -> bool {
    line.text.iter().any(u8::is_ascii_digit)
}

fn is_words(line: &Line<'_>) -> bool {
    !line.cells.is_empty() && !line.cells.iter().any(|cell| is_number(cell))
}

/// Which cells are numbers, in the commonest kind of line that has any.
fn usual_shape(lines: &[Line<'_>]) -> Vec<bool> {
    let shape = |line: &Line<'_>| line.cells.iter().map(|cell| is_number(cell)).collect::<Vec<_>>();
    let mut shapes: Vec<_> = lines.iter().filter(|it| !is_comment(it.text)).map(shape).collect();
    shapes.retain(|shape| shape.contains(&true));
    shapes.sort();
    let commonest = shapes.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len());
    commonest.map_or(Vec::new(), |alike| alike[0].clone())
}

fn has_shape(line: &Line<'_>, shape: &[bool]) -> bool {
    let cells = line.cells.iter().zip(shape);
    let mut numeric = cells.filter(|(_, numeric)| **numeric).map(|(cell, _)| cell);
    !is_comment(line.text)
        && numeric.clone().all(|cell| is_number(cell) || is_missing(cell.as_bytes()))
        && numeric.any(|cell| is_number(cell))
}

/// The first delimiter that parts a number from other cells, in most of the lines with digits.
fn delimiter(text: &Text<'_>) -> u8 {
    let rows = |delimiter| {
        let lines = lines(text, 0, delimiter).take(LINES);
        lines.filter(|line| has_digit(line) && !is_comment(line.text)).collect::<Vec<_>>()
    };
    let are_most = |rows: &[Line<'_>], test: &dyn Fn(&Line<'_>) -> bool| {
        2 * rows.iter().filter(|line| test(line)).count() > rows.len()
    };
    let parts = |delimiter: &u8| {
        are_most(&rows(*delimiter), &|line| line.text.contains(delimiter) && !is_words(line))
    };
    // `12,5` and `1 234` are single numbers, unless the file shows otherwise.
    if are_most(&rows(NO_DELIMITER), &|line| !is_words(line)) {
        let mut marks = [b',', BLANKS].into_iter();
        return marks.find(|&mark| parts_cells(text, mark)).unwrap_or(NO_DELIMITER);
    }
    [b'\t', b';', b',', BLANKS].into_iter().find(parts).unwrap_or(NO_DELIMITER)
}

/// Whether rows such as `1,16` or `1 165` are two cells, and not one number with that `mark` in it.
fn parts_cells(text: &Text<'_>, mark: u8) -> bool {
    let lines: Vec<Line<'_>> = lines(text, 0, mark).take(LINES).collect();
    let is_row =
        |line: &&Line<'_>| !line.cells.is_empty() && line.cells.iter().all(|cell| is_number(cell));
    let mut rows: Vec<&Line<'_>> = lines.iter().filter(is_row).collect();
    // The last row may be cut short.
    rows.truncate(rows.len().max(2) - 1);
    if rows.is_empty() || rows.iter().any(|row| !row.text.contains(&mark)) {
        return false;
    }
    let counts: Vec<u32> = rows.iter().filter_map(|row| row.cells[0].parse().ok()).collect();
    let are_numbered = counts.len() > 1
        && counts.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
        && (counts[0] <= 1 || counts.len() >= CONVINCING);
    if are_numbered || mark == BLANKS {
        return are_numbered;
    }
    let is_no_number = |row: &&Line<'_>| {
        row.text.ends_with(b",") || !is_number(&String::from_utf8_lossy(row.text))
    };
    let counts_rise = counts.len() > 1 && counts.is_sorted_by(|a, b| a < b);
    let mut above = lines.iter().take_while(|line| line.start < rows[0].start);
    rows.iter().any(is_no_number) || above.any(|line| heads_two_columns(line, counts_rise))
}

/// `frame,ms` and `time, dt` head two columns. `Frame time, ms` heads one, and a title none.
/// `Frame, ms` heads two if the numbers before the commas rise, as frames' numbers do.
fn heads_two_columns(line: &Line<'_>, counts_rise: bool) -> bool {
    let [first, second] = &line.cells[..] else { return false };
    let is_phrase = is_comment(line.text) || memchr::memmem::find(line.text, b", ").is_some();
    is_words(line)
        && match names::unit(second) {
            Some(_) if names::fold(first) == "frame" && counts_rise => true,
            Some(_) => !is_phrase && names::role(first) != Some(Role::Duration),
            None => !is_phrase || names::role(second).is_some(),
        }
}
