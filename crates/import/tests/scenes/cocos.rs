//! Cocos scenes and prefabs.

use serde_json::{Value, json};
use substep_compat::Error;
use substep_model::{BodyKind, Scene, Shape};

use crate::{COCOS, folder};

fn id(index: usize) -> Value {
    json!({ "__id__": index })
}

/// Object 0 is the asset and 1 the scene, so `objects` count from 2.
fn read(children: &[usize], objects: &[Value], assets: &[(&str, &str)]) -> Result<Scene, Error> {
    let children: Vec<_> = children.iter().copied().map(id).collect();
    let head = [
        json!({"__type__": "cc.SceneAsset", "scene": id(1)}),
        json!({"__type__": "cc.Scene", "_children": children}),
    ];
    let text = json!([&head, objects].concat()).to_string();
    let folder = folder(&COCOS, &[assets, &[("assets/main.scene", &text)]].concat());
    substep_import::scene::read(&folder.path().join("assets/main.scene"))
}

#[test]
fn a_body_stands_at_its_world_transform_with_its_material() {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let objects = [
        json!({"__type__": "cc.Node", "_name": "arm", "_children": [id(3)], "_lpos": {"y": 5},
               "_lrot": {"z": half, "w": half}, "_lscale": {"x": 2, "y": 2, "z": 2}}),
        json!({"__type__": "cc.Node", "_name": "ball", "_lpos": {"x": 1}, "_components": [id(4), id(5)]}),
        json!({"__type__": "cc.RigidBody", "_type": 1, "_mass": 3}),
        json!({"__type__": "cc.SphereCollider", "_radius": 0.25, "_material": {"__uuid__": "ab"}}),
    ];
    let assets = [
        ("assets/a.pmtl", r#"{"_restitution": 0.7}"#),
        ("assets/a.pmtl.meta", r#"{"uuid": "ab"}"#),
    ];
    let ball = &read(&[2], &objects, &assets).unwrap().bodies[0];
    // A quarter turn about z takes the doubled x to y.
    assert_eq!(ball.position.map(|part| (part * 1e9).round() / 1e9), [0.0, 7.0, 0.0]);
    assert_eq!(
        (ball.mass, ball.linear_damping, ball.colliders[0].restitution),
        (3.0, Some(0.1), Some(0.7))
    );
    assert!(matches!(ball.colliders[0].shape, Shape::Ball(radius) if (radius - 0.5).abs() < 1e-9));
}

#[test]
fn a_prefab_instance_gets_its_overrides_and_what_is_left_out_is_listed() {
    let prefab = json!([
        {"__type__": "cc.Prefab", "data": id(1)},
        {"__type__": "cc.Node", "_name": "wall", "_components": [id(3), id(4), id(5)], "_prefab": id(2)},
        {"__type__": "cc.PrefabInfo", "fileId": "root"},
        {"__type__": "cc.BoxCollider", "_size": {"x": 2, "y": 4, "z": 6}},
        {"__type__": "cc.MeshCollider"},
        {"__type__": "cc.HingeConstraint"},
    ]);
    let objects = [
        json!({"__type__": "cc.Node", "_prefab": id(3)}),
        json!({"__type__": "cc.PrefabInfo", "asset": {"__uuid__": "cd"}, "instance": id(4)}),
        json!({"__type__": "cc.PrefabInstance", "propertyOverrides": [id(5)]}),
        json!({"__type__": "CCPropertyOverrideInfo", "targetInfo": id(6), "propertyPath": ["_lpos"], "value": {"x": 9, "y": 0, "z": 0}}),
        json!({"__type__": "cc.TargetInfo", "localID": ["root"]}),
        json!({"__type__": "cc.Node", "_prefab": id(8)}),
        json!({"__type__": "cc.PrefabInfo", "asset": {"__uuid__": "ef"}, "instance": id(9)}),
        json!({"__type__": "cc.PrefabInstance"}),
    ];
    let assets = [
        ("assets/wall.prefab", &*prefab.to_string()),
        ("assets/wall.prefab.meta", r#"{"uuid": "cd"}"#),
    ];
    let scene = read(&[2, 7], &objects, &assets).unwrap();
    let [wall] = &scene.bodies[..] else { panic!("{scene:?}") };
    assert_eq!(
        (wall.kind, wall.position, wall.colliders[0].shape),
        (BodyKind::Fixed, [9.0, 0.0, 0.0], Shape::Box([1.0, 2.0, 3.0]))
    );
    for what in
        ["a mesh collider that names no mesh: wall", "a prefab that is not among the assets"]
    {
        assert!(scene.left_out.concat().contains(what), "{:?}", scene.left_out);
    }
}

#[test]
fn a_node_that_contains_itself_is_refused() {
    let error =
        read(&[2], &[json!({"__type__": "cc.Node", "_children": [id(2)]})], &[]).unwrap_err();
    assert!(error.message().contains("contains itself"), "{error}");
}
