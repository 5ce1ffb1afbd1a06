//! "Did you mean".

use crate::Error;

/// Longer names are cut, in the message and for the comparison.
const LONGEST_NAME: usize = 80;

/// The error for a `name` that is none of the `known` ones. `kind` is "preset", "key" and so on.
pub fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    let name: String = name.chars().take(LONGEST_NAME).collect();
    let help = match closest(&name, known) {
        Some(closest) => format!("did you mean `{closest}`?"),
        None if known.is_empty() => format!("there is no {kind} here; remove it"),
        None => format!("use one of {}", quoted_list(known)),
    };
    Error::new(format!("unknown {kind} `{name}`")).with_help(help)
}

/// "`a`, `b`, `c`".
pub fn quoted_list(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}

fn closest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let fold = |name: &str| name.to_ascii_lowercase().replace(['_', '-', ' '], "");
    let name = fold(name);
    let distance = |candidate: &str| {
        let whole = fold(candidate);
        let last_part = whole.rsplit('.').next().unwrap_or(&whole);
        strsim::osa_distance(&name, &whole).min(strsim::osa_distance(&name, last_part))
    };
    let best = known.iter().copied().min_by_key(|candidate| distance(candidate))?;
    (distance(best) <= (name.len() / 3).max(1)).then_some(best)
}
