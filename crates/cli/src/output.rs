//! Where results go: standard output, or a file that is written whole or not at all.

use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use substep_compat::Error;

use crate::terminal;

/// What to do where the file is there already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Replace,
    Refuse,
}

impl Existing {
    pub(crate) fn replace_if(force: bool) -> Self {
        if force { Self::Replace } else { Self::Refuse }
    }
}

pub(crate) fn print(text: &str) -> Result<(), Error> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// A reader that has had enough, such as `head`, is no error.
pub(crate) fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let stdout = io::stdout();
    if stdout.is_terminal() {
        terminal::end_progress();
    }
    terminal::stage("writing");
    let mut out = BufWriter::with_capacity(1 << 16, stdout.lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

pub(crate) fn save(path: &Path, text: &str, existing: Existing) -> Result<(), Error> {
    write_whole(path, text.as_bytes(), existing).map_err(|cause| unwritable(path, &cause))?;
    terminal::note(&format!("wrote {}", path.display()));
    Ok(())
}

fn write_whole(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must not be replaced by a file, and a folder gives its own error.
        return fs::OpenOptions::new().write(true).open(path)?.write_all(bytes);
    }
    if existing == Existing::Replace && old.as_ref().is_some_and(|old| old.permissions().readonly())
    {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Through a symbolic link, so that the link stays one.
    let target = fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path));
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut draft = tempfile::Builder::new()
        .prefix(".substep-")
        .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    match existing {
        Existing::Replace => draft.persist(&target)?,
        Existing::Refuse => draft.persist_noclobber(&target)?,
    };
    Ok(())
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    use io::ErrorKind::*;
    let (cause, help) = match cause.kind() {
        AlreadyExists => ("it exists already".into(), "add `--force` to overwrite it"),
        NotFound => ("its folder does not exist".into(), "make the folder, or check the path"),
        IsADirectory => ("it is a folder".into(), "name a file in it"),
        StorageFull | QuotaExceeded | FileTooLarge => {
            ("there is no room".into(), "free some space; any old file is as it was")
        }
        other => (other.to_string(), "check the path and its permissions"),
    };
    Error::new(format!("cannot write the file: {cause}"))
        .in_file(path.display().to_string())
        .with_help(help)
}
