//! Writes a profile as a preset file.

use substep_base::one_line;
use substep_compat::{Error, Origin, Profile, Value};

/// A short, commented preset file that extends the built-in preset under `profile`, and sets each
/// setting that is not the engine's default. Reading it back gives exactly the same values.
///
/// ```
/// use substep_compat::Profile;
/// use substep_import::project::preset_file;
///
/// let profile = Profile::builtin("cocos")?.set("fixedTimeStep", "1/120")?;
/// let text = preset_file(&profile, "A finer step.")?;
/// assert!(text.ends_with("fixedTimeStep = \"1/120\"\n"));
/// assert_eq!(Profile::from_toml("fine.toml", &text)?.config(), profile.config());
/// # Ok::<(), substep_compat::Error>(())
/// ```
///
/// It is an error if no built-in preset lies under `profile`, or if its files change more than
/// that preset's settings.
pub fn preset_file(profile: &Profile, heading: &str) -> Result<String, Error> {
    let inexpressible = || {
        Error::new(format!("`{}` is more than a built-in preset with settings", profile.name()))
            .with_help("write a preset file that extends its own file")
    };
    let base = profile.base().ok_or_else(inexpressible)?;
    let mut text: String = heading.lines().map(comment).collect();
    text += &format!("schema = 1\nextends = \"{base}\"\n\n[set]\n");
    let builtin = Profile::builtin(base)?;
    let mut tables = Vec::new();
    for setting in profile.settings() {
        let inherited = builtin.setting(&setting.name).ok_or_else(inexpressible)?;
        let same = (&inherited.value, &inherited.origin) == (&setting.value, &setting.origin);
        if same {
            continue;
        }
        let unit =
            if setting.unit.is_empty() { String::new() } else { format!(" In {}.", setting.unit) };
        let source = match &setting.origin {
            Origin::Code | Origin::Default => String::new(),
            Origin::ProjectDefault => comment("The project stores none; its builds get this."),
            origin => comment(&format!("From {origin}.")),
        };
        let help = comment(&format!("{}{unit}", setting.help));
        tables.push(format!(
            "{help}{source}{} = {}\n",
            key(&setting.name),
            literal(&setting.value)
        ));
    }
    text += &tables.join("\n");
    let read_back = Profile::from_toml("the new preset", &text)?;
    if read_back.rules() == profile.rules() { Ok(text) } else { Err(inexpressible()) }
}

fn comment(line: &str) -> String {
    format!("# {}", one_line(line)).trim_end().to_owned() + "\n"
}

fn key(name: &str) -> String {
    if name.contains('.') { format!("\"{name}\"") } else { name.to_owned() }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Number(number) if !value.to_string().contains('/') => decimal(*number),
        Value::Vector(parts) => format!("[{}]", parts.map(decimal).join(", ")),
        Value::Bool(flag) => flag.to_string(),
        // A fraction, or one of a built-in preset's words.
        _ => format!("\"{value}\""),
    }
}

fn decimal(number: f64) -> String {
    // TOML's integers have 64 bits, and no negative zero.
    let plain = number.to_string();
    if plain.len() > 15 || plain == "-0" { format!("{number:?}") } else { plain }
}
