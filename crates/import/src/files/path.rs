//! Names of files, which may have lost their letter case on the way here.

use std::path::{Path, PathBuf};

/// Folders that hold other people's code, wherever they are.
const DEPENDENCIES: [&str; 3] = ["node_modules", "bower_components", "__MACOSX"];

pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether `path` is hidden, or a store of dependencies.
pub(crate) fn is_foreign(path: &Path) -> bool {
    lowercase_name(path).starts_with('.') || DEPENDENCIES.iter().any(|name| is_named(path, name))
}

/// The folder that holds `path`, also where `path` is a bare name.
pub(crate) fn parent(path: &Path) -> PathBuf {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref()).to_owned()
}
