//! The members through which scripts change settings, as the presets' script lines name them.

use substep_compat::{Profile, Setting};

use super::code::Code;
use super::constant::loosely;
use super::dialect::Dialect;
use super::holders::Holder;
use super::lexer::Language;
use super::owners::spells;

/// Names that any object may have.
const COMMON: [&str; 3] = ["enable", "enabled", "gravity"];

pub(super) struct Member {
    pub(super) holder: &'static Holder,
    /// Spelled [`loosely`].
    pub(super) name: String,
    /// As [`Assignment::setting`](crate::project::Assignment::setting) gives it.
    pub(super) setting: String,
}

impl Member {
    /// Whether its name alone makes it likely that it is the engine's.
    pub(super) fn is_distinctive(&self) -> bool {
        !COMMON.contains(&self.name.as_str())
    }
}

/// Those of `profile`'s version of its engine, of the newest one, and of its other physics.
pub(super) fn list(profile: &Profile, dialect: &Dialect) -> Vec<Member> {
    let builtin: Vec<Profile> =
        dialect.presets.iter().copied().flat_map(Profile::builtin).collect();
    let settings = [profile].into_iter().chain(&builtin).flat_map(Profile::settings);
    let member = |holder: &'static Holder, name: &str, setting: &str| {
        let setting = match holder.physics.filter(|physics| *physics != dialect.physics) {
            Some(other) => format!("{other} {setting}"),
            None => setting.to_owned(),
        };
        Member { holder, name: loosely(name), setting }
    };
    let mut members = Vec::new();
    for setting in settings {
        let Some((owner, name)) = access(setting, dialect.languages[0]) else { continue };
        let holds = |holder: &&Holder| {
            spells(holder.spellings, &owner, true) || spells(holder.shared_spellings, &owner, true)
        };
        let holder = dialect.holders.iter().find(holds);
        members.extend(holder.map(|holder| member(holder, name, &setting.name)));
    }
    for holder in dialect.holders {
        for entry in holder.other_members {
            let (name, setting) = entry.split_once('=').unwrap_or((entry, entry));
            members.push(member(holder, name, setting));
        }
    }
    members
}

/// The object and the member that a script changes `setting` through.
fn access(setting: &Setting, language: Language) -> Option<(Vec<&str>, &str)> {
    let Some(line) = &setting.script else {
        // Unreal's `[Section] Key` is a class and its field.
        let (section, key) = setting.stored.as_deref()?.split_once(": [")?.1.split_once("] ")?;
        return Some((section.split('.').collect(), key));
    };
    let chain = Code::new(line, language).chain(0)?;
    let mut owner = chain.names;
    let name = match (owner.pop()?, chain.call) {
        ("set", Some(_)) => owner.pop()?,
        (method, Some(_)) => method.strip_prefix("set")?,
        (field, None) => field,
    };
    Some((owner, name))
}
