//! A table's rows, as the `csv` crate reads them.

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder, Terminator};
use substep_base::{Error, Source};
use substep_model::Trace;
use substep_model::file::too_many_frames;

use crate::trace::text::{BUFFER, Text};

/// The delimiter of a table with one column: a control character that no text has.
pub(super) const NO_DELIMITER: u8 = 0x1F;
/// The delimiter that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// Reads rows of any length, and knows their lines.
struct Reader<R> {
    csv: csv::Reader<R>,
    record: ByteRecord,
    delimiter: u8,
}

/// What ends the lines of a text. `csv` counts lines exactly only when it is given one byte; the
/// `\r` of Windows then stays on the last cell, and is trimmed with the spaces.
fn line_end(start: &[u8]) -> u8 {
    if start.contains(&b'\n') { b'\n' } else { b'\r' }
}

impl<R: Read> Reader<R> {
    fn new(bytes: R, delimiter: u8, line_end: u8) -> Self {
        let csv = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .terminator(Terminator::Any(line_end))
            .buffer_capacity(BUFFER)
            .from_reader(bytes);
        Self { csv, record: ByteRecord::new(), delimiter }
    }

    #[inline]
    fn advance(&mut self) -> csv::Result<bool> {
        let has_row = self.csv.read_byte_record(&mut self.record)?;
        if self.delimiter == BLANKS {
            let words = self.record.iter().flat_map(|cell| cell.split(|&byte| byte == b'\t'));
            self.record = words.filter(|word| !word.is_empty()).collect();
        }
        Ok(has_row)
    }
}

pub(super) struct Row<'a> {
    record: &'a ByteRecord,
    /// The line where it starts, counted from 1.
    pub(super) line: usize,
    /// How many more lines a quoted cell takes up.
    pub(super) inner_lines: usize,
    /// The file ends within it, before any line end.
    pub(super) is_open: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn cell(&self, index: usize) -> Option<&'a [u8]> {
        self.record.get(index).map(<[u8]>::trim_ascii)
    }

    pub(super) fn string(&self, index: usize) -> String {
        string(self.cell(index).unwrap_or_default())
    }

    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    /// All of its cells, with nothing between them.
    pub(super) fn text(&self) -> &'a [u8] {
        self.record.as_slice()
    }
}

fn string(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().trim_matches('"').to_owned()
}

/// Gives `read` each row from byte `offset` on. `read` says whether the row had a frame.
#[inline]
pub(super) fn for_each(
    text: &mut Text<'_>,
    offset: usize,
    delimiter: u8,
    mut read: impl FnMut(&Row<'_>) -> Result<bool, Error>,
) -> Result<(), Error> {
    let (file, line_end) = (text.name, line_end(&text.start));
    let ends_in = |text: &[u8]| memchr::memchr_iter(line_end, text).count();
    let above = ends_in(&text.start[..offset]);
    let mut reader = Reader::new(text.rows(offset), delimiter, line_end);
    let unreadable = |cause: csv::Error| match cause.into_kind() {
        csv::ErrorKind::Io(cause) => Source::unreadable(file, &cause),
        other => Error::new(format!("cannot read the table: {other:?}")).with_help("save it again"),
    };
    let (mut frames, mut last_line) = (0, above);
    while reader.advance().map_err(unreadable)? {
        let is_open = reader.csv.get_ref().has_ended;
        let position = reader.csv.position();
        let end = above
            + match line_end {
                b'\n' => position.line() as usize - usize::from(!is_open),
                _ => position.record() as usize,
            };
        let inner_lines = if end > last_line + 1 { ends_in(reader.record.as_slice()) } else { 0 };
        let line = end.saturating_sub(inner_lines);
        if is_open && reader.record.as_slice().ends_with(&[line_end]) && inner_lines > 1 {
            let error = Error::new("a quote opens in this row, and never closes");
            return Err(error.at_line(file, line).with_help("close it, or remove it"));
        }
        last_line = end;
        if read(&Row { record: &reader.record, line, inner_lines, is_open })? {
            reader.csv.get_mut().idle = 0;
            frames += 1;
            if frames > Trace::MAX_FRAMES {
                return Err(too_many_frames());
            }
        }
    }
    Ok(())
}

/// A row at the start of a text.
pub(super) struct Line<'a> {
    /// Without the empty ones at its end.
    pub(super) cells: Vec<String>,
    /// As the file has it.
    pub(super) text: &'a [u8],
    /// The offsets of its first byte, and of the next row's.
    pub(super) start: usize,
    pub(super) end: usize,
}

/// The rows that are whole and not blank, in the start of `text` from byte `offset` on.
pub(super) fn lines<'a>(
    text: &'a Text<'_>,
    offset: usize,
    delimiter: u8,
) -> impl Iterator<Item = Line<'a>> {
    let mut reader = Reader::new(&text.start[offset..], delimiter, line_end(&text.start));
    let (is_short, bytes) = (text.is_short(), &text.start[..]);
    let next = move || {
        let start = offset + reader.csv.position().byte() as usize;
        reader.advance().ok().filter(|has_row| *has_row)?;
        let end = offset + reader.csv.position().byte() as usize;
        let mut cells: Vec<String> = reader.record.iter().map(string).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let line = Line { cells, text: bytes[start..end].trim_ascii(), start, end };
        (is_short || end < bytes.len()).then_some(line)
    };
    std::iter::from_fn(next).filter(|line| !is_blank(line.text))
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
