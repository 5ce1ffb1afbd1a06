//! Runs the command in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value as Json;
use tempfile::TempDir;

pub(crate) const MAIN_ENGINES: [&str; 4] = ["cocos", "galacean", "unity", "playcanvas"];

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// What the repository's `folder` holds, in order.
pub(crate) fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let listing = repository().join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// A path as one word of a command line.
pub(crate) fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

pub(crate) struct Folder(TempDir);

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or a folder of the repository to the same place in this one.
    pub(crate) fn copy(&self, name: &str) {
        let source = repository().join(name);
        if source.is_file() {
            return self.write(name, fs::read(source).unwrap());
        }
        // Whoever has run the Vite example has its packages there.
        for entry in entries(name).iter().filter(|path| !path.ends_with("node_modules")) {
            self.copy(&format!("{name}/{}", entry.file_name().unwrap().display()));
        }
    }

    /// `line` is split as a shell would.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_substep"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }
}

/// For a command that needs no file.
pub(crate) fn substep(line: &str) -> Ran {
    Folder::new().run(line)
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().expect("no signal ends the command");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    /// Standard output, once the status is as expected.
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> String {
        assert_eq!(self.status, status, "{}{}", self.stderr, self.stdout);
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> Json {
        assert!(self.status < 2, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The message for bad input.
    #[track_caller]
    pub(crate) fn refusal(self) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        self.stderr
    }
}

pub(crate) fn read_json(path: &Path) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The values under `key` in a list of objects.
pub(crate) fn each<'a>(list: &'a Json, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

/// `preset`, with the settings of a JSON object after commas, as one word.
pub(crate) fn setup(preset: &str, settings: &Json) -> String {
    let pairs =
        settings.as_object().unwrap().iter().map(|(name, value)| format!(",{name}={value}"));
    format!("'{preset}{}'", pairs.collect::<String>())
}
