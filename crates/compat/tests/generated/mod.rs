//! Keeps the generated parts of the repository's files true. `SUBSTEP_UPDATE=1` rewrites them.

use std::path::Path;

/// The file at `path`, from the repository's root, must be what `expected` makes of it.
pub(crate) fn assert_file(path: &str, expected: impl FnOnce(&str) -> String) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    let found = std::fs::read_to_string(&file).unwrap();
    let expected = expected(&found);
    if std::env::var_os("SUBSTEP_UPDATE").is_some() {
        return std::fs::write(file, expected).unwrap();
    }
    let first_difference = found.lines().zip(expected.lines()).find(|(a, b)| a != b);
    assert!(
        found == expected,
        "{path} is out of date; run this test with SUBSTEP_UPDATE=1\n{first_difference:#?}"
    );
}

/// The page's one generated part must be `expected`.
pub(crate) fn assert_part(path: &str, expected: &str) {
    const START: &str = "<!-- generated: start -->";
    const END: &str = "<!-- generated: end -->";
    assert_file(path, |page| {
        let (before, rest) = page.split_once(START).unwrap();
        let (_, after) = rest.split_once(END).unwrap();
        format!("{before}{START}\n\n{expected}\n{END}{after}")
    });
}
