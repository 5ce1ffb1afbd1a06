//! Scene files of ours and of Cocos, in 3D and 2D, and a few frames of their simulation.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The file is also a prefab, so that it can hold instances of itself.
    let meta = br#"{"uuid": "ab"}"#;
    let folder = substep_fuzz::folder(&[("a.prefab", bytes), ("a.prefab.meta", meta)]);
    substep_fuzz::simulate(&folder.path().join("a.prefab"));
});
