//! A file as a stream of UTF-8, so that no reader holds all of it.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use substep_base::{Error, ErrorKind, Source};

/// So many bytes settle a file's format.
pub(super) const START: usize = 1 << 20;
pub(super) const BUFFER: usize = 1 << 16;
/// Chrome's trace holds whole scripts as strings. A run's JSON of the most frames has 4 GiB.
const JSON: Limits = Limits { part: "value", idle_mib: 16, total_gib: 8 };
const TABLE: Limits = Limits { part: "frame", idle_mib: 4, total_gib: 64 };

/// What ends an endless line, string or file.
struct Limits {
    part: &'static str,
    /// How much may pass from one `part` to the next.
    idle_mib: usize,
    total_gib: u64,
}

/// UTF-8, or UTF-16 with a byte-order mark; either may be in gzip.
pub(super) struct Text<'a> {
    pub(super) name: &'a str,
    /// The first [`START`] bytes.
    pub(super) start: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Text<'a> {
    pub(super) fn new(name: &'a str, mut reader: impl Read + 'a) -> Result<Self, Error> {
        let unreadable = |cause| Source::unreadable(name, &explained(cause));
        let mut magic = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut magic).map_err(unreadable)?;
        let bytes = Cursor::new(magic.clone()).chain(reader);
        let bytes: Box<dyn Read> = match magic[..] {
            [0x1F, 0x8B, ..] => Box::new(MultiGzDecoder::new(bytes)),
            [b'P', b'K', 3, 4] | [0xD0, 0xCF, 0x11, 0xE0] => {
                let help = "save the sheet as CSV, or unpack the archive";
                return Err(not_text("a spreadsheet or a zip archive", help));
            }
            _ => Box::new(bytes),
        };
        let mut rest = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(bytes, vec![0; BUFFER])
            .map_err(unreadable)?;
        let mut start = Vec::new();
        rest.by_ref().take(START as u64).read_to_end(&mut start).map_err(unreadable)?;
        if start.starts_with(b"version https://git-lfs") {
            return Err(not_text("a Git LFS pointer", "run `git lfs pull`"));
        }
        let first = &start[..start.len().min(1024)];
        if first.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count()
            > first.len() / 16 + 1
        {
            let help = "export it as text from the tool that wrote it, or save it as UTF-8";
            return Err(not_text("a binary file, or UTF-16 without a byte-order mark", help));
        }
        Ok(Self { name, start, rest: Box::new(rest) })
    }

    /// The name without its folder.
    pub(super) fn file_name(&self) -> String {
        let name = Path::new(self.name).file_name();
        name.map_or(self.name.into(), |name| name.to_string_lossy().into_owned())
    }

    /// Whether `start` is all of the text.
    pub(super) fn is_short(&self) -> bool {
        self.start.len() < START
    }

    /// Whether it is meant as JSON. A `[title]` above a table is not. JSON below a comment or in a
    /// code fence is, so that it gets JSON's refusal, and its lines do not pass for a list.
    pub(super) fn is_json(&self) -> bool {
        let text = String::from_utf8_lossy(&self.start);
        let is_comment =
            |line: &str| ["//", "/*", "*", "```"].iter().any(|it| line.starts_with(it));
        let mut lines = text.lines().map(str::trim);
        let line = lines.find(|line| !line.is_empty() && !is_comment(line)).unwrap_or_default();
        let inside = line.trim_start_matches(['[', ' ']);
        let word = inside.split([',', ']', '{', '"', ' ', '\t', '\r']).next().unwrap_or_default();
        let is_value = word.is_empty() || word == "null" || word.parse::<f64>().is_ok();
        line.starts_with('{') || (line.starts_with('[') && is_value)
    }

    /// Gives `error` the line of `part`, if that stands within `start`, and only once.
    pub(super) fn place(&self, error: Error, part: &str) -> Error {
        match memchr::memmem::find_iter(&self.start, part).take(2).collect::<Vec<_>>()[..] {
            [at] => {
                error.at_line(self.name, 1 + memchr::memchr_iter(b'\n', &self.start[..at]).count())
            }
            _ => error,
        }
    }

    /// The text from byte `offset` of `start`, for a table's rows. It can be read once.
    pub(super) fn rows(&mut self, offset: usize) -> Stream<'_> {
        let bytes = Box::new((&self.start[offset..]).chain(&mut self.rest));
        Stream { bytes, is_json: false, idle: 0, total: 0, last: None, has_ended: false }
    }

    /// All of the text, for `serde_json`. It can be read once.
    pub(super) fn json(&mut self) -> BufReader<Stream<'_>> {
        BufReader::with_capacity(BUFFER, Stream { is_json: true, ..self.rows(0) })
    }
}

fn not_text(what: &str, help: &str) -> Error {
    Error::new(format!("this is {what}, which substep does not read")).with_help(help)
}

/// Only gzip gives these kinds of error.
fn explained(cause: io::Error) -> io::Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => io::Error::other(
            Error::new("the gzip file is damaged or cut short").with_help("save it again"),
        ),
        _ => cause,
    }
}

/// The bytes of a text, within the limits that end an endless one.
pub(super) struct Stream<'a> {
    bytes: Box<dyn Read + 'a>,
    is_json: bool,
    /// The bytes since the last comma of JSON. A table's reader sets it to 0 at each frame.
    pub(super) idle: usize,
    total: u64,
    /// The last byte so far.
    pub(super) last: Option<u8>,
    pub(super) has_ended: bool,
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer).map_err(explained)?;
        let read = &buffer[..count];
        self.has_ended = count == 0;
        self.last = read.last().copied().or(self.last);
        self.total += count as u64;
        self.idle = if self.is_json && read.contains(&b',') { 0 } else { self.idle + count };
        let Limits { part, idle_mib, total_gib } = if self.is_json { JSON } else { TABLE };
        let limit = if self.idle > idle_mib << 20 {
            format!("{idle_mib} MiB without a {part}")
        } else if self.total > total_gib << 30 {
            format!("{total_gib} GiB")
        } else {
            return Ok(count);
        };
        let error = Error::new(format!("the text is over the limit of {limit}"))
            .with_kind(ErrorKind::TooLarge)
            .with_help("check that it is the right file");
        Err(io::Error::other(error))
    }
}
