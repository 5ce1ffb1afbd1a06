//! The files that this process has read, so that a command can refuse to write over one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `None` until a program asks for the log, so that a game keeps no list.
static LOG: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

fn log() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() {
    log().get_or_insert_default();
}

pub(super) fn add(path: &Path) {
    if let Some(paths) = log().as_mut() {
        paths.push(path.to_owned());
    }
}

pub(super) fn has(path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    log().iter().flatten().any(|read| read.canonicalize().is_ok_and(|read| read == file))
}
