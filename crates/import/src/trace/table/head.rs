//! The start of a table: its delimiter, its header and a sample of its rows.

use substep_compat::Error;

use super::split::{BLANKS, NO_DELIMITER, Splitter};
use super::tool::Tool;
use crate::trace::input::Input;
use crate::trace::notation::{is_missing, is_number};
use crate::trace::{Options, names, series};

/// A table starts within this many bytes and lines.
const HEAD_BYTES: usize = 1 << 20;
const HEAD_LINES: usize = 5000;
const SAMPLE_ROWS: usize = 500;
pub(super) const MAX_COLUMNS: usize = 1_000_000;
const DELIMITERS: [u8; 3] = *b"\t;,";

pub(super) struct Head {
    pub(super) tool: Tool,
    pub(super) delimiter: u8,
    /// Empty where there is no header.
    pub(super) names: Vec<String>,
    /// The bytes and the lines before the first row.
    pub(super) start: (usize, usize),
    pub(super) sample: Vec<Vec<String>>,
    pub(super) warnings: Vec<String>,
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    start: (usize, usize),
    end: (usize, usize),
}

impl Line<'_> {
    fn cells(&self, delimiter: u8) -> Vec<String> {
        let mut splitter = Splitter::new(delimiter, MAX_COLUMNS);
        splitter.split(self.text, true).map(|row| trimmed(row.strings())).unwrap_or_default()
    }

    fn has_letters(&self) -> bool {
        self.text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    }

    fn delimiters(&self) -> impl Iterator<Item = u8> {
        DELIMITERS.into_iter().filter(|delimiter| self.text.contains(delimiter))
    }
}

fn trimmed(mut cells: Vec<String>) -> Vec<String> {
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

/// A line with no word or number in it, such as `,,,` or a rule of dashes.
pub(super) fn is_blank(text: &[u8]) -> bool {
    !String::from_utf8_lossy(text).chars().any(char::is_alphanumeric)
}

pub(super) fn is_comment(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let spreadsheet_error = ["#DIV/", "#N/A", "#NAME", "#NULL", "#NUM", "#REF", "#VALUE"];
    let starts = |marks: &[&str]| marks.iter().any(|mark| text.starts_with(mark.as_bytes()));
    starts(&["#", "//", "```"]) && !starts(&spreadsheet_error)
}

impl Head {
    pub(super) fn read(input: &mut Input<'_>, options: &Options) -> Result<Self, Error> {
        let has_line = |text: &[u8]| memchr::memchr2(b'\n', b'\r', text).is_some();
        while (input.window().len() < HEAD_BYTES || !has_line(input.window())) && input.fill()? {}
        let (text, ended) = (input.window(), input.ended());
        let lines = lines(text, ended);
        let head = of_tool(&lines).or_else(|| of_surface_flinger(&lines));
        let head = head.or_else(|| of_plain_table(&lines, options));
        let mut head = head.ok_or_else(|| match lines.is_empty() && ended {
            true => series::no_frames(),
            false => super::tool::not_a_capture(text),
        })?;
        let (mut splitter, mut at) = (Splitter::new(head.delimiter, MAX_COLUMNS), head.start.0);
        while let Some(row) = splitter.split(&text[at..], ended) {
            at += row.text.len();
            if !is_blank(row.text) && !is_comment(row.text) {
                head.sample.push(trimmed(row.strings()));
            }
            if head.sample.len() == SAMPLE_ROWS {
                break;
            }
        }
        Ok(head)
    }

    fn new(tool: Tool, delimiter: u8, names: Vec<String>, start: (usize, usize)) -> Self {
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

fn lines(text: &[u8], ended: bool) -> Vec<Line<'_>> {
    let (mut splitter, mut lines, mut start) = (Splitter::new(NO_DELIMITER, 1), Vec::new(), (0, 0));
    while let Some(row) = splitter.split(&text[start.0..], ended) {
        let end = (start.0 + row.text.len(), start.1 + row.lines);
        if !is_blank(row.text) {
            lines.push(Line { text: &text[start.0..end.0], start, end });
        }
        if lines.len() == HEAD_LINES {
            break;
        }
        start = end;
    }
    lines
}

fn of_tool(lines: &[Line<'_>]) -> Option<Head> {
    lines.iter().filter(|line| line.has_letters()).find_map(|line| {
        line.delimiters().find_map(|delimiter| {
            let names = line.cells(delimiter);
            Some(Head::new(Tool::of(&names)?, delimiter, names, line.end))
        })
    })
}

/// The display's period in nanoseconds, then rows of three timestamps.
fn of_surface_flinger(lines: &[Line<'_>]) -> Option<Head> {
    let numbers = |line: &Line<'_>, delimiter| -> Option<Vec<f64>> {
        line.cells(delimiter).iter().map(|cell| cell.parse().ok()).collect()
    };
    let mut lines = lines.iter().skip_while(|line| !line.text[0].is_ascii_digit());
    let (period, row) = (lines.next()?, lines.next()?);
    let delimiter = row.delimiters().find(|&delimiter| delimiter != b'\t').unwrap_or(BLANKS);
    let fits = matches!(numbers(period, delimiter)?[..], [1e6..1e9])
        && matches!(numbers(row, delimiter)?[..], [_, 0.0 | 1e9.., _]);
    fits.then(|| Head::new(Tool::SurfaceFlinger, delimiter, Vec::new(), period.end))
}

/// A list, or a table that someone's own logger wrote.
fn of_plain_table(lines: &[Line<'_>], options: &Options) -> Option<Head> {
    let lines = &lines[..lines.len().min(SAMPLE_ROWS)];
    let has_digit = |line: &&Line<'_>| line.text.iter().any(u8::is_ascii_digit);
    let rows: Vec<&Line<'_>> =
        lines.iter().filter(|line| !is_comment(line.text)).filter(has_digit).collect();
    // Titles and totals are at the edges, so the middle shows what a row looks like.
    let middle = rows.get(rows.len() / 2);
    let delimiter = middle.map_or(b',', |middle| delimiter(lines, &rows, middle));
    let numeric = |line: &Line<'_>| -> Vec<bool> {
        line.cells(delimiter).iter().map(|cell| is_number(cell)).collect()
    };
    let pattern = middle.map(|middle| numeric(middle)).unwrap_or_default();
    let is_row = |line: &Line<'_>| {
        let cells = line.cells(delimiter);
        let fits = |(cell, numeric): (&String, &bool)| {
            !numeric || is_number(cell) || is_missing(cell.as_bytes())
        };
        let mut pairs = cells.iter().zip(&pattern);
        !is_comment(line.text)
            && pairs.clone().all(fits)
            && (pairs.any(|(cell, numeric)| *numeric && is_number(cell))
                || (!pattern.contains(&true) && cells.iter().any(|cell| is_number(cell))))
    };
    let first = lines.iter().position(is_row);
    let above = &lines[..first.unwrap_or(lines.len())];
    if let Some(head) = of_named_times(above, options, delimiter) {
        return Some(head);
    }
    let mut head = Head::new(Tool::Plain, delimiter, Vec::new(), lines[first?].start);
    if let Some(last) = above.iter().rfind(|line| !line.text.starts_with(b"```")) {
        let names = last.cells(delimiter);
        if !is_comment(last.text) && has_digit(&last) && pattern.len() == 1 {
            let line = last.start.1 + 1;
            head.warnings.push(format!("line {line} is no number, and is taken as a title"));
        } else if names.len() >= pattern.len() {
            head.names = names;
        }
    }
    Some(head)
}

/// The header among the lines `above` the rows, where it names a column of times.
fn of_named_times(above: &[Line<'_>], options: &Options, delimiter: u8) -> Option<Head> {
    let names_times = |name: &String| {
        let chosen = options.column.as_ref().is_some_and(|wanted| names::matches(name, wanted));
        chosen || (names::role(name).is_some() && names::unit(name).is_none())
    };
    above.iter().rev().find_map(|line| {
        // `Frame time (ms)` above `1,16` heads one column of decimal commas.
        let own = line.delimiters().chain([delimiter].into_iter().filter(|&d| d == BLANKS));
        let is_header = |names: &[String]| {
            names.iter().any(names_times) && !names.iter().any(|name| is_number(name))
        };
        own.chain([NO_DELIMITER]).find_map(|own| {
            let mut names = line.cells(own);
            if own == BLANKS && names.first().is_some_and(|mark| mark == "#") {
                names.remove(0);
            }
            let fits = own == delimiter || [own, delimiter].contains(&NO_DELIMITER);
            let is_title = own == NO_DELIMITER && ![own, b','].contains(&delimiter);
            (fits && !is_title && is_header(&names))
                .then(|| Head::new(Tool::Plain, own, names, line.end))
        })
    })
}

fn delimiter(lines: &[Line<'_>], rows: &[&Line<'_>], middle: &Line<'_>) -> u8 {
    let whole = |line: &Line<'_>| line.cells(NO_DELIMITER).first().is_some_and(|c| is_number(c));
    if !whole(middle) {
        let splits = |&delimiter: &u8| middle.cells(delimiter).iter().any(|cell| is_number(cell));
        return middle.delimiters().chain([BLANKS]).find(splits).unwrap_or(NO_DELIMITER);
    }
    // `12,5` is one number, unless other lines show that commas part cells.
    let only_splits = |line: &&Line<'_>| {
        !whole(line) && line.text.contains(&b',') && line.cells(b',').iter().all(|c| is_number(c))
    };
    let heads_two = |line: &Line<'_>| {
        let is_name = |cell: &String| !is_number(cell) && names::unit(cell).is_none();
        let cells = line.cells(b',');
        cells.len() == 2 && cells.iter().all(is_name) && !line.text.contains(&b' ')
    };
    let mut numbers = rows.iter().filter(|line| !line.has_letters());
    if numbers.clone().all(|line| line.text.trim_ascii_end().ends_with(b","))
        && middle.text.contains(&b',')
        || numbers.all(|line| line.text.contains(&b','))
            && (rows.iter().any(only_splits) || lines.iter().any(heads_two))
    {
        return b',';
    }
    // Or the numbers before the commas count the rows.
    let count = |line: &&Line<'_>| match &line.cells(b',')[..] {
        [count, _, ..] => count.parse::<u32>().ok(),
        _ => None,
    };
    let counts: Vec<u32> = rows.iter().filter_map(count).collect();
    let counting = counts.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    if counts.len() > 2 && counting { b',' } else { NO_DELIMITER }
}
