//! Scripts. The first byte chooses the engine and the language.
#![no_main]

use substep_import::project::{Project, Scripts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let engines = [
        ("settings/v2/packages/project.json", "{}", "assets/a.ts"),
        ("project.json", r#"{"engine": "cocos-creator-js"}"#, "assets/a.js"),
        ("package.json", r#"{"dependencies": {"playcanvas": "2"}}"#, "index.html"),
        ("package.json", r#"{"dependencies": {"@galacean/engine": "1"}}"#, "src/a.tsx"),
        ("ProjectSettings/TimeManager.asset", "Fixed Timestep: 0.02\n", "Assets/A.cs"),
        ("project.godot", "config_version=5\n", "a.gd"),
        ("A.uproject", "{}", "Source/A.cpp"),
    ];
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let (marker, text, script) = engines[usize::from(*choice) % engines.len()];
    let folder = substep_fuzz::folder(&[(marker, text.as_bytes()), (script, bytes)]);
    Project::open(folder.path(), Scripts::Apply).expect("no script makes a project unreadable");
});
