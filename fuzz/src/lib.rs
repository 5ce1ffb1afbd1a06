//! What the targets share.

use std::fs;

use substep_compat::Stepper;
use tempfile::TempDir;

/// A folder with `files`, of which a later one replaces an earlier one of its name.
pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Whatever was read must step.
pub fn play(mut stepper: Stepper) {
    for dt in [0.016, 0.0, 0.5, f64::NAN, 0.017] {
        assert!(!stepper.advance(dt).backlog.is_nan());
    }
    stepper.manual_step(0.02);
}
