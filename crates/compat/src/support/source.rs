//! Text files, as editors and Windows tools really save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// A text, and the name that errors give it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file of at most `max_bytes`.
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
            .map_err(|cause| Self::unreadable(&name, &cause))?;
        if bytes.len() as u64 > max_bytes {
            return Err(Self::too_large(&name, max_bytes));
        }
        Ok(Self { name, text: decode(bytes) })
    }

    pub fn unreadable(name: &str, cause: &io::Error) -> Error {
        let (cause, help) = match cause.kind() {
            io::ErrorKind::NotFound => ("it does not exist".into(), "check the path"),
            io::ErrorKind::IsADirectory => ("it is a folder".into(), "name a file in it"),
            _ => (cause.to_string(), "check the path and its permissions"),
        };
        Error::new(format!("cannot read the file: {cause}")).in_file(name).with_help(help)
    }

    pub fn too_large(name: &str, max_bytes: u64) -> Error {
        Error::new(format!("the file is over the limit of {} MiB", max_bytes.div_ceil(1 << 20)))
            .in_file(name)
            .with_help("check that it is the right file, or cut it down")
    }

    /// The line, counted from 1, that holds byte `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Other bytes become U+FFFD, so a
/// comment in a legacy encoding does no harm, and no name or number can be misread as another.
pub fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let mut text: String = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=127, 0, _, _, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=127, _, _, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    // DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if !text.contains('\n') {
        text = text.replace('\r', "\n");
    }
    text
}
