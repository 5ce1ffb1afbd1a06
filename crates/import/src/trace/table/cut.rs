//! The last row of a log whose writer was stopped in the middle of it.

use super::head::Head;
use super::layout::Layout;
use super::row::Row;
use crate::trace::guess::keep_rising;

/// How many rows must agree before one that differs counts as cut.
const CONVINCING: usize = 8;

/// What the whole rows of a table have in common.
pub(super) struct WholeRows {
    /// The cells up to the last one that is needed.
    wanted: usize,
    /// All go on after those.
    go_on: bool,
    /// Their times are padded with zeros to this many decimals.
    decimals: usize,
    times: Pattern,
}

enum Pattern {
    Unknown,
    Rising,
    /// The characters of the shortest time, and the smallest time.
    AtLeast(usize, f64),
}

impl WholeRows {
    /// Rows are read up to their cell number `wanted`.
    pub(super) fn new(head: &Head, layout: &Layout, wanted: usize) -> Self {
        let parse = |row: &Vec<String>| layout.notation.parse(row.get(layout.time)?.as_bytes());
        let all_but_last = &head.sample[..head.sample.len().saturating_sub(1)];
        let rows: Vec<&Vec<String>> = all_but_last.iter().filter(|r| parse(r).is_some()).collect();
        let go_on = !rows.is_empty() && rows.iter().all(|row| row.len() > wanted);
        if rows.len() < CONVINCING {
            return Self { wanted, go_on, decimals: 0, times: Pattern::Unknown };
        }
        let times = || rows.iter().map(|row| row[layout.time].as_bytes());
        let fewest = times().map(decimals).min().unwrap_or(0);
        let padded = times().all(|t| decimals(t) == fewest) && times().any(|t| t.ends_with(b"0"));
        let values: Vec<f64> = rows.iter().filter_map(|row| parse(row)).collect();
        let times = if keep_rising(&values) {
            Pattern::Rising
        } else {
            let shortest = times().map(<[u8]>::len).min().unwrap_or(0);
            Pattern::AtLeast(shortest, values.iter().copied().fold(f64::INFINITY, f64::min))
        };
        Self { wanted, go_on, decimals: if padded { fewest } else { 0 }, times }
    }

    /// Whether a row without a line end lost digits of its time, which is `value`, written as `cell`.
    /// `previous` is the time in the row before.
    #[cold]
    pub(super) fn is_cut(&self, row: &Row<'_>, cell: &[u8], value: f64, previous: f64) -> bool {
        if row.width() > self.wanted || self.go_on {
            return row.width() <= self.wanted;
        }
        // Lost digits can only lower a number.
        let too_low = match self.times {
            Pattern::Unknown => false,
            Pattern::Rising => value < previous,
            Pattern::AtLeast(length, smallest) => cell.len() < length && value < smallest / 2.0,
        };
        let ends_in_mark = matches!(cell.last(), Some(b'.' | b','));
        too_low || ends_in_mark || decimals(cell) < self.decimals
    }
}

fn decimals(cell: &[u8]) -> usize {
    cell.iter().rev().position(|byte| matches!(byte, b'.' | b',')).unwrap_or(0)
}
