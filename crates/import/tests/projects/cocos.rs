//! Cocos Creator's layouts.

use substep_import::project::{Project, Scripts};

use crate::{COCOS, COCOS_MODULES, COCOS_SETTINGS, folder, open, summary};

#[test]
fn values_stay_as_stored_and_a_partial_gravity_is_completed() {
    for stored in [
        r#"{"physics": {"fixedTimeStep": 0.016667, "maxSubSteps": 2, "gravity": {"y": -90}}}"#,
        "\u{feff}{\"Physics\": {\"fixedTimeStep\": \"0.016667\",\r\n\"maxsubsteps\": \"2\", \"gravity\": {\"y\": \"-90\"}}}",
    ] {
        let project = open(&COCOS, &[(COCOS_SETTINGS, stored)]);
        assert_eq!(
            summary(&project),
            "cocos fixedTimeStep=0.016667 maxSubSteps=2 gravity=[0, -90, 0]"
        );
        assert_eq!(project.warnings, [""; 0]);
    }
}

#[test]
fn the_backend_comes_from_the_live_list_of_modules() {
    for (modules, expected) in [
        (r#"{"includeModules": ["physics-cannon", "physics-2d-box2d"]}"#, "cocos backend=cannon"),
        (
            r#"{"includeModules": ["physics-2d-box2d-wasm"], "cache": {"physics": {"_option": "physics-ammo"}}}"#,
            "cocos-2d",
        ),
        (
            r#"{"globalConfigKey": "b", "configs": {"a": {"includeModules": ["physics-cannon"]}, "b": {"includeModules": ["physics-physx"]}}}"#,
            "cocos backend=physx",
        ),
    ] {
        let file = format!(r#"{{"modules": {modules}}}"#);
        assert_eq!(summary(&open(&COCOS, &[(COCOS_MODULES, &file)])), expected);
    }
}

#[test]
fn only_the_newest_layout_counts() {
    let older = [
        ("settings/1.2.0/packages/project.json", r#"{"physics": {"maxSubSteps": 2}}"#),
        ("settings/3.0.0/packages/project.json", r#"{"physics": {"maxSubSteps": 3}}"#),
    ];
    assert_eq!(summary(&open(&COCOS, &older)), "cocos");
    assert_eq!(summary(&open(&COCOS[..1], &older)), "cocos maxSubSteps=3");
}

#[test]
fn the_default_material_is_inline_or_an_asset() {
    for material in [
        r#"{"friction": 0.3, "restitution": 0.9, "rollingFriction": 0, "spinningFriction": 0.2}"#,
        r#""ab-12""#,
    ] {
        let settings = format!(r#"{{"physics": {{"defaultMaterial": {material}}}}}"#);
        let files = [
            (COCOS_SETTINGS, settings.as_str()),
            (
                "assets/ice.pmtl",
                r#"{"_friction": 0.3, "_restitution": 0.9, "_spinningFriction": 0.2}"#,
            ),
            ("assets/ice.pmtl.meta", r#"{"uuid": "ab-12"}"#),
        ];
        assert_eq!(
            summary(&open(&COCOS, &files)),
            "cocos defaultMaterial.friction=0.3 defaultMaterial.restitution=0.9 defaultMaterial.rollingFriction=0 defaultMaterial.spinningFriction=0.2"
        );
    }
}

#[test]
fn built_games_and_version_2() {
    for (name, text, expected) in [
        (
            "src/settings.4f2a1.json",
            r#"{"CocosEngine": "3.8.3", "physics": {"physicsEngine": "physics-physx", "maxSubSteps": 4}}"#,
            "cocos maxSubSteps=4 backend=physx",
        ),
        ("src/settings.json", r#"{"physics": {"physicsEngine": ""}}"#, "cocos-2d"),
        ("project.json", r#"{"engine": "cocos-creator-js", "version": "2.4.9"}"#, "cocos-2.4"),
    ] {
        assert_eq!(summary(&open(&[], &[(name, text)])), expected);
    }
}

#[test]
fn the_settings_file_or_a_folder_above_leads_to_the_project() {
    let folder = folder(
        &[],
        &[("games/one/settings/v2/packages/project.json", r#"{"physics": {"maxSubSteps": 5}}"#)],
    );
    for path in ["", "games/one/settings", "games/one/settings/v2/packages/project.json"] {
        let project = Project::open(&folder.path().join(path), Scripts::Warn).unwrap();
        assert_eq!(summary(&project), "cocos maxSubSteps=5", "{path}");
    }
}

#[test]
fn a_version_outside_the_presets_range_gets_a_warning() {
    for (version, warned) in [("3.8.0", false), ("3.0.0", false), ("1.2.0", true), ("4.0.0", true)]
    {
        let package = format!(r#"{{"creator": {{"version": "{version}"}}}}"#);
        let warnings = open(&COCOS, &[("package.json", &package)]).warnings.concat();
        assert_eq!(warnings.contains("outside the range"), warned, "{version}");
    }
}

#[test]
fn version_2_is_3d_where_its_scripts_use_only_that_physics() {
    let base = [("project.json", r#"{"engine": "cocos-creator-js", "version": "2.4.13"}"#)];
    let in_3d = "cc.director.getPhysics3DManager().enabled = true;\n";
    let in_2d = "cc.director.getPhysicsManager().enabled = true;";
    let preset = |script: &str| summary(&open(&base, &[("assets/Game.js", script)]));
    assert_eq!(preset(&format!("{in_3d}// {in_2d}")), "cocos-2.4-3d");
    assert_eq!(preset(&format!("{in_3d}{in_2d}")), "cocos-2.4");
}

#[test]
fn the_scenes_tell_2d_from_3d_where_the_settings_do_not() {
    let scene = |classes: &[&str]| {
        let items = classes.iter().map(|class| format!(r#"{{"__type__": "cc.{class}"}}"#));
        format!("[{}]", items.collect::<Vec<_>>().join(","))
    };
    let both = r#"{"modules": {"includeModules": ["physics-cannon", "physics-2d-box2d"]}}"#;
    let only_3d = r#"{"modules": {"includeModules": ["physics-cannon"]}}"#;
    let cases: [(_, &[_], _, _); 5] = [
        ("{}", &["RigidBody2D"], "cocos-2d", 0),
        (both, &["RigidBody2D"], "cocos-2d", 0),
        (both, &["RigidBody"], "cocos backend=cannon", 0),
        (only_3d, &["RigidBody2D"], "cocos backend=cannon", 0),
        ("{}", &["RigidBody2D", "BoxCollider2D", "BoxCollider"], "cocos-2d", 1),
    ];
    for (modules, classes, expected, warnings) in cases {
        let project =
            open(&COCOS, &[(COCOS_MODULES, modules), ("assets/a.scene", &scene(classes))]);
        assert_eq!((summary(&project).as_str(), project.warnings.len()), (expected, warnings));
    }
    let version_2 = [("project.json", r#"{"engine": "cocos-creator-js"}"#)];
    for (class, expected) in [("RigidBody", "cocos-2.4"), ("RigidBody3D", "cocos-2.4-3d")] {
        assert_eq!(summary(&open(&version_2, &[("assets/a.fire", &scene(&[class]))])), expected);
    }
}
