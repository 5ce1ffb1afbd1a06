//! A project's folder, whose names may have lost their letter case on the way here.

use std::fs;
use std::path::{Path, PathBuf};

use substep_compat::Error;
use walkdir::{DirEntry, WalkDir};

use super::file::File;
use super::path::{is_foreign, is_named};

#[derive(Clone, Debug)]
pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    /// The existing path at `relative`, which is separated by `/`, in any letter case.
    pub(crate) fn find(&self, relative: &str) -> Option<PathBuf> {
        relative.split('/').filter(|part| !part.is_empty()).try_fold(self.0.clone(), |at, part| {
            let exact = at.join(part);
            if exact.exists() {
                return Some(exact);
            }
            entries(&at).into_iter().find(|entry| is_named(entry, part))
        })
    }

    pub(crate) fn file(&self, relative: &str) -> Option<PathBuf> {
        self.find(relative).filter(|path| path.is_file())
    }

    /// What the folder at `relative` holds, in order.
    pub(crate) fn list(&self, relative: &str) -> Vec<PathBuf> {
        self.find(relative).map(|folder| entries(&folder)).unwrap_or_default()
    }

    /// Reads the settings file at `relative`, if there is one.
    pub(crate) fn read(&self, relative: &str) -> Result<Option<File>, Error> {
        self.find(relative).map(|path| self.open(&path)).transpose()
    }

    pub(crate) fn open(&self, path: &Path) -> Result<File, Error> {
        File::read(path, self.name_of(path))
    }

    /// How reports name `path`: from this folder, and with `/` on every system.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.0).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The files below `top`, in order. It enters no folder that is foreign or that `skip` names, and
/// no folder twice, so links cost nothing extra however they loop.
pub(crate) fn walk(
    top: &Path,
    skip: impl Fn(&DirEntry) -> bool,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let real_top = top.canonicalize().unwrap_or_else(|_| top.to_owned());
    let mut entered = std::collections::HashSet::new();
    let mut is_new = move |entry: &DirEntry| {
        let Ok(real) = entry.path().canonicalize() else { return false };
        // What lies within is reached by its own name, and what lies around is not the project's.
        let related = real.starts_with(&real_top) || real_top.starts_with(&real);
        let worthless = entry.path_is_symlink() && (related || is_foreign(&real));
        !worthless && (!entry.file_type().is_dir() || entered.insert(real))
    };
    let walker = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter();
    let wanted = walker.filter_entry(move |entry| {
        let plain_file = entry.file_type().is_file() && !entry.path_is_symlink();
        entry.depth() == 0
            || !(is_foreign(entry.path()) || skip(entry)) && (plain_file || is_new(entry))
    });
    wanted.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        // A link that loops or leads nowhere hides nothing.
        Err(error) if error.path().is_some_and(Path::is_symlink) => None,
        Err(error) => Some(Err(error)),
    })
}
