//! Gravity, damping and materials in a port.

use serde_json::{Value as Json, json};

use super::ported;
use crate::support::Folder;

fn converted(port: &Json, property: &str) -> Json {
    let mut all = port["conversions"].as_array().unwrap().iter();
    all.find(|it| it["property"] == property).unwrap()["to"].clone()
}

/// 0.64 would average to 0.32 on ice, where Cocos has 0.
#[test]
fn a_material_keeps_its_numbers_where_the_target_can_combine_them_alike() {
    for target in ["galacean", "unity", "rapier"] {
        let port = ported(&format!("cocos --to {target}"));
        assert_eq!(converted(&port, "friction"), 0.8, "{target}");
        let script = port["body_script"].to_string();
        assert_eq!(script.matches("Multiply").count(), 2, "{script}");
        assert!(
            script.contains("0.8") && script.contains("0.105") && !script.contains("0.64"),
            "{script}"
        );
    }
}

/// Two of Unity's 0.6 average to 0.6, and PlayCanvas can only multiply.
#[test]
fn elsewhere_two_equal_materials_combine_as_before() {
    let friction = converted(&ported("unity --to playcanvas"), "friction").as_f64().unwrap();
    assert!((friction * friction - 0.6).abs() < 1e-5, "{friction}");
}

#[test]
fn what_no_number_carries_over_is_said() {
    let notes = |arguments| ported(arguments)["notes"].to_string();
    let to_galacean = notes("cocos --to galacean");
    // 0.566 squared is half of 0.8 squared.
    assert!(
        to_galacean.contains("no rolling friction") && to_galacean.contains("0.566"),
        "{to_galacean}"
    );
    let from_physx = notes("cocos,backend=physx --to galacean");
    assert!(!from_physx.contains("rolling") && !from_physx.contains("grips"), "{from_physx}");
    assert!(notes("cocos,backend=cannon --to galacean").contains("ignores the load"));
    assert_eq!(ported("unity --to cocos")["settings"]["backend"], "physx");
}

#[test]
fn a_scene_gives_each_bodys_values_and_what_the_target_lacks() {
    let scene = json!({
        "body": [
            { "name": "ice", "type": "fixed", "shape": { "box": [9, 1, 9] }, "friction": 0 },
            { "name": "coin", "shape": { "cylinder": [0.1, 1] },
              "position": [0, 3, 0], "mass": 2, "linear_damping": 0.5 },
        ],
    });
    let folder = Folder::with(&[("level.json", &scene.to_string())]);
    let port = |target| {
        folder.run(&format!("port cocos --to {target} --scene level.json --format json")).json()
    };
    let galacean = port("galacean");
    let [ice, coin] = [0, 1].map(|index| &galacean["bodies"][index]);
    assert_eq!((&ice["friction"], &ice["linear_damping"]), (&json!([0.0]), &Json::Null));
    assert_eq!((&coin["friction"], &coin["mass"]), (&json!([0.8]), &json!(2.0)));
    // After 60 of Galacean's steps, half of the speed is left.
    let left = (1.0 - coin["linear_damping"].as_f64().unwrap() / 60.0).powi(60);
    assert!((left - 0.5).abs() < 1e-5, "{left}");
    let lacks = galacean["lacks"].to_string();
    assert!(
        lacks.contains("no cylinder collider")
            && lacks.contains("`coin`")
            && !lacks.contains("`ice`"),
        "{lacks}"
    );
    assert_eq!(port("playcanvas")["lacks"], json!([]));
}
