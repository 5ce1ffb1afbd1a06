//! Text files, as editors and Windows tools really save them.

mod log;

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use crate::{Error, ErrorKind};

/// A text, and the name that errors give it.
#[derive(Clone, Debug)]
pub struct Source {
    /// A path as the user wrote it, or what stands for one.
    pub name: String,
    /// All of the text.
    pub text: String,
}

impl Source {
    /// A text that was not read from a file.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Opens a file to read. Every reader comes through here, so that the log of them is whole.
    pub fn open(path: &Path) -> Result<File, Error> {
        log::add(path);
        File::open(path).map_err(|cause| Self::unreadable(&path.display().to_string(), &cause))
    }

    /// From now on, notes each file that [`Source::open`] opens.
    pub fn start_log() {
        log::start();
    }

    /// Notes a file that was read in another way.
    pub fn add_to_log(path: &Path) {
        log::add(path);
    }

    /// Whether `path` leads to a file in the log, by whatever links and spelling.
    pub fn was_read(path: &Path) -> bool {
        log::has(path)
    }

    /// Reads a text file of at most `max_bytes`.
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        Ok(Self::new(path.display().to_string(), decode(&Self::read_bytes(path, max_bytes)?)))
    }

    /// Reads a binary file of at most `max_bytes`.
    pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Error> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = Self::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Self::unreadable(&name, &cause))?;
        if bytes.len() as u64 > max_bytes {
            return Err(Self::too_large(&name, max_bytes));
        }
        Ok(bytes)
    }

    /// The error for a file that the system would not read.
    pub fn unreadable(name: &str, cause: &io::Error) -> Error {
        // A reader with checks of its own passes its error on in this way.
        if let Some(error) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return error.clone().in_file(name);
        }
        let (kind, cause, help) = match cause.kind() {
            io::ErrorKind::NotFound => {
                (ErrorKind::NotFound, "it does not exist".into(), "check the path")
            }
            io::ErrorKind::IsADirectory => {
                (ErrorKind::Io, "it is a folder".into(), "name a file in it")
            }
            _ => (ErrorKind::Io, cause.to_string(), "check the path and its permissions"),
        };
        Error::new(format!("cannot read the file: {cause}"))
            .with_kind(kind)
            .in_file(name)
            .with_help(help)
    }

    /// The error for a file that is over its limit.
    pub fn too_large(name: &str, max_bytes: u64) -> Error {
        Error::new(format!("the file is over the limit of {} MiB", max_bytes.div_ceil(1 << 20)))
            .with_kind(ErrorKind::TooLarge)
            .in_file(name)
            .with_help("check that it is the right file, or cut it down")
    }

    /// The line, counted from 1, that holds byte `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

#[doc(hidden)]
impl Error {
    /// Names and quotes the bytes `span` of `source`, with some of their line.
    pub fn at(self, source: &Source, span: Range<usize>) -> Self {
        self.at_line(&source.name, source.line_of(span.start)).quoting(&source.text, span)
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Other bytes become U+FFFD, so a comment in a
/// legacy encoding does no harm, and no name or number can be misread as another.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
