//! Where a project keeps a setting, as its preset says: `stored = "FILE: KEY"`.

use substep_compat::{Profile, Setting};

/// The key under which a file whose name ends in `file` holds `setting`.
pub(super) fn key_in<'a>(setting: &'a Setting, file: &str) -> Option<&'a str> {
    let (stored_in, key) = setting.stored.as_deref()?.split_once(": ")?;
    stored_in.ends_with(file).then_some(key)
}

/// The name and the key of each setting that `file` holds.
pub(super) fn keys_in(profile: &Profile, file: &str) -> Vec<(String, String)> {
    let entry = |setting: &Setting| Some((setting.name.clone(), key_in(setting, file)?.to_owned()));
    profile.settings().iter().filter_map(entry).collect()
}
