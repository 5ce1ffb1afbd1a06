//! Unity, Godot, Unreal, PlayCanvas and Galacean.

use crate::{UNITY, UNITY_TIME, open, summary};

#[test]
fn unity_in_its_old_and_its_rational_form() {
    let rational =
        "\n    m_Count: 1411200\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 141120000";
    for (step, expected) in [(" .00999999978", "0.00999999978"), (rational, "0.01")] {
        let time = format!(
            "%YAML 1.1\n--- !u!5 &1\nTimeManager:\n  Fixed Timestep:{step}\n  Maximum Allowed Timestep: 0.1\n  m_TimeScale: 2\n  Maximum Particle Timestep: 0.03\n"
        );
        for text in [time.replace('\n', "\r\n"), time] {
            let expected =
                format!("unity fixedDeltaTime={expected} maximumDeltaTime=0.1 timeScale=2");
            assert_eq!(summary(&open(&UNITY, &[(UNITY_TIME, &text)])), expected);
        }
    }
}

#[test]
fn godot_reads_the_keys_of_its_own_version_and_no_platforms() {
    let rest = "[input]\njump={\n\"events\": [1\n, 2\n]\n}\n[physics]\ncommon/physics_fps=90\ncommon/physics_ticks_per_second=120\ncommon/physics_ticks_per_second.mobile=30\n";
    for (version, rate) in [(4, 90), (5, 120)] {
        let project = open(&[], &[("project.godot", &format!("config_version={version}\n{rest}"))]);
        assert_eq!(summary(&project), format!("godot physics_ticks_per_second={rate}"));
    }
}

#[test]
fn unreal_reads_its_physics_section_alone() {
    let ini = "[/Script/Other]\nMaxSubsteps=9\n[/Script/Engine.PhysicsSettings]\nbSubstepping=True\nbSubsteppingAsync=False\nMaxSubsteps=2\nMaxSubsteps=4\n";
    let project = open(
        &[("Game.uproject", r#"{"EngineAssociation": "5.3"}"#)],
        &[("Config/DefaultEngine.ini", ini)],
    );
    assert_eq!(summary(&project), "unreal bSubstepping=true MaxSubsteps=4");
}

#[test]
fn playcanvas_takes_the_gravity_of_its_scene() {
    let files = [
        ("config.json", r#"{"application_properties": {}, "scenes": [{"url": "7.json"}]}"#),
        ("7.json", r#"{"settings": {"physics": {"gravity": [0, -9.8, 0]}}, "entities": {}}"#),
    ];
    assert_eq!(summary(&open(&[], &files)), "playcanvas gravity=[0, -9.8, 0]");
}

#[test]
fn galacean_is_known_by_its_dependency() {
    let package = r#"{"dependencies": {"@galacean/engine": "^1.6.0"}}"#;
    assert_eq!(summary(&open(&[], &[("package.json", package)])), "galacean");
}
