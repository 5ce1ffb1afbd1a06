//! The start of a table: its delimiter, its header and a sample of its rows.

use substep_base::Error;

use super::plain;
use super::row::{BLANKS, Line, NO_DELIMITER, is_comment, lines};
use super::tool::Tool;
use crate::trace::options::Options;
use crate::trace::text::{START, Text};
use crate::trace::{names, refusals};

/// A tool's header stands within this many lines.
const HEAD_LINES: usize = 5000;
const SAMPLE_ROWS: usize = 500;

pub(super) struct Head {
    pub(super) tool: Tool,
    pub(super) delimiter: u8,
    /// Empty where there is no header.
    pub(super) names: Vec<String>,
    /// The offset of the first row.
    pub(super) start: usize,
    pub(super) sample: Vec<Vec<String>>,
    pub(super) warnings: Vec<String>,
}

impl Head {
    pub(super) fn read(text: &Text<'_>, options: &Options) -> Result<Self, Error> {
        let mut head = match of_tool(text).or_else(|| of_surface_flinger(text)) {
            Some(head) => head,
            None => of_plain_table(text, options)?,
        };
        let rows = lines(text, head.start, head.delimiter).filter(|line| !is_comment(line.text));
        let rows = rows.map(|line| line.cells);
        let is_row = |cells: &Vec<String>| {
            cells.first().is_some_and(|first| head.tool.has_row(first.as_bytes()))
        };
        head.sample = rows.filter(is_row).take(SAMPLE_ROWS).collect();
        Ok(head)
    }

    fn new(tool: Tool, delimiter: u8, names: Vec<String>, start: usize) -> Self {
        Self { tool, delimiter, names, start, sample: Vec::new(), warnings: Vec::new() }
    }

    /// The first of these folded names that is a column's.
    pub(super) fn find(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|wanted| self.names.iter().position(|n| names::fold(n) == *wanted))
    }

    /// The sample's cells in one column.
    pub(super) fn column(&self, index: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().filter_map(move |row| row.get(index).map(String::as_str))
    }
}

fn of_tool(text: &Text<'_>) -> Option<Head> {
    let may_be_header =
        |line: &Line<'_>| line.cells.len() > 1 && line.text.iter().any(u8::is_ascii_alphabetic);
    b",;\t".iter().filter(|delimiter| text.start.contains(delimiter)).find_map(|&delimiter| {
        let mut lines = lines(text, 0, delimiter).take(HEAD_LINES).filter(may_be_header);
        lines.find_map(|line| {
            Some(Head::new(Tool::of(&line.cells)?, delimiter, line.cells, line.end))
        })
    })
}

/// The display's period in nanoseconds, then rows of three timestamps.
fn of_surface_flinger(text: &Text<'_>) -> Option<Head> {
    let numbers = |line: &Line<'_>| -> Option<Vec<f64>> {
        line.cells.iter().map(|cell| cell.parse().ok()).collect()
    };
    [BLANKS, b',', b';'].into_iter().find_map(|delimiter| {
        let lines = lines(text, 0, delimiter).take(HEAD_LINES);
        let mut lines = lines.skip_while(|line| !line.text[0].is_ascii_digit());
        let period =
            lines.next().filter(|it| matches!(numbers(it).as_deref(), Some([1e6..1e9])))?;
        // Without a layer of that name, the dump has the period alone.
        let fits = match lines.next() {
            Some(row) => matches!(numbers(&row)?[..], [_, 0.0 | 1e9.., _]),
            None => true,
        };
        fits.then(|| Head::new(Tool::SurfaceFlinger, delimiter, Vec::new(), period.end))
    })
}

fn of_plain_table(text: &Text<'_>, options: &Options) -> Result<Head, Error> {
    let has = |words: &str| memchr::memmem::find(&text.start, words.as_bytes()).is_some();
    // Such a dump has other tables, such as the cost of each frame's drawing.
    if has("Graphics Acceleration Info") || has("Graphics info for pid") {
        return Err(refusals::empty_android_dump());
    }
    let Some(plain) = plain::find(text, options.column.as_deref()) else {
        return Err(match lines(text, 0, NO_DELIMITER).next() {
            Some(_) => refusals::not_a_capture(),
            None if text.is_short() => refusals::no_frames(),
            None => {
                Error::new(format!("no line with a time ends in the first {} MiB", START >> 20))
                    .with_help(
                        "put one time on each line, or `[` and `]` around a list on one line",
                    )
            }
        });
    };
    let mut head = Head::new(Tool::Plain, plain.delimiter, plain.names, plain.start);
    if plain.has_odd_title {
        let line = memchr::memchr_iter(b'\n', &text.start[..plain.start]).count().max(1);
        head.warnings.push(format!("line {line} is no number, and is taken as a title"));
    }
    Ok(head)
}
