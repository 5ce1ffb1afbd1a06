//! Lines into cells.
//!
//! The `csv` crate copies every cell of a row. Captures have up to hundreds of columns and few are
//! needed, so this stops at the last of those. It also survives a quote that never closes.

use std::ops::Range;

use memchr::{memchr, memchr3};
use substep_compat::Error;

use crate::trace::input::Input;

/// The delimiter of a table with one column.
pub(super) const NO_DELIMITER: u8 = b'\n';
/// The delimiter that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';
/// A quote that is still open after this many bytes is an ordinary character.
const MAX_QUOTED: usize = 4096;
/// How much text may pass without a frame.
const MAX_IDLE_BYTES: usize = 16 << 20;

pub(super) struct Splitter {
    delimiter: u8,
    wanted: usize,
    cells: Vec<Range<usize>>,
    /// The row goes on after the `wanted` cells.
    more: bool,
    /// Line ends inside quoted cells.
    inner_lines: usize,
}

/// One row, with the first cells of it.
pub(super) struct Row<'a> {
    /// With its line end, if it has one.
    pub(super) text: &'a [u8],
    cells: &'a [Range<usize>],
    /// Other cells follow those that were wanted.
    pub(super) more: bool,
    /// The lines that it takes up.
    pub(super) lines: usize,
    /// Only blanks follow it in the file.
    pub(super) is_last: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn cell(&self, index: usize) -> Option<&'a [u8]> {
        Some(self.text[self.cells.get(index)?.clone()].trim_ascii())
    }

    pub(super) fn string(&self, index: usize) -> String {
        String::from_utf8_lossy(self.cell(index).unwrap_or_default()).trim().to_owned()
    }

    pub(super) fn strings(&self) -> Vec<String> {
        (0..self.cells.len()).map(|index| self.string(index)).collect()
    }

    pub(super) fn has_line_end(&self) -> bool {
        matches!(self.text.last(), Some(b'\n' | b'\r'))
    }
}

/// Has the top bit set in each byte of `word` that is below `limit`, and perhaps in later ones.
#[inline]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(repeated(limit)) & !word & repeated(0x80)
}

#[inline]
fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

impl Splitter {
    /// A splitter that finds the first `wanted` cells of each row.
    pub(super) fn new(delimiter: u8, wanted: usize) -> Self {
        Self { delimiter, wanted, cells: Vec::new(), more: false, inner_lines: 0 }
    }

    /// Gives `read` each row and its line. `read` says whether the row had a frame.
    #[inline]
    pub(super) fn for_each(
        mut self,
        input: &mut Input<'_>,
        mut read: impl FnMut(&Row<'_>, usize) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let (mut idle, mut frames) = (0, 0);
        loop {
            let (window, ended, mut at) = (input.window(), input.ended(), 0);
            let mut line = input.line;
            while let Some(row) = self.split(&window[at..], ended) {
                if read(&row, line)? {
                    (idle, frames) = (0, frames + 1);
                } else {
                    idle += row.text.len();
                }
                (at, line) = (at + row.text.len(), line + row.lines);
            }
            input.line = line;
            input.consume(at);
            if frames > substep_model::Trace::MAX_FRAMES {
                return Err(crate::trace::list::too_many_frames());
            }
            if idle > MAX_IDLE_BYTES {
                let limit = MAX_IDLE_BYTES >> 20;
                let message = format!("the text is over the limit of {limit} MiB without a frame");
                return Err(input.error(message, "check that it is the right file"));
            }
            if ended {
                return Ok(());
            }
            input.fill()?;
        }
    }

    /// The row at the start of `text`. `None` where it may go on past `text`, which has not `ended`.
    #[inline(always)]
    pub(super) fn split<'a>(&'a mut self, text: &'a [u8], ended: bool) -> Option<Row<'a>> {
        let end = match self.unquoted(text) {
            Some(end) => end,
            None if text.is_empty() => return None,
            None => self.any(text, ended)?,
        };
        let length = match text[end..] {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            // `adb` on Windows writes this.
            [b'\r', b'\r', b'\n', ..] => end + 3,
            [] | [b'\r'] | [b'\r', b'\r'] if !ended => return None,
            [] => end,
            _ => end + 1,
        };
        let (text, rest) = text.split_at(length);
        let is_last = ended && rest.len() < 64 && rest.trim_ascii().is_empty();
        let lines = 1 + self.inner_lines;
        Some(Row { text, cells: &self.cells, more: self.more, lines, is_last })
    }

    /// Where a row without quotes ends. It looks at eight bytes at a time.
    #[inline(always)]
    fn unquoted(&mut self, text: &[u8]) -> Option<usize> {
        self.reset();
        if self.delimiter == BLANKS {
            return None;
        }
        let (delimiters, mut start) = (repeated(self.delimiter), 0);
        for (index, chunk) in text.as_chunks::<8>().0.iter().enumerate() {
            let word = u64::from_le_bytes(*chunk);
            let mut hits = below(word ^ delimiters, 1)
                | below(word ^ repeated(b'"'), 1)
                | below(word, b'\r' + 1);
            while hits != 0 {
                let offset = hits.trailing_zeros() as usize / 8;
                let at = index * 8 + offset;
                hits &= hits - 1;
                match chunk[offset % 8] {
                    b'\n' | b'\r' => {
                        self.cells.push(start..at);
                        return Some(at);
                    }
                    byte if byte == self.delimiter => {
                        self.cells.push(start..at);
                        start = at + 1;
                        if self.cells.len() == self.wanted {
                            self.more = true;
                            let end = start + memchr3(b'\n', b'\r', b'"', &text[start..])?;
                            return (text[end] != b'"').then_some(end);
                        }
                    }
                    b'"' => return None,
                    _ => {}
                }
            }
        }
        None
    }

    #[inline]
    fn reset(&mut self) {
        self.cells.clear();
        (self.more, self.inner_lines) = (false, 0);
    }

    /// Where any row ends.
    fn any(&mut self, text: &[u8], ended: bool) -> Option<usize> {
        self.reset();
        let delimiter = self.delimiter;
        let ends_line = |at: usize| matches!(text.get(at), None | Some(b'\n' | b'\r'));
        let ends_cell = |at: usize| {
            ends_line(at) || text[at] == delimiter || (delimiter, text[at]) == (BLANKS, b'\t')
        };
        let past = |mut at: usize, tabs: bool| {
            while text.get(at).is_some_and(|&byte| byte == b' ' || (tabs && byte == b'\t')) {
                at += 1;
            }
            at
        };
        let mut at = 0;
        loop {
            at = past(at, delimiter == BLANKS);
            let closing = match text.get(at) {
                Some(b'"') => match closing_quote(&text[at..]) {
                    None if !ended && text.len() - at < MAX_QUOTED => return None,
                    found => found.map(|length| at + length),
                },
                _ => None,
            };
            let after =
                |quote| if delimiter == BLANKS { quote + 1 } else { past(quote + 1, false) };
            let cell = match closing.filter(|&quote| ends_cell(after(quote))) {
                Some(quote) => {
                    let cell = at + 1..quote;
                    self.inner_lines += text[cell.clone()].iter().filter(|&&b| b == b'\n').count();
                    at = after(quote);
                    cell
                }
                None => {
                    let start = at;
                    while !ends_cell(at) {
                        at += 1;
                    }
                    start..at
                }
            };
            match self.cells.len() < self.wanted {
                true => self.cells.push(cell),
                false => self.more = true,
            }
            if delimiter == BLANKS {
                at = past(at, true);
            }
            if ends_line(at) {
                return Some(at);
            }
            at += usize::from(delimiter != BLANKS);
        }
    }
}

/// Where the quote at the start of `text` closes. A doubled quote does not close it.
fn closing_quote(text: &[u8]) -> Option<usize> {
    let (text, mut at) = (&text[..text.len().min(MAX_QUOTED)], 1);
    loop {
        at += memchr(b'"', text.get(at..)?)?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}
