//! The files that this process has read, so that a command can refuse to write over one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Source;

/// `None` until a program asks for the log, so that a game keeps no list.
static LOG: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

fn log() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Source {
    /// From now on, notes each file that [`Source::open`] opens.
    pub fn start_log() {
        log().get_or_insert_default();
    }

    /// Notes a file that was read in another way.
    pub fn add_to_log(path: &Path) {
        if let Some(paths) = log().as_mut() {
            paths.push(path.to_owned());
        }
    }

    /// Whether `path` leads to a file in the log, by whatever links and spelling.
    pub fn was_read(path: &Path) -> bool {
        let Ok(file) = path.canonicalize() else { return false };
        log().iter().flatten().any(|read| read.canonicalize().is_ok_and(|read| read == file))
    }
}
