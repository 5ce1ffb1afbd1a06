//! Scenes. Every Cocos file here is made up, in the editor's layout.

mod cocos;
mod files;

use std::fs;

use tempfile::TempDir;

const COCOS: [(&str, &str); 1] = [("package.json", r#"{"creator": {"version": "3.8.4"}}"#)];

fn folder(base: &[(&str, &str)], files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in base.iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
