//! Finds a preset's text, and follows `extends`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::Loaded;
use super::read;
use super::walker::{Node, parse_toml};
use crate::Error;
use substep_base::{Source, unknown};

const MAX_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;

fn find_builtin(name: &str) -> Option<&'static (&'static str, &'static str)> {
    substep_presets::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

pub(crate) fn builtin(name: &str) -> Result<Loaded, Error> {
    let Some(&(name, text)) = find_builtin(name) else {
        let names: Vec<&str> = substep_presets::ALL.iter().map(|(name, _)| *name).collect();
        return Err(unknown("preset", name, &names));
    };
    let source = Source::new(format!("{name}.toml"), text);
    load(source, name, Some(name), &mut builtin_parent)
}

pub(crate) fn from_text(name: &str, text: &str) -> Result<Loaded, Error> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Source::too_large(name, MAX_BYTES));
    }
    let source = Source::new(name, text.trim_start_matches('\u{feff}'));
    load(source, name.trim_end_matches(".toml"), None, &mut builtin_parent)
}

pub(crate) fn from_file(path: &Path) -> Result<Loaded, Error> {
    follow(path, &mut Vec::new())
}

fn builtin_parent(extends: &Node<'_>) -> Result<Loaded, Error> {
    let name = extends.text()?;
    builtin(name).map_err(|error| {
        let error = extends.locate(error);
        match looks_like_path(name) {
            true => error.with_help("only a preset that is read from a file can extend a file"),
            false => error,
        }
    })
}

fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\']) || name.ends_with(".toml")
}

/// `chain` holds the files that led here.
fn follow(path: &Path, chain: &mut Vec<PathBuf>) -> Result<Loaded, Error> {
    let source = Source::read(path, MAX_BYTES)?;
    chain.push(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    load(source, &name, None, &mut |extends| {
        let target = extends.text()?;
        let parent = path.with_file_name("").join(target.replace('\\', "/"));
        let is_builtin = find_builtin(target).is_some();
        if is_builtin || !(looks_like_path(target) || parent.is_file()) {
            return builtin_parent(extends);
        }
        let refuse =
            |message: String, help: &str| extends.locate(Error::new(message)).with_help(help);
        let Some(identity) = parent.canonicalize().ok().filter(|parent| parent.is_file()) else {
            let message = format!("there is no file `{}` to extend", parent.display());
            return Err(refuse(message, "give a path relative to this file, or a built-in name"));
        };
        if let Some(start) = chain.iter().position(|seen| *seen == identity) {
            let cycle = chain[start..].iter().chain([&identity]);
            let names: Vec<_> =
                cycle.map(|file| file.file_name().unwrap_or_default().to_string_lossy()).collect();
            let message = format!("`extends` goes round in a cycle: {}", names.join(" -> "));
            return Err(refuse(message, "let one of these files extend a built-in preset"));
        }
        if chain.len() >= MAX_DEPTH {
            let message = format!("`extends` is nested over the limit of {MAX_DEPTH} files");
            return Err(refuse(message, "merge some of the files"));
        }
        follow(&parent, chain)
    })
}

fn load(
    source: Source,
    name: &str,
    builtin: Option<&'static str>,
    parent: &mut dyn FnMut(&Node<'_>) -> Result<Loaded, Error>,
) -> Result<Loaded, Error> {
    let source = Arc::new(source);
    parse_toml(&source, |file| {
        read::check_shape(&file)?;
        let parent = file.optional("extends", parent)?;
        read::file(&file, &source, name, builtin, parent)
    })
}
