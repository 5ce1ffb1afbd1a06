//! A project's own scripts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex::bytes::RegexBuilder;
use substep_base::Source;
use substep_compat::Error;
use walkdir::DirEntry;

use super::constant::loosely;
use super::dialect::Dialect;
use super::lexer::Language;
use crate::files::{Folder, is_named, lowercase_name, walk, with_line_feeds};

const MAX_BYTES: u64 = 32 << 20;
/// Files whose scripts are within `<script>` elements.
const MARKUP: [&str; 4] = ["html", "htm", "vue", "svelte"];

pub(super) struct Script {
    path: PathBuf,
    /// Its path in the project.
    pub(super) name: String,
    pub(super) language: Language,
    /// Other people wrote it, and the game may not use it.
    pub(super) is_add_on: bool,
}

impl Script {
    pub(super) fn read(&self) -> Result<String, Error> {
        let text = with_line_feeds(Source::read(&self.path, MAX_BYTES)?.text);
        Ok(if MARKUP.contains(&extension(&self.path).as_str()) {
            script_elements(&text)
        } else {
            text
        })
    }

    /// The name by which other scripts are likely to know it.
    pub(super) fn stem(&self) -> String {
        loosely(&self.path.file_stem().unwrap_or_default().to_string_lossy())
    }
}

pub(super) fn list(root: &Folder, dialect: &Dialect, warnings: &mut Vec<String>) -> Vec<Script> {
    let (mut scripts, mut seen) = (Vec::new(), HashSet::new());
    for top in dialect.folders.iter().filter_map(|folder| root.find(folder)) {
        for found in walk(&top, |entry| is_skipped(root, dialect, entry)) {
            let path = match found {
                Ok(path) => path,
                Err(error) => {
                    let name = root.name_of(error.path().unwrap_or(&top));
                    warnings
                        .push(format!("{name} cannot be read, so its scripts were not searched"));
                    continue;
                }
            };
            if let Some(language) = language(&path).filter(|it| dialect.languages.contains(it))
                && (!path.is_symlink() || seen.insert(path.canonicalize().ok()))
            {
                let name = root.name_of(&path);
                let is_add_on =
                    name.split('/').any(|part| dialect.add_ons.contains(&loosely(part).as_str()));
                scripts.push(Script { name, path, language, is_add_on });
            }
        }
    }
    scripts
}

fn is_skipped(root: &Folder, dialect: &Dialect, entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), lowercase_name(entry.path()));
    if !entry.file_type().is_dir() {
        // An export holds the engine beside the game.
        let is_engine = name.starts_with("playcanvas") && name.ends_with("js");
        let marks = [".d.", ".test.", ".spec.", ".wasm."];
        let is_library = name.contains(".min.") && !dialect.minified;
        return is_engine || is_library || marks.iter().any(|mark| name.contains(mark));
    }
    let name = loosely(&name);
    let in_sources = || {
        let within = path.strip_prefix(&root.0).unwrap_or(path);
        within.ancestors().any(|folder| is_named(folder, "src"))
    };
    // Unity and Godot hide folders in these ways.
    let is_hidden = || {
        name.ends_with('~')
            || dialect.languages.contains(&Language::GdScript)
                && [".gdignore", "project.godot"].iter().any(|mark| path.join(mark).exists())
    };
    dialect.is_dependency(&name)
        || dialect.outputs.contains(&name.as_str()) && !in_sources()
        || is_hidden()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn language(path: &Path) -> Option<Language> {
    match extension(path).as_str() {
        "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Some(Language::JavaScript),
        "cs" => Some(Language::CSharp),
        "gd" => Some(Language::GdScript),
        "cpp" | "cc" | "cxx" | "h" | "hpp" | "inl" => Some(Language::Cpp),
        other => MARKUP.contains(&other).then_some(Language::JavaScript),
    }
}

/// The content of a page's `<script>` elements, on the lines where it stands.
fn script_elements(page: &str) -> String {
    let lower = page.to_ascii_lowercase();
    let after = |from: usize, mark| lower[from..].find(mark).map_or(page.len(), |at| from + at);
    let (mut script, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(tag) = lower[from..].find('<').map(|at| from + at) {
        from = tag + 1;
        if lower[from..].starts_with("!--") {
            from = after(from, "-->");
        } else if lower[from..].starts_with("script") {
            let start = page.len().min(after(from, ">") + 1);
            from = after(start, "</script");
            script.extend(page[copied..start].matches('\n'));
            script += &page[start..from];
            script.push(';');
            copied = from;
        }
    }
    script
}

/// A quick test of whether a text may hold one of `words`, however they are spelled.
pub(super) fn mentions<'a>(words: impl Iterator<Item = &'a str>) -> impl Fn(&str) -> bool {
    let spelled = |word: &str| {
        let letters = word.chars().filter(|c| *c != '_').map(|c| regex::escape(&c.to_string()));
        letters.collect::<Vec<_>>().join("_?")
    };
    let pattern = words.map(spelled).collect::<Vec<_>>().join("|");
    // If there are too many words for a pattern, every text passes.
    let pattern = RegexBuilder::new(&pattern).unicode(false).case_insensitive(true).build().ok();
    move |text| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text.as_bytes()))
}
