//! Users' own preset files, sound and faulty.

use std::fs;

use insta::assert_snapshot;
use substep_compat::{Evidence, Origin, Profile, Value};

const COCOS: &str = "schema = 1\nextends = \"cocos\"\n";

/// Loads the first of `files`. An error comes without the folder's name.
fn load(files: &[(&str, &str)]) -> Result<Profile, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    Profile::from_file(folder.path().join(files[0].0))
        .map_err(|e| e.to_string().replace(&prefix, ""))
}

fn refusals(texts: &[String]) -> String {
    let refusal = |text: &String| load(&[("game.toml", text)]).unwrap_err();
    texts.iter().map(refusal).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn a_file_extends_a_file_relative_to_itself_and_the_later_value_wins() {
    let base = format!("{COCOS}[set]\nmaxSubSteps = 3\nfixedTimeStep = \"1/120\"");
    let phone = "schema = 1\nextends = \"../base.toml\"\n[set]\nmaxSubSteps = 2";
    let profile = load(&[("devices/phone.toml", phone), ("base.toml", &base)]).unwrap();
    let frame = profile.stepper().advance(0.1);
    assert_eq!((frame.steps, frame.step, profile.base()), (2, 1.0 / 120.0, Some("cocos")));
    let origin = &profile.setting("fixedTimeStep").unwrap().origin;
    assert!(matches!(origin, Origin::File(file) if file.ends_with("base.toml")));
}

#[test]
fn a_dotted_name_works_quoted_or_bare() {
    for key in ["\"app.timeScale\"", "app.timeScale"] {
        let text = format!("schema = 1\nextends = \"playcanvas\"\n[set]\n{key} = 0.5");
        assert_eq!(Profile::from_toml("slow", &text).unwrap().config().time_scale, 0.5);
    }
}

#[test]
fn a_file_from_windows_reads_like_a_clean_one() {
    let text = format!("\u{feff}{COCOS}[set]\nmaxSubSteps = \"3\"\n").replace('\n', "\r\n");
    let text = text.replace("cocos", "Cocos");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("我的, game.toml");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        fs::write(&path, bytes).unwrap();
        let profile = Profile::from_file(&path).unwrap();
        assert_eq!(profile.setting("maxSubSteps").unwrap().value, Value::Number(3.0));
    }
}

#[test]
fn a_changed_rule_no_longer_claims_its_parents_recordings() {
    let evidence =
        |rest: &str| load(&[("a.toml", &format!("{COCOS}{rest}"))]).unwrap().engine().evidence;
    assert_eq!(evidence("[set]\nmaxSubSteps = 3"), Evidence::Recorded);
    assert_eq!(evidence("[parameters]\noverflow = \"drop\""), Evidence::Unchecked);
}

#[test]
fn a_built_in_preset_uses_nothing_that_a_users_file_cannot() {
    for (name, text) in substep_presets::ALL {
        let copy = load(&[("copy.toml", text)]).unwrap();
        assert_eq!(copy.rules(), Profile::builtin(name).unwrap().rules());
    }
}

#[test]
fn unknown_names() {
    assert_snapshot!(refusals(&[
        "schema = 1\nextends = \"coco\"".into(),
        "schema = 1\nextend = \"cocos\"".into(),
        format!("{COCOS}maxSubSteps = 3"),
        format!("{COCOS}[set]\nmaxSubstep = 3"),
        format!("{COCOS}[set]\nbackend = \"phisx\""),
        format!("{COCOS}[parameters]\noverflw = \"drop\""),
        format!("{COCOS}[parameters]\ngravity = [0, -1, 0]"),
        format!("{COCOS}[parameters]\ncap = {{ setting = \"maxSteps\" }}"),
    ]));
}

#[test]
fn wrong_values() {
    assert_snapshot!(refusals(&[
        format!("{COCOS}[set]\nmaxSubSteps = \"three\""),
        format!("{COCOS}[set]\nmaxSubSteps = 1.5"),
        format!("{COCOS}[set]\nfixedTimeStep = 0"),
        format!("{COCOS}[set]\nfixedTimeStep = nan"),
        format!("{COCOS}[set]\nfixedTimeStep = 1/60"),
        format!("{COCOS}[set]\ngravity = [0, -10]"),
        "schema = 1\n[parameters]\nstep = -0.02".into(),
    ]));
}

#[test]
fn wrong_shapes() {
    assert_snapshot!(refusals(&[
        String::new(),
        "schema = 1".into(),
        "schema = 2\nrule = \"new\"".into(),
        "schema = 1\nextends = \"gone.toml\"".into(),
        format!("{COCOS}[[when]]\nsetting = \"enable\""),
    ]));
}

#[test]
fn a_cycle_of_extends() {
    let files = [
        ("a.toml", "schema = 1\nextends = \"b.toml\""),
        ("b.toml", "schema = 1\nextends = \"a.toml\""),
    ];
    assert_snapshot!(load(&files).unwrap_err());
}

#[test]
fn size_depth_and_nesting_are_limited() {
    let chain: Vec<_> = (0..40)
        .map(|n| (format!("{n}.toml"), format!("schema = 1\nextends = \"{}.toml\"", n + 1)))
        .collect();
    let chain: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(load(&chain).unwrap_err().contains("over the limit of 32 files"));
    assert!(refusals(&["#".repeat(2 << 20)]).contains("over the limit of 1 MiB"));
    assert!(refusals(&[format!("a = {}", "[".repeat(100_000))]).contains("not valid TOML"));
}
