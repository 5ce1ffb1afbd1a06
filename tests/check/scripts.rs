//! What `check` says of a game's own scripts.

use serde_json::json;
use substep_analysis::{Check, Hazard};
use substep_compat::Profile;
use substep_model::{Push, ScriptAction, ScriptFinding, StepLength};

use crate::support::{Folder, each};

/// A Cocos project whose one script has these methods, from line 3 on.
pub(crate) fn cocos_game(methods: &str) -> Folder {
    let script = format!(
        "import {{ Component, RigidBody, Vec3, PhysicsSystem, director }} from 'cc';\n\
         export class Game extends Component {{\n{methods}\n}}\n"
    );
    Folder::with(&[
        ("package.json", r#"{"name": "game", "creator": {"version": "3.8.4"}}"#),
        ("settings/v2/packages/project.json", r#"{"physics": {}}"#),
        ("assets/Game.ts", &script),
    ])
}

#[test]
fn each_line_is_reported_with_its_place() {
    let game = cocos_game(
        "start() { const tick = director.tick.bind(director);
           director.tick = (dt: number) => tick(dt / 2); }
         update(dt: number) {
           this.getComponent(RigidBody).applyForce(new Vec3(5, 0, 0));
           this.getComponent(RigidBody).applyImpulse(new Vec3(0, 0, 1));
           PhysicsSystem.instance.step(dt); }",
    );
    let text = game.run("check . --display 60").exits(0);
    for line in [4, 6, 7, 8] {
        assert!(text.contains(&format!("- assets/Game.ts:{line}: `")), "{line}: {text}");
    }
    let report = game.run("check . --display 60 --format json").json();
    assert_eq!(each(&report["findings"], "id"), ["frame-rate-force", "manual-step", "clock-hook"]);
    // The script steps a frame's time, and the engine adds one step a frame on top.
    let step = report["scripts"].as_array().unwrap().last().unwrap();
    assert_eq!(step["effect"], json!([1.5, 2.0, 2.0]));
}

#[test]
fn a_game_that_steps_by_hand_is_not_called_healthy() {
    let game = cocos_game(
        "start() { PhysicsSystem.instance.autoSimulation = false; }
         update() { PhysicsSystem.instance.step(1 / 60); }",
    );
    let report = game.run("check . --from-scripts --format json").json();
    assert_eq!(each(&report["findings"], "id"), ["no-steps", "manual-step"]);
    assert_eq!(report["scripts"][0]["effect"], json!([0.5, 1.0, 1.0]));
}

fn effect(profile: &Profile, action: ScriptAction) -> (Option<[f64; 3]>, bool) {
    let scripts = [ScriptFinding::new("a.ts", 1, "call", action)];
    let check = Check::new(profile).scripts(&scripts);
    let is_hazard = (check.run().unwrap().iter())
        .any(|finding| matches!(finding.id, Hazard::FrameRateForce | Hazard::ManualStep));
    (check.script_effects().unwrap()[0].effect, is_hazard)
}

/// The plain forces' figures were measured on Galacean and PlayCanvas. The others follow: `dt`
/// doubles a push at 30 Hz, and an impulse counts once a frame.
#[test]
fn a_push_is_as_strong_as_in_the_real_engine() {
    for (preset, push, scaled, expected, is_hazard) in [
        ("galacean", Push::Force, false, [0.5, 1.0, 2.4], true),
        ("galacean", Push::Torque, true, [1.0, 1.0, 1.0], false),
        ("playcanvas", Push::Force, false, [1.0, 1.0, 1.0], false),
        ("playcanvas", Push::Force, true, [2.0, 1.0, 0.42], true),
        ("playcanvas", Push::Impulse, false, [0.5, 1.0, 2.4], true),
        ("unity", Push::AngularImpulse, true, [1.0, 1.0, 1.0], false),
        // Cocos runs one step in each of at most 60 frames a second.
        ("cocos", Push::Force, false, [1.0, 1.0, 1.0], false),
        ("cocos", Push::Force, true, [2.0, 1.0, 1.0], true),
    ] {
        let action = ScriptAction::PushEachFrame { push, scaled, conditional: false };
        let (found, fires) = effect(&Profile::builtin(preset).unwrap(), action);
        let is_near = found.unwrap().iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.02);
        assert!(is_near && fires == is_hazard, "{preset}, {push:?}, {scaled}: {found:?}, {fires}");
    }
}

#[test]
fn what_a_line_does_not_tell_is_not_made_up() {
    let cocos = Profile::builtin("cocos").unwrap();
    for (length, each_frame) in [(StepLength::Unknown, true), (StepLength::FrameTime, false)] {
        assert_eq!(effect(&cocos, ScriptAction::ManualStep { length, each_frame }), (None, false));
    }
    let jump =
        ScriptAction::PushEachFrame { push: Push::Impulse, scaled: false, conditional: true };
    assert!(!effect(&Profile::builtin("unity").unwrap(), jump).1);
}
