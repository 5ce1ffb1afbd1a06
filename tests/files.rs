//! Files are written whole or not at all, and pipes behave.

use std::io::Write;
use std::process::Stdio;

use crate::show::cocos_project;
use crate::support::{Folder, Ran};

#[test]
fn nothing_is_overwritten_without_force() {
    let folder = cocos_project("game");
    for line in ["import game -o old.toml", "port game --to unity -o old.toml"] {
        folder.write("old.toml", "mine");
        assert!(folder.run(line).refusal().contains("--force"));
        assert_eq!(folder.read("old.toml"), "mine");
        folder.run(&format!("{line} --force")).exits(0);
        folder.run("show old.toml").exits(0);
    }
}

#[test]
fn a_report_never_overwrites_its_input() {
    let folder = Folder::with(&[("times.txt", "16\n17\n16")]);
    folder.run("diff cocos unity --trace times.txt -o ./times.txt").refusal();
    assert_eq!(folder.read("times.txt"), "16\n17\n16");
}

/// A limit on a file's size stands in for a full disk; its signal, where not ignored, for a kill.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file() {
    for (signal, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let folder = Folder::with(&[("report.html", "old")]);
        let script = format!(
            "{signal} ulimit -c 0; ulimit -f 2; exec \"$0\" diff cocos unity -o report.html"
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_substep")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(folder.read("report.html"), "old");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for line in [
        "run cocos --trace steady-1000",
        "run cocos --format json",
        "diff cocos unity",
        "completions zsh",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(folder.command(line).stdout(writer).output().unwrap());
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn a_capture_comes_from_standard_input_and_is_described_on_standard_error() {
    let folder = Folder::new();
    let mut command = folder.command("run unity --trace - --format json");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"45\n20\n10\n").unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(
        ran.stderr,
        "note: read standard input: list, durations in ms (assumed), 3 frames, 40.0 fps\n"
    );
    assert_eq!(ran.json()["steps"], serde_json::json!([2, 1, 0]));
}
