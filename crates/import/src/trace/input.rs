//! A window onto a stream of text, so that no reader holds a whole file.

use std::fs::File;
use std::io::{Cursor, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;
use substep_base::{Source, decode};
use substep_compat::Error;

/// Bytes asked for at a time.
const CHUNK: usize = 1 << 17;
/// The longest line, or JSON string.
pub(super) const MAX_LINE: usize = 16 << 20;
/// The longest stream, once it is unpacked.
const MAX_BYTES: u64 = 64 << 30;
const BOM: &[u8] = b"\xEF\xBB\xBF";

/// UTF-8, whether the stream has that, UTF-16, or either in gzip.
pub(crate) struct Input<'a> {
    pub(crate) name: &'a str,
    /// The line that the window starts in, counted from 1. Readers keep it up to date.
    pub(crate) line: usize,
    reader: Box<dyn Read + 'a>,
    utf16: Option<Decoder>,
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    /// The bytes read so far, and how many there may be.
    total: u64,
    pub(super) max_bytes: u64,
}

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    Source::open(path)
}

/// `name` without its folder.
pub(crate) fn file_name(name: &str) -> String {
    Path::new(name).file_name().map_or(name.into(), |name| name.to_string_lossy().into_owned())
}

impl<'a> Input<'a> {
    pub(crate) fn new(name: &'a str, reader: impl Read + 'a) -> Result<Self, Error> {
        let mut input = Self::start(name, Box::new(reader))?;
        if input.window().starts_with(b"\x1F\x8B") {
            let packed = Cursor::new(input.buffer).chain(input.reader);
            input = Self::start(name, Box::new(MultiGzDecoder::new(packed)))?;
        }
        let encoding = match input.window() {
            [0xFF, 0xFE, ..] | [1..=127, 0, _, _, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=127, _, _, ..] => Some(UTF_16BE),
            _ => None,
        };
        if let Some(encoding) = encoding {
            input.utf16 = Some(encoding.new_decoder_without_bom_handling());
            input.decode_from(0);
        }
        while input.window().starts_with(BOM) {
            input.consume(BOM.len());
        }
        input.check_is_text().map_err(|error| error.in_file(name))?;
        Ok(input)
    }

    fn start(name: &'a str, reader: Box<dyn Read + 'a>) -> Result<Self, Error> {
        let (buffer, max_bytes) = (Vec::new(), MAX_BYTES);
        let mut input = Self {
            name,
            line: 1,
            reader,
            utf16: None,
            buffer,
            start: 0,
            ended: false,
            total: 0,
            max_bytes,
        };
        input.fill()?;
        Ok(input)
    }

    fn check_is_text(&self) -> Result<(), Error> {
        let start = &self.window()[..self.window().len().min(1024)];
        let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31));
        let (what, help) = match start {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                ("a spreadsheet or a zip archive", "save the sheet as CSV, or unpack the archive")
            }
            _ if start.starts_with(b"version https://git-lfs") => {
                ("a Git LFS pointer", "run `git lfs pull`")
            }
            _ if controls.count() > start.len() / 16 + 1 => {
                ("a binary file", "export it as text from the tool that wrote it")
            }
            _ => return Ok(()),
        };
        Err(Error::new(format!("this is {what}, which substep does not read")).with_help(help))
    }

    /// Whether the window reaches the end of the stream.
    #[inline]
    pub(super) fn ended(&self) -> bool {
        self.ended
    }

    /// The next `count` bytes, or as many as are left.
    pub(super) fn ahead(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.window().len() < count && self.fill()? {}
        Ok(&self.window()[..count.min(self.window().len())])
    }

    /// What has been read and not yet consumed.
    #[inline]
    pub(crate) fn window(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Gives the first `count` bytes of the window, and moves on.
    #[inline]
    pub(super) fn consume(&mut self, count: usize) -> &[u8] {
        self.start += count;
        &self.buffer[self.start - count..self.start]
    }

    /// Widens the window. False at the end of the stream.
    #[cold]
    pub(super) fn fill(&mut self) -> Result<bool, Error> {
        if self.ended {
            return Ok(false);
        }
        let kept = self.window().len();
        if kept > MAX_LINE {
            let message = format!("the line is over the limit of {} MiB", MAX_LINE >> 20);
            return Err(self.error(message, "check that it is the right file"));
        }
        self.buffer.drain(..self.start);
        // Doubling keeps the rescans of one long line linear.
        let wanted = CHUNK.max(kept);
        self.buffer.reserve(wanted);
        let count = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
        let count = count.map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput => {
                Error::new("the gzip file is damaged or cut short")
                    .in_file(self.name)
                    .with_help("save it again")
            }
            _ => Source::unreadable(self.name, &cause),
        })?;
        (self.ended, self.total) = (count < wanted, self.total + count as u64);
        if self.total > self.max_bytes {
            return Err(Source::too_large(self.name, self.max_bytes));
        }
        self.start = 0;
        self.decode_from(kept);
        Ok(self.buffer.len() > kept)
    }

    fn decode_from(&mut self, at: usize) {
        if let Some(decoder) = &mut self.utf16 {
            let raw = self.buffer.split_off(at);
            let mut text = String::with_capacity(raw.len() * 2 + 16);
            let _ = decoder.decode_to_string(&raw, &mut text, false);
            self.buffer.extend_from_slice(text.as_bytes());
        }
        // DOS tools end a file with Ctrl-Z.
        while self.ended && self.buffer.len() > at && self.buffer.last() == Some(&0x1A) {
            self.buffer.pop();
        }
    }

    /// All of the text, for formats that are not streamed.
    pub(crate) fn into_source(mut self, max_bytes: u64) -> Result<Source, Error> {
        let mut bytes = Vec::new();
        loop {
            bytes.extend_from_slice(self.consume(self.window().len()));
            if bytes.len() as u64 > max_bytes {
                return Err(Source::too_large(self.name, max_bytes));
            }
            if !self.fill()? {
                return Ok(Source::new(self.name, decode(&bytes)));
            }
        }
    }

    /// An error at the current line. It quotes nothing, since captures can hold logins and paths.
    pub(super) fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::new(message).at_line(self.name, self.line).with_help(help)
    }
}
