//! `diff --snapshot`, as a user's CI runs it.

use insta::assert_snapshot;

use crate::support::Folder;

const DIFF: &str = "diff game.toml galacean --trace steady-30 --snapshot physics.snap";

fn preset(cap: u32) -> String {
    format!("schema = 1\nextends = \"cocos\"\n[set]\nmaxSubSteps = {cap}")
}

fn with_snapshot() -> Folder {
    let folder = Folder::with(&[("game.toml", &preset(1))]);
    folder.run(&format!("{DIFF} --update")).exits(0);
    folder
}

#[test]
fn a_missing_snapshot_fails_and_says_how_to_make_it() {
    let folder = Folder::with(&[("game.toml", &preset(1))]);
    assert!(folder.run(DIFF).exits(1).contains("--update"));
    assert!(!folder.path("physics.snap").exists());
}

#[test]
fn a_change_fails_until_it_is_accepted() {
    let folder = with_snapshot();
    folder.run(DIFF).exits(0);
    folder.write("game.toml", preset(2));
    assert_snapshot!(folder.run(DIFF).exits(1));
    assert_eq!(
        folder.run(&format!("{DIFF} --format json")).json()["snapshot"]["status"],
        "changed"
    );
    folder.run(&format!("{DIFF} --update")).exits(0);
    folder.run(DIFF).exits(0);
}

#[test]
fn line_ends_names_and_paths_do_not_count() {
    let folder = with_snapshot();
    let stored = folder.read("physics.snap");
    assert_eq!(stored, with_snapshot().read("physics.snap"));
    folder.write("physics.snap", format!("\u{feff}{}", stored.replace('\n', "\r\n")));
    folder.write("moved/renamed.toml", preset(1));
    folder.run(&DIFF.replace("game.toml", "moved/renamed.toml")).exits(0);
}

#[test]
fn update_overwrites_no_other_file_and_no_newer_snapshot() {
    let folder = with_snapshot();
    for text in [folder.read("physics.snap").replace("format = 1", "format = 2"), "my notes".into()]
    {
        folder.write("physics.snap", &text);
        folder.run(&format!("{DIFF} --update")).refusal();
        assert_eq!(folder.read("physics.snap"), text);
    }
}
