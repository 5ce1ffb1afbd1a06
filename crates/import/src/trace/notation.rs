//! Numbers as people and spreadsheets write them: `16,7`, `1 234.5`, `16.7 ms`.

use super::names;
use super::options::Unit;

/// How one column writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    mark: u8,
    /// What `1,234` means where `,` is not the decimal mark: thousands, or nothing that is certain.
    grouped: bool,
    /// The unit beside the numbers. Those with another are converted to it.
    pub(super) unit: Option<Unit>,
}

/// A number's digits and marks, and the unit after them.
struct Written {
    digits: String,
    unit: Option<Unit>,
}

impl Default for Notation {
    fn default() -> Self {
        Self { mark: b'.', grouped: false, unit: None }
    }
}

impl Notation {
    /// Learns from some cells of the `column`, and where they leave doubt, from the `others`.
    pub(super) fn of<'a>(
        column: impl Iterator<Item = &'a str>,
        others: impl Iterator<Item = &'a str>,
    ) -> Self {
        let column: Vec<Written> = column.filter_map(Written::new).collect();
        let unit = column.iter().find_map(|cell| cell.unit);
        let count = |mark| column.iter().filter(|cell| cell.digits.contains(mark)).count();
        let mark = match column.iter().find_map(Written::certain_mark) {
            Some(mark) => mark,
            None if count(',') <= count('.') => b'.',
            None => {
                let mut marks = others.filter_map(|cell| Written::new(cell)?.certain_mark());
                let points = marks.next() == Some(b'.') && marks.all(|mark| mark == b'.');
                return Self { mark: if points { b'.' } else { b',' }, grouped: points, unit };
            }
        };
        let groups = |cell: &Written| {
            cell.certain_mark() == Some(mark) && cell.digits.contains(other_than(mark))
        };
        Self { mark, grouped: column.iter().any(groups), unit }
    }

    #[inline]
    pub(super) fn parse(&self, cell: &[u8]) -> Option<f64> {
        plain(cell, self.mark).or_else(|| self.parse_unusual(cell))
    }

    fn parse_unusual(&self, cell: &[u8]) -> Option<f64> {
        let text = str::from_utf8(cell).ok()?;
        if (self.mark == b'.' || !text.contains('.'))
            && let Ok(number) = text.parse()
        {
            return Some(number);
        }
        let written = Written::new(text)?;
        let mark = match written.certain_mark() {
            Some(mark) => mark,
            None if self.grouped || !written.digits.contains(other_than(self.mark)) => self.mark,
            None => return None,
        };
        let value = written.value(mark)?;
        match written.unit {
            unit if unit.is_none() || unit == self.unit => Some(value),
            unit => Some(value * self.unit?.per_second() / unit?.per_second()),
        }
    }
}

/// Digits with at most one decimal `mark`, where they fit in 53 bits. Both sides of the division
/// are then exact, so its result is correctly rounded. Nearly every cell of a capture is such a
/// number, and this reads one with a decimal comma without a copy.
#[inline]
fn plain(text: &[u8], mark: u8) -> Option<f64> {
    const POWERS_OF_TEN: [f64; 19] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18,
    ];
    if text.len() > POWERS_OF_TEN.len() || !text.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0_u64, None);
    for (at, &byte) in text.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => digits = digits * 10 + u64::from(digit),
            _ if byte == mark && decimals.is_none() => decimals = Some(text.len() - at - 1),
            _ => return None,
        }
    }
    (digits <= 1 << 53).then(|| digits as i64 as f64 / POWERS_OF_TEN[decimals.unwrap_or(0)])
}

/// A process's id. Spreadsheets and data frames write 1234 as 1234.0.
pub(super) fn id(text: &str) -> String {
    text.parse::<f64>().ok().filter(|id| id.fract() == 0.0).map_or(text.into(), |id| id.to_string())
}

/// Whether `cell` is a number in any notation.
pub(super) fn is_number(cell: &str) -> bool {
    let value = |cell: Written| cell.value(cell.certain_mark().unwrap_or(b'.'));
    cell.parse::<f64>().is_ok() || Written::new(cell).and_then(value).is_some()
}

/// Whether `cell` is how a tool says that it has no value.
pub(super) fn is_missing(cell: &[u8]) -> bool {
    let words = ["", "-", "na", "n/a", "#n/a", "null", "none", "undefined"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

fn other_than(mark: u8) -> char {
    if mark == b'.' { ',' } else { '.' }
}

impl Written {
    fn new(cell: &str) -> Option<Self> {
        let cell = cell.trim().trim_matches('"').trim_start_matches(['\'', '\u{feff}']);
        let number = cell.trim_end_matches(char::is_alphabetic);
        if number.is_empty() || number.len() > 100 {
            return None;
        }
        let unit = match &cell[number.len()..] {
            "" => None,
            word => Some(names::unit(word)?),
        };
        let ascii = |c: char| match c {
            '0'..='9' | '.' | ',' | '+' | '-' | 'e' | 'E' => Some(c),
            '０'..='９' | '．' | '，' => char::from_u32(c as u32 - 0xFEE0),
            '−' => Some('-'),
            ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => Some(' '),
            _ => None,
        };
        let digits = number.trim_end().chars().map(ascii).collect::<Option<String>>()?;
        Some(Self { digits, unit })
    }

    /// The decimal mark, where this number alone settles it. `1,234` does not.
    fn certain_mark(&self) -> Option<u8> {
        let at = self.digits.rfind(['.', ','])?;
        let (before, after) = (self.digits[..at].trim_start_matches('-'), &self.digits[at + 1..]);
        let last = self.digits.as_bytes()[at];
        if before.contains(char::from(last)) {
            return Some(other_than(last) as u8);
        }
        let is_group = after.len() == 3 && after.bytes().all(|byte| byte.is_ascii_digit());
        (!is_group || !(1..=3).contains(&before.len()) || before.starts_with('0')).then_some(last)
    }

    fn value(&self, mark: u8) -> Option<f64> {
        let (whole, fraction) = match self.digits.split_once(char::from(mark)) {
            Some((whole, fraction)) => (whole, format!(".{fraction}")),
            None => (self.digits.as_str(), String::new()),
        };
        let groups: Vec<&str> = whole.split([other_than(mark), ' ']).collect();
        let leads = groups.len() == 1 || (1..=3).contains(&groups[0].trim_start_matches('-').len());
        let sound = leads && groups[1..].iter().all(|group| group.len() == 3);
        (groups.concat() + &fraction).parse().ok().filter(|_| sound)
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_quick_path_agrees_with_the_standard_library(text in r"[0-9]{1,12}\.?[0-9]{0,12}") {
            assert_eq!(super::Notation::default().parse(text.as_bytes()), text.parse().ok());
        }
    }
}
