//! Scene files of ours and of Cocos, and a few frames of their simulation.
#![no_main]

use substep_analysis::{builtin_trace, replay};
use substep_compat::Profile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The file is also a prefab, so that it can hold instances of itself.
    let meta = br#"{"uuid": "ab"}"#;
    let folder = substep_fuzz::folder(&[("a.prefab", bytes), ("a.prefab.meta", meta)]);
    if let Ok(scene) = substep_import::scene::read(&folder.path().join("a.prefab")) {
        let mut trace = builtin_trace("steady-60").unwrap();
        trace.dt.truncate(4);
        _ = replay(&Profile::builtin("cocos").unwrap(), trace, Some(&scene));
    }
});
