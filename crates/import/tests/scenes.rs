//! Scene files.

use substep_import::scene::{builtin, builtin_names};

#[test]
fn every_built_in_scene_reads() {
    assert_eq!(builtin_names().collect::<Vec<_>>(), ["fall", "jump", "thrust", "bounce"]);
    for name in builtin_names() {
        assert_eq!(builtin(name).unwrap().name, name);
    }
    assert_eq!(builtin("fal"), None);
}
