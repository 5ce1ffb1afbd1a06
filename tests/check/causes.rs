//! A finding names the setting behind it.

use serde_json::json;

use super::{finding, findings};
use crate::support::{Folder, each, substep};

#[test]
fn the_users_own_setting_comes_first_and_nothing_else_is_blamed() {
    for (arguments, id, setting) in [
        ("cocos,frameRate=30", "slow-motion", "frameRate"),
        ("cocos,frameRate=30 --trace jitter-30", "slow-motion", "frameRate"),
        ("cocos,fixedTimeStep=1/120,gravity=[0,-5,0]", "slow-motion", "fixedTimeStep"),
        ("galacean,maximumDeltaTime=0.02,timeScale=2", "slow-motion", "maximumDeltaTime"),
        ("unity,timeScale=20 --display 60", "step-burst", "timeScale"),
        ("godot,time_scale=10 --display 60", "long-steps", "time_scale"),
        ("playcanvas,rigidbody.maxSubSteps=0", "variable-step", "rigidbody.maxSubSteps"),
    ] {
        let finding = finding(arguments, id);
        assert_eq!(each(&finding["causes"], "setting"), [setting], "{arguments}");
        assert!(finding["evidence"].as_str().unwrap().starts_with(&format!("`{setting} = ")));
        assert_eq!(each(&finding["mends"][0]["settings"], "setting"), [setting], "{arguments}");
        let text = finding.to_string();
        assert!(!text.contains("slow device") && !text.contains("loading"), "{text}");
    }
}

#[test]
fn a_setting_that_has_no_part_in_a_hazard_is_not_blamed() {
    for (arguments, id) in [
        ("cocos,frameRate=120 --trace steady-30", "slow-motion"),
        ("unity,fixedDeltaTime=0.01 --display 120", "rate-beat"),
        // The default step would only beat there instead.
        ("unity,fixedDeltaTime=1/60 --display 60", "boundary-jitter"),
        // A cap of 1 would end the beat only by slowing the game.
        ("cocos,maxSubSteps=3 --trace steady-45", "rate-beat"),
    ] {
        assert_eq!(finding(arguments, id)["causes"], json!([]), "{arguments}");
    }
}

#[test]
fn the_limit_that_binds_is_named() {
    for (arguments, names) in [
        ("cocos --trace steady-30", &["`maxSubSteps`"][..]),
        ("phaser-arcade --trace steady-30", &["`smoothStep`", "warm-up", "`panicMax`"]),
        ("playcanvas --trace steady-5", &["`app.maxDeltaTime`"]),
        (
            "playcanvas,rigidbody.maxSubSteps=2 --trace steady-15",
            &["`rigidbody.maxSubSteps` limits"],
        ),
        ("cocos-2.4,enabledAccumulator=true --trace steady-2", &["`MAX_ACCUMULATOR`"]),
        ("unreal,bSubstepping=true --trace steady-5", &["`MaxSubsteps`"]),
        ("unreal,bUseFixedFrameRate=true,FixedFrameRate=60 --display 30", &["counts every frame"]),
        ("babylon --trace steady-5", &["limits a step to 0.1 s"]),
    ] {
        let evidence = finding(arguments, "slow-motion")["evidence"].to_string();
        assert!(names.iter().all(|name| evidence.contains(name)), "{arguments}: {evidence}");
    }
}

#[test]
fn a_dead_setting_names_the_one_that_overrules_it() {
    for (setup, overruling) in [
        ("cocos-2.4,FIXED_TIME_STEP=1/30", "enabledAccumulator"),
        ("playcanvas,rigidbody.maxSubSteps=30", "app.maxDeltaTime"),
        ("phaser-arcade,fixedStep=false,fps=30", "fixedStep"),
        ("galacean,targetFrameRate=30", "vSyncCount"),
        ("unreal,MaxSubsteps=3", "bSubstepping"),
    ] {
        let finding = finding(setup, "dead-setting");
        assert!(finding["evidence"].as_str().unwrap().contains(overruling), "{finding}");
        assert!(!finding.to_string().contains("a cap"), "{finding}");
    }
}

#[test]
fn nothing_judged_is_not_healthy() {
    for (setup, causes) in [
        ("cocos,autoSimulation=false", &["autoSimulation"][..]),
        ("cocos,autoSimulation=false,enable=false", &["autoSimulation", "enable"]),
        ("unity,simulationMode=Script", &["simulationMode"]),
        ("bevy,paused=true", &["paused"]),
        ("godot,time_scale=0", &["time_scale"]),
    ] {
        assert_eq!(each(&findings(setup)[0]["causes"], "setting"), causes, "{setup}");
        assert!(substep(&format!("check {setup}")).exits(1).contains("nothing was judged"));
    }
    let folder = Folder::with(&[("blink.json", r#"{"dt": [0.001, 0.001]}"#)]);
    assert!(folder.run("check cocos --trace blink.json").exits(1).contains("no-steps"));
}

#[test]
fn what_the_user_has_caused_comes_before_what_the_engine_always_has() {
    assert_eq!(each(&findings("godot,time_scale=50"), "id"), ["long-steps", "rate-beat"]);
}

/// One step of 1/60 s in a frame of 1/20 s is a third of the speed.
#[test]
fn the_speed_under_a_cap_is_exact() {
    for (rate, speed) in [(20, "33% speed"), (40, "67% speed"), (50, "83% speed")] {
        let evidence =
            finding(&format!("cocos --trace steady-{rate}"), "slow-motion")["evidence"].to_string();
        assert!(evidence.contains(speed), "{evidence}");
    }
}
