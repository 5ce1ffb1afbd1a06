//! Whether a chain of names reaches one of the engine's objects.

use super::code::Code;
use super::names::Names;

/// How many aliases of aliases are followed.
const MAX_ALIASES: usize = 8;

/// The ways in which a chain that gives one object can end. With `^`, it is the whole chain.
pub(super) type Spellings = &'static [&'static str];

/// `global` says that the script does not itself declare the first name of `path`.
pub(super) fn spells(spellings: Spellings, path: &[&str], global: bool) -> bool {
    spellings.iter().any(|spelling| {
        let mut names = path.iter().rev();
        let mut parts = spelling.trim_start_matches('^').rsplit('.');
        parts.all(|part| names.next().is_some_and(|name| name.trim_start_matches('_') == part))
            && (!spelling.starts_with('^') || global && names.next().is_none())
    })
}

/// Follows one script's variables to the objects that they stand for.
pub(super) struct Owners<'a> {
    code: &'a Code<'a>,
    names: &'a Names<'a>,
    minified: bool,
    /// The classes of C#'s `using static`.
    statics: Vec<&'a str>,
}

impl<'a> Owners<'a> {
    pub(super) fn new(code: &'a Code<'a>, names: &'a Names<'a>, minified: bool) -> Self {
        let usings = (0..code.len())
            .filter(|at| (code.before(*at, 2), code.before(*at, 1)) == ("using", "static"));
        let statics = usings.filter_map(|at| code.chain(at)?.names.pop()).take(64).collect();
        Self { code, names, minified, statics }
    }

    /// Whether `owner.member`, at token `at`, is a member of the object with these `spellings`.
    pub(super) fn holds(
        &self,
        spellings: Spellings,
        owner: &[&'a str],
        member: &str,
        at: usize,
    ) -> bool {
        if owner.is_empty() {
            return self.names.lookup(&[member], at).is_none()
                && self.statics.iter().any(|class| spells(spellings, &[class], true));
        }
        self.leads_to(spellings, owner, at)
    }

    fn leads_to(&self, spellings: Spellings, owner: &[&'a str], mut at: usize) -> bool {
        let mut path = owner.to_vec();
        for _ in 0..MAX_ALIASES {
            let found = self.names.lookup(&path, at);
            // A minifier reaches the engine's globals through variables of its own.
            let global = found.is_none() || self.minified;
            let tail = if self.minified { &path[path.len() - 1..] } else { &path };
            if spells(spellings, &path, global) || spells(spellings, tail, global) {
                return true;
            }
            let Some((binding, length)) = found else { return false };
            let rest = &path[length..];
            if binding
                .type_name
                .is_some_and(|name| spells(spellings, &[&[name], rest].concat(), true))
            {
                return true;
            }
            // The latest write counts; a member may also be written further down.
            let (earlier, later) =
                binding.writes.split_at(binding.writes.partition_point(|w| w.at <= at));
            let writes =
                earlier.iter().rev().take(MAX_ALIASES).chain(later.iter().take(MAX_ALIASES));
            let mut writes = writes.filter(|w| !matches!(self.code.text(w.at), "null" | "nullptr"));
            let Some(write) = writes.next() else { return false };
            let Some(chain) = self.code.chain(write.at) else { return false };
            path = [&chain.names[..], write.member.as_slice(), rest].concat();
            at = write.at;
        }
        false
    }
}
