//! The settings that scripts assign.

use substep_import::project::{Project, Scripts};

use crate::{COCOS, UNITY, folder, open, summary};

fn applied(base: &[(&str, &str)], files: &[(&str, &str)]) -> Project {
    Project::open(folder(base, files).path(), Scripts::Apply).unwrap()
}

fn places(project: &Project) -> Vec<String> {
    project.assignments.iter().map(|found| format!("{}:{}", found.file, found.line)).collect()
}

#[test]
fn constants_are_applied_in_every_engines_language() {
    let galacean = [("package.json", r#"{"dependencies": {"@galacean/engine": "1.6.0"}}"#)];
    let playcanvas = [("package.json", r#"{"dependencies": {"playcanvas": "2.24.0"}}"#)];
    let cases: [(&[_], _, _, _); 8] = [
        (
            &COCOS,
            "assets/A.ts",
            "const RATE = 120;\nconst system = physics.PhysicsSystem.instance;\nsystem.fixedTimeStep = 1 / RATE;\nok && (system.autoSimulation = false);\nPhysicsSystem.instance.gravity = new Vec3(0, -30, 0);\ngame.frameRate = 59;",
            "cocos fixedTimeStep=1/120 autoSimulation=false frameRate=59 gravity=[0, -30, 0]",
        ),
        (
            &[("project.json", r#"{"engine": "cocos-creator-js"}"#)],
            "assets/a.js",
            "var manager = cc.director.getPhysicsManager();\nmanager.enabledAccumulator = true;",
            "cocos-2.4 enabledAccumulator=true",
        ),
        (
            &UNITY,
            "Assets/A.cs",
            "void Start() { Time.fixedDeltaTime = 0.01f; Time.timeScale = .5F; }",
            "unity fixedDeltaTime=0.01 timeScale=0.5",
        ),
        (
            &UNITY,
            "Assets/A.cs",
            "Physics.gravity = new Vector3(0, -20f, 0);",
            "unity gravity=[0, -20, 0]",
        ),
        (
            &[("project.godot", "config_version=5\n")],
            "a.gd",
            "Engine.set_physics_ticks_per_second(120) # fine",
            "godot physics_ticks_per_second=120",
        ),
        (
            &[("A.uproject", "{}")],
            "Source/A.cpp",
            "UPhysicsSettings::Get()->MaxSubsteps = 3;",
            "unreal MaxSubsteps=3",
        ),
        (
            &galacean,
            "src/main.ts",
            "scene.physics.fixedTimeStep = 1 / 50;",
            "galacean fixedTimeStep=0.02",
        ),
        (
            &playcanvas,
            "src/main.js",
            "this.app.systems.rigidbody.maxSubSteps = 3;",
            "playcanvas rigidbody.maxSubSteps=3",
        ),
    ];
    for (base, name, script, expected) in cases {
        assert_eq!(summary(&applied(base, &[(name, script)])), expected);
        let warned = open(base, &[(name, script)]);
        assert!(
            !summary(&warned).contains('=') && warned.warnings.concat().contains(name),
            "{script}"
        );
    }
}

#[test]
fn comments_text_reads_and_other_peoples_code_are_no_assignments() {
    let line = "PhysicsSystem.instance.maxSubSteps = 4;";
    let own = format!(
        "// {line}\n/* \n{line} */\nlog(\"{line}\");\nif (PhysicsSystem.instance.maxSubSteps === 4) x = PhysicsSystem.instance.maxSubSteps;\nvideo.frameRate = 24;\n{line}"
    );
    let others = [
        "node_modules/x/a.js",
        "assets/node_modules/a.js",
        "temp/a.js",
        "build/web/a.js",
        "library/a.js",
    ];
    let files: Vec<_> =
        others.iter().map(|name| (*name, line)).chain([("assets/A.ts", own.as_str())]).collect();
    assert_eq!(places(&open(&COCOS, &files)), ["assets/A.ts:7"]);
}

#[test]
fn what_varies_or_conflicts_is_told_and_not_applied() {
    let project = applied(
        &COCOS,
        &[
            (
                "assets/A.ts",
                "PhysicsSystem.instance.maxSubSteps = 2;\nPhysicsSystem.instance.fixedTimeStep *= this.slow;",
            ),
            ("assets/B.ts", "PhysicsSystem.instance.maxSubSteps = 3;"),
        ],
    );
    assert_eq!(summary(&project), "cocos");
    assert_eq!(
        project.warnings,
        [
            "assets/A.ts:1: a script sets maxSubSteps to 2; not applied, since it conflicts with assets/B.ts:1",
            "assets/A.ts:2: a script sets fixedTimeStep; not applied, since its value is known only when the game runs",
            "assets/B.ts:1: a script sets maxSubSteps to 3; not applied, since it conflicts with assets/A.ts:1",
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_walked_once() {
    let folder = folder(&COCOS, &[("assets/a/A.ts", "PhysicsSystem.instance.maxSubSteps = 2;")]);
    for (name, target) in [("up", ".."), ("top", "../.."), ("here", "."), ("itself", "itself")] {
        std::os::unix::fs::symlink(target, folder.path().join("assets/a").join(name)).unwrap();
    }
    assert_eq!(places(&Project::open(folder.path(), Scripts::Warn).unwrap()), ["assets/a/A.ts:1"]);
}
