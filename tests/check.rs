//! What `check` finds.

use insta::assert_snapshot;
use serde_json::{Value as Json, json};
use strum::VariantNames;
use substep_analysis::Hazard;
use substep_compat::Profile;

use crate::support::{Folder, each, entries, quoted, read_json, repository, setup, substep};

fn findings(arguments: &str) -> Json {
    substep(&format!("check {arguments} --format json")).json()["findings"].take()
}

fn finds(arguments: &str, id: &str) -> bool {
    each(&findings(arguments), "id").contains(&id)
}

#[test]
fn every_case_reports_what_it_must_and_nothing_that_it_must_not() {
    for file in entries("tests/data/hazard-cases") {
        let case = read_json(&file);
        let setup = setup(case["preset"].as_str().unwrap(), &case["settings"]);
        let findings = findings(&format!("{setup} --trace {}", quoted(&file)));
        for (key, expected) in [("must_report", true), ("must_not_report", false)] {
            for id in case[key].as_array().unwrap() {
                assert_eq!(
                    each(&findings, "id").contains(&id.as_str().unwrap()),
                    expected,
                    "{id} in {file:?}"
                );
            }
        }
    }
}

#[test]
fn a_report() {
    assert_snapshot!(substep("check cocos --trace slow-then-fast").exits(1));
}

#[test]
fn a_healthy_setup_is_quiet() {
    for healthy in [
        "playcanvas",
        "steady",
        "unity --interpolates",
        "cocos --display 60",
        "cocos,maxSubSteps=3 --interpolates",
    ] {
        assert_eq!(findings(healthy), json!([]), "{healthy}");
    }
}

#[test]
fn every_offered_setting_removes_its_hazard() {
    let mut offered = 0;
    for preset in Profile::builtin_names() {
        for options in
            ["", "--trace steady-8", "--trace hitch", "--step-cost 25ms --trace steady-60"]
        {
            for finding in findings(&format!("{preset} {options}")).as_array().unwrap() {
                let mends = finding["mends"].as_array().unwrap();
                assert!(!mends.is_empty(), "{finding}");
                for mend in mends.iter().filter(|mend| mend["replayed"] == true) {
                    let changes = mend["settings"].as_array().unwrap().iter();
                    let changes =
                        changes.map(|it| (it["setting"].as_str().unwrap(), it["value"].clone()));
                    let mended = format!("{} {options}", setup(preset, &changes.collect()));
                    assert!(
                        !finds(&mended, finding["id"].as_str().unwrap()),
                        "{mended}: {finding}"
                    );
                    offered += 1;
                }
            }
        }
    }
    assert!(offered > 30, "{offered}");
}

/// Each hazard that the cases leave out, where it must fire and where it must not.
#[test]
fn the_rules_that_need_options_or_other_engines() {
    for (id, fires, is_silent) in [
        ("spiral", "galacean --step-cost 20ms", "galacean --step-cost 5ms"),
        ("spiral", "unity --step-cost 25ms --trace hitch", "cocos --step-cost 25ms"),
        ("frame-rate-force", "galacean --forces-per-frame", "playcanvas --forces-per-frame"),
        ("frame-rate-force", "cocos,frameRate=144 --forces-per-frame", "galacean"),
        (
            "lost-input",
            "unity --presses-per-frame --display 60",
            "cocos --presses-per-frame --display 60",
        ),
        ("frame-locked-speed", "cocos-2.4 --trace steady-144", "cocos-2.4 --trace steady-60"),
        ("dead-setting", "cocos,autoSimulation=false,maxSubSteps=3", "cocos,maxSubSteps=3"),
        ("dead-setting", "unity,maximumDeltaTime=0.01", "unity,maximumDeltaTime=0.1"),
        ("dead-setting", "galacean-rfc,maxSubSteps=30", "galacean-rfc,maxSubSteps=19"),
        ("dead-setting", "phaser-arcade,fixedStep=false,fps=30", "phaser-arcade,fps=30"),
        (
            "dead-setting",
            "godot,physics_interpolation=true,physics_jitter_fix=1",
            "godot,physics_jitter_fix=1",
        ),
        ("wrong-unit", "unity,fixedDeltaTime=50", "unity,fixedDeltaTime=0.001"),
    ] {
        assert!(finds(fires, id), "{id}: {fires}");
        assert!(!finds(is_silent, id), "{id}: {is_silent}");
    }
}

#[test]
fn only_an_error_fails_unless_deny_or_allow_say_otherwise() {
    for (arguments, status) in [
        ("cocos", 1),
        ("cocos --allow slow-motion", 0),
        ("galacean", 0),
        ("galacean --deny warning", 1),
        ("galacean --deny rate-beat", 1),
        ("galacean --deny spiral", 0),
        ("galacean --deny warning --allow rate-beat,boundary-jitter", 0),
    ] {
        assert_eq!(Folder::new().run(&format!("check {arguments}")).status, status, "{arguments}");
    }
}

#[test]
fn the_docs_explain_every_hazard() {
    let page = std::fs::read_to_string(repository().join("docs/hazards.md")).unwrap();
    for id in Hazard::VARIANTS {
        assert!(page.contains(&format!("| `{id}` |")), "{id}");
    }
}
