//! A glTF model, an FBX model or a terrain under a collider, and a few frames on it.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let (name, class) = [
        ("floor.gltf", "cc.MeshCollider"),
        ("floor.fbx", "cc.MeshCollider"),
        ("floor.terrain", "cc.TerrainCollider"),
    ][usize::from(choice % 3)];
    let link = |index: usize| json!({ "__id__": index });
    // The second node is an instance of the model, with a collider on one of its inner nodes.
    let scene = json!([
        { "__type__": "cc.SceneAsset", "scene": link(1) },
        { "__type__": "cc.Scene", "_children": [link(2), link(5)] },
        { "__type__": "cc.Node", "_components": [link(3), link(4)] },
        { "__type__": "cc.RigidBody" },
        { "__type__": class, "_mesh": { "__uuid__": "ab@1" }, "_terrain": { "__uuid__": "ab" },
          "_convex": choice % 2 == 0 },
        { "__type__": "cc.Node", "_prefab": link(6) },
        { "asset": { "__uuid__": if name.ends_with("terrain") { "" } else { "ab@2" } },
          "instance": link(7) },
        { "mountedComponents": [link(8)] },
        { "targetInfo": link(9), "components": [link(10)] },
        { "localID": ["inner"] },
        { "__type__": "cc.SphereCollider" },
    ]);
    let meta = br#"{"uuid": "ab", "subMetas": {"1": {"userData": {"gltfIndex": 0}}}}"#;
    let folder = substep_fuzz::folder(&[
        ("a.scene", scene.to_string().as_bytes()),
        (name, bytes),
        (format!("{name}.meta").as_str(), meta.as_slice()),
    ]);
    substep_fuzz::simulate(&folder.path().join("a.scene"));
});
