//! JSON, pulled from a stream one value at a time.
//!
//! `serde_json` refuses the bare `NaN` and `Infinity` that Python writes, and cannot give what it
//! has read of a capture that was cut short. Comments and trailing commas pass here too.

use memchr::{memchr2, memchr3};
use serde_json::{Map, Value};
use substep_compat::Error;

use super::input::{Input, MAX_LINE};
use super::number;

const MAX_BYTES: u64 = 4 << 30;
/// How deep a value that is kept may nest.
const MAX_DEPTH: usize = 32;
/// The same for one that is skipped. JavaScript profiles nest as deep as their calls.
const MAX_SKIPPED_DEPTH: usize = 100_000;
/// How many parts a value that is kept may have.
const MAX_PARTS: usize = 1_000_000;

pub(crate) struct Json<'a> {
    pub(crate) input: Input<'a>,
    /// The stream ended inside a value.
    pub(super) cut_short: bool,
}

impl<'a> Json<'a> {
    pub(crate) fn new(mut input: Input<'a>) -> Self {
        input.max_bytes = MAX_BYTES;
        Self { input, cut_short: false }
    }

    /// Whether `input` starts as a JSON object or list does, and not as a `[title]`.
    pub(crate) fn starts(input: &Input<'_>) -> bool {
        let mut text = input.window().trim_ascii_start();
        while let [b'/', kind @ (b'/' | b'*'), rest @ ..] = text {
            let close: &[u8] = if *kind == b'/' { b"\n" } else { b"*/" };
            let end = memchr::memmem::find(rest, close).map_or(rest.len(), |at| at + close.len());
            text = rest[end..].trim_ascii_start();
        }
        if !text.starts_with(b"[") {
            return text.starts_with(b"{");
        }
        let opening = text.iter().take_while(|byte| **byte == b'[' || byte.is_ascii_whitespace());
        let rest = &text[opening.count()..];
        let word = &rest[..rest.iter().position(ends_word).unwrap_or(rest.len())];
        word.is_empty() || word == b"null" || number::parse(word).is_some()
    }

    /// The first byte of what comes next; `None` at the end.
    #[inline]
    pub(super) fn peek_or_end(&mut self) -> Result<Option<u8>, Error> {
        match self.input.window().first() {
            None | Some(..=b' ' | b'/') => self.peek_past_blanks(),
            Some(&byte) => Ok(Some(byte)),
        }
    }

    fn peek_past_blanks(&mut self) -> Result<Option<u8>, Error> {
        let mut passed = 0;
        while passed <= MAX_LINE {
            match self.input.window().first().copied() {
                Some(b' ' | b'\t' | b'\r') => {}
                Some(b'\n') => self.input.line += 1,
                Some(b'/') => {
                    passed += self.comment()?;
                    continue;
                }
                Some(byte) => return Ok(Some(byte)),
                None if self.input.fill()? => continue,
                None => return Ok(None),
            }
            passed += self.input.consume(1).len();
        }
        Err(self.over_limit(&format!("{} MiB without a value", MAX_LINE >> 20)))
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Result<u8, Error> {
        self.peek_or_end()?.ok_or_else(|| self.ended())
    }

    #[cold]
    fn comment(&mut self) -> Result<usize, Error> {
        let length = loop {
            let end = match self.input.window() {
                [_, b'/', rest @ ..] => memchr2(b'\n', b'\r', rest).map(|at| at + 2),
                [_, b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|at| at + 4),
                [_] => None,
                _ => return Err(self.invalid("a value")),
            };
            match end {
                Some(end) => break end,
                None if self.input.fill()? => {}
                None => break self.input.window().len(),
            }
        };
        self.input.line += memchr::memchr_iter(b'\n', self.input.consume(length)).count();
        Ok(length)
    }

    /// Calls `read` at each item of a list, which must consume it. Any other value is skipped.
    #[inline]
    pub(crate) fn items(
        &mut self,
        read: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.sequence(b'[', b']', read)
    }

    /// Calls `read` at each value of an object, which must consume it. Any other value is skipped.
    pub(crate) fn entries(
        &mut self,
        mut read: impl FnMut(&mut Self, &str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut key = String::new();
        self.sequence(b'{', b'}', |json| {
            if json.peek()? != b'"' {
                return Err(json.invalid("a key in double quotes"));
            }
            unescape(json.string()?, &mut key);
            if json.peek()? != b':' {
                return Err(json.invalid("`:`"));
            }
            json.input.consume(1);
            json.peek()?;
            read(json, &key)
        })
    }

    #[inline]
    fn sequence(
        &mut self,
        open: u8,
        close: u8,
        mut read: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.peek()? != open {
            return self.skip();
        }
        self.input.consume(1);
        while self.peek()? != close {
            read(self)?;
            match self.peek()? {
                b',' => drop(self.input.consume(1)),
                byte if byte == close => {}
                _ => return Err(self.invalid(&format!("`,` or `{}`", char::from(close)))),
            }
        }
        self.input.consume(1);
        Ok(())
    }

    /// The string that starts here, with its quotes and escapes.
    fn string(&mut self) -> Result<&[u8], Error> {
        let mut at = 1;
        loop {
            let rest = self.input.window().get(at..).unwrap_or_default();
            match memchr3(b'"', b'\\', b'\n', rest).map(|found| (found, rest[found])) {
                Some((found, b'"')) => return Ok(self.input.consume(at + found + 1)),
                Some((found, b'\\')) => at += found + 2,
                Some(_) => return Err(self.invalid("a closing `\"`")),
                None if self.input.fill()? => {}
                None => return Err(self.ended()),
            }
        }
    }

    /// A number, `true`, `false` or `null`, as it is written.
    #[inline]
    fn word(&mut self) -> Result<&[u8], Error> {
        loop {
            match self.input.window().iter().position(ends_word) {
                Some(0) => return Err(self.invalid("a value")),
                Some(length) => return Ok(self.input.consume(length)),
                None if self.input.fill()? => {}
                None => return Err(self.ended()),
            }
        }
    }

    /// A word, or a string without its quotes. A list or an object is skipped, and gives a sketch.
    #[inline]
    pub(super) fn scalar(&mut self) -> Result<&[u8], Error> {
        match self.peek()? {
            b'"' => self.string().map(|quoted| &quoted[1..quoted.len() - 1]),
            b'[' => self.skip().map(|()| &b"[...]"[..]),
            b'{' => self.skip().map(|()| &b"{...}"[..]),
            _ => self.word(),
        }
    }

    /// Passes over one value without recursion, and checks only that its brackets close.
    pub(crate) fn skip(&mut self) -> Result<(), Error> {
        let mut depth = 0;
        loop {
            match self.peek()? {
                b'"' => drop(self.string()?),
                byte @ (b'[' | b'{' | b']' | b'}' | b',' | b':') => {
                    match byte {
                        b'[' | b'{' if depth == MAX_SKIPPED_DEPTH => {
                            return Err(self.over_limit(&format!("{MAX_SKIPPED_DEPTH} levels")));
                        }
                        b'[' | b'{' => depth += 1,
                        _ if depth == 0 => return Err(self.invalid("a value")),
                        b']' | b'}' => depth -= 1,
                        _ => {}
                    }
                    self.input.consume(1);
                }
                _ => drop(self.word()?),
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// One small value. A number that is not finite becomes text.
    pub(crate) fn value(&mut self) -> Result<Value, Error> {
        self.nested_value(0, &mut 0)
    }

    fn nested_value(&mut self, depth: usize, parts: &mut usize) -> Result<Value, Error> {
        *parts += 1;
        if depth > MAX_DEPTH || *parts > MAX_PARTS {
            return Err(
                self.over_limit(&format!("{MAX_DEPTH} levels or {MAX_PARTS} parts in one value"))
            );
        }
        let (mut list, mut object, mut text) = (Vec::new(), Map::new(), String::new());
        Ok(match self.peek()? {
            b'[' => {
                self.items(|json| json.nested_value(depth + 1, parts).map(|item| list.push(item)))?;
                list.into()
            }
            b'{' => {
                self.entries(|json, key| {
                    let earlier = object.insert(key.into(), json.nested_value(depth + 1, parts)?);
                    earlier.map_or(Ok(()), |_| Err(json.repeated(key)))
                })?;
                object.into()
            }
            b'"' => {
                unescape(self.string()?, &mut text);
                text.into()
            }
            _ => match self.word()? {
                b"null" => Value::Null,
                b"true" => true.into(),
                b"false" => false.into(),
                word => match number::parse(word) {
                    Some(number) if number.is_finite() => number.into(),
                    Some(number) => number.to_string().into(),
                    None => return Err(self.invalid("a value")),
                },
            },
        })
    }

    /// Refuses a second document, which would be ignored in silence.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.peek_or_end()?.map_or(Ok(()), |_| Err(self.invalid("the end of the file")))
    }

    pub(crate) fn repeated(&self, key: &str) -> Error {
        let message = format!("the key `{}` is there twice", number::excerpt(key.as_bytes()));
        self.input.error(message, "remove one of them")
    }

    #[cold]
    fn over_limit(&self, limit: &str) -> Error {
        let message = format!("the JSON is over the limit of {limit}");
        self.input.error(message, "check that it is the right file")
    }

    #[cold]
    fn invalid(&self, expected: &str) -> Error {
        let message = format!("this is not valid JSON: expected {expected}");
        self.input.error(message, "mend it there, or save the file again")
    }

    #[cold]
    fn ended(&mut self) -> Error {
        self.cut_short = true;
        self.input.error("this JSON is cut short", "restore the file, or save it again")
    }
}

#[inline]
fn ends_word(byte: &u8) -> bool {
    matches!(byte, b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"' | b'/' | ..=b' ')
}

fn unescape(quoted: &[u8], text: &mut String) {
    let quoted = String::from_utf8_lossy(quoted);
    text.clear();
    match quoted.contains('\\').then(|| serde_json::from_str(&quoted)) {
        Some(Ok(unescaped)) => *text = unescaped,
        _ => text.push_str(&quoted[1..quoted.len() - 1]),
    }
}
