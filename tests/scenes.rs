//! Cocos scenes, from their files to where their bodies end.

use serde_json::Value as Json;

use crate::support::{Folder, Ran, quoted, repository};

/// Runs 10 s of a project in `tests/data/scenes`. `settings` follow the project in its setup.
fn run(project: &str, settings: &str, scene: &str) -> Ran {
    let project = quoted(&repository().join("tests/data/scenes").join(project));
    let scene = format!("{project}/assets/{scene}.scene");
    Folder::new()
        .run(&format!("run {project}{settings} --scene {scene} --trace steady-60 --format json"))
}

fn last<const N: usize>(run: &Json, body: &str, key: &str) -> [f64; N] {
    let frames = run["bodies"][body][key].as_array().unwrap();
    std::array::from_fn(|part| frames.last().unwrap()[part].as_f64().unwrap())
}

#[track_caller]
fn assert_ends_at(run: &Json, body: &str, place: [f64; 3]) {
    let end: [f64; 3] = last(run, body, "position");
    assert!(
        end.iter().zip(place).all(|(end, right)| (end - right).abs() < 0.01),
        "{body}: {end:?}"
    );
}

fn has_fallen(run: &Json, body: &str) -> bool {
    last::<3>(run, body, "position")[1] < -100.0
}

#[test]
fn a_ball_falls_through_a_floor_that_its_group_does_not_meet() {
    assert!(has_fallen(&run("collision-matrix", "", "a").json(), "ball"));
}

#[test]
fn a_trigger_adds_no_mass() {
    let run = run("trigger-mass", "", "a").json();
    assert_ends_at(&run, "with-trigger", [20.0, 0.0, 0.0]);
    let spin = |body| last::<3>(&run, body, "angular_velocity")[1];
    assert!(spin("plain") > 1.0 && (spin("with-trigger") - spin("plain")).abs() < 1e-3);
}

#[test]
fn a_body_spins_about_its_node_wherever_its_collider_is() {
    for backend in [",backend=cannon", ",backend=bullet"] {
        let run = run("centre-of-mass", backend, "a").json();
        assert_ends_at(&run, "bat", [0.0; 3]);
        assert!(last::<3>(&run, "bat", "angular_velocity")[2] > 1.0);
    }
}

#[test]
fn a_capsule_falls_through_where_the_backend_has_none() {
    let cannon = run("cannon-capsule", "", "a");
    assert!(
        cannon.stderr.contains("capsule") && cannon.stderr.contains("pill"),
        "{}",
        cannon.stderr
    );
    assert!(has_fallen(&cannon.json(), "pill"));
    assert!(!has_fallen(&run("cannon-capsule", ",backend=bullet", "a").json(), "pill"));
}

#[test]
fn a_cylinder_lands_on_a_box_and_a_ball_rests_on_a_plane() {
    let coin: [f64; 3] = last(&run("cylinder-same", "", "main").json(), "coin", "position");
    assert!((coin[1] - 0.05).abs() < 0.02, "{coin:?}");
    assert_ends_at(&run("plane-floor", "", "main").json(), "ball", [0.0, 0.5, 0.0]);
}

#[test]
fn a_falling_cylinder_shows_that_two_engines_differ() {
    let scene = quoted(&repository().join("tests/data/scenes/cylinder-same/assets/main.scene"));
    let report =
        Folder::new().run(&format!("diff cocos galacean --scene {scene} --trace steady-60"));
    let report = report.exits(0);
    assert!(report.contains("`coin`") && !report.contains("left out"), "{report}");
}

#[test]
fn a_2d_ball_rests_on_the_floor_of_a_concave_cup() {
    let scene = r#"[
        {"__type__": "cc.SceneAsset", "scene": {"__id__": 1}},
        {"__type__": "cc.Scene", "_children": [{"__id__": 2}, {"__id__": 4}]},
        {"__type__": "cc.Node", "_name": "cup", "_components": [{"__id__": 3}]},
        {"__type__": "cc.PolygonCollider2D", "_points":
            [[-96, -32], [96, -32], [96, 96], [64, 96], [64, 0], [-64, 0], [-64, 96], [-96, 96]]},
        {"__type__": "cc.Node", "_name": "ball", "_lpos": [0, 160, 0],
            "_components": [{"__id__": 5}, {"__id__": 6}]},
        {"__type__": "cc.RigidBody2D"},
        {"__type__": "cc.CircleCollider2D", "_radius": 16}
    ]"#;
    let folder = Folder::with(&[("cup.scene", scene)]);
    let run = folder.run("run cocos-2d --scene cup.scene --trace steady-60 --format json").json();
    // Box2D leaves 8 mm under a circle.
    assert_ends_at(&run, "ball", [0.0, 0.508, 0.0]);
}

#[test]
fn another_engines_scene_is_refused_as_such_by_its_name_or_its_folder() {
    let folder = Folder::with(&[
        ("game/project.godot", "config_version=5\n"),
        ("game/levels/Main.tscn", "[gd_scene format=3]\n"),
    ]);
    for scene in ["Main", "game/levels"] {
        let refusal = folder.run(&format!("run game --scene {scene}")).refusal();
        assert!(refusal.contains("Godot's scenes are not read"), "{refusal}");
    }
}
