//! The scenes in a folder or a project.

use substep_compat::ErrorKind;
use substep_import::scene::{find, list};

use crate::project::{Project, latest};

fn game() -> Project {
    let files =
        ["assets/a/Level.scene", "assets/b/Level.scene", "assets/menu.fire", "assets/menu.prefab"];
    let others = ["assets/ball.prefab", "temp/old.scene", "assets/data.json"];
    files.iter().chain(&others).fold(latest(), |project, name| project.with(name, "[]"))
}

#[test]
fn a_project_lists_the_scenes_among_its_assets() {
    let game = game();
    let scenes = ["assets/a/Level.scene", "assets/b/Level.scene", "assets/menu.fire"];
    assert_eq!(list(&game.path("")).unwrap(), scenes.map(|name| game.path(name)));
}

#[test]
fn a_folder_lists_scene_files_and_not_presets() {
    let folder = latest()
        .with("cases/a.toml", "[[ body ]]\nshape = { ball = 1 }")
        .with("cases/b.json", r#"{"body": [ {"shape": {"ball": 1}} ]}"#)
        .with("cases/preset.toml", "[bodies]\nfriction = 1")
        .with("cases/trace.json", r#"{"dt": [0.02]}"#);
    let scenes = ["cases/a.toml", "cases/b.json"].map(|name| folder.path(name));
    assert_eq!(list(&folder.path("cases")).unwrap(), scenes);
}

#[test]
fn a_name_finds_one_scene_or_says_which_there_are() {
    let game = game();
    let find = |name| find(name, &[&game.path("")]);
    assert_eq!(find("menu").unwrap(), game.path("assets/menu.fire"));
    assert_eq!(find("ball").unwrap(), game.path("assets/ball.prefab"));
    assert_eq!(find("b/level.scene").unwrap(), game.path("assets/b/Level.scene"));
    let help = "use one of `assets/a/Level.scene`, `assets/b/Level.scene`";
    assert_eq!(find("level").unwrap_err().help(), Some(help));
    let missing = find("manu").unwrap_err();
    assert_eq!(
        (missing.kind(), missing.help()),
        (ErrorKind::NotFound, Some("did you mean `menu`?"))
    );
}
