//! What the names in a script stand for: its declarations, by scope, and what is written to them.

use std::collections::HashMap;

use super::code::{Code, MAX_DEPTH};
use super::lexer::{Kind, Language};

const FILE: usize = 0;
/// The scope of `this` in JavaScript that has no `class`.
const PROTOTYPE: usize = usize::MAX;
/// More tokens than a declaration's modifiers or its type have.
const MAX_SPAN: usize = 16;
const MODIFIERS: [&str; 8] =
    ["export", "public", "private", "protected", "static", "readonly", "declare", "override"];

#[derive(Default)]
pub(super) struct Binding<'a> {
    /// What is assigned to it, in order.
    pub(super) writes: Vec<Write<'a>>,
    pub(super) type_name: Option<&'a str>,
    /// It is declared with a value that neither the editor nor a caller replaces.
    initialised: bool,
    changed: bool,
    /// Its parts may be changed in place.
    pub(super) touched: bool,
    /// Other scripts can name it.
    shared: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Write<'a> {
    /// Where the value starts.
    pub(super) at: usize,
    /// The member of that value that destructuring takes.
    pub(super) member: Option<&'a str>,
}

impl Binding<'_> {
    /// Where its only value starts.
    pub(super) fn only_value(&self) -> Option<usize> {
        match self.writes[..] {
            [Write { at, member: None }] if self.initialised && !self.changed => Some(at),
            _ => None,
        }
    }
}

/// What other scripts can name: its owner (none at the top of a file), its name, and its only
/// value's start and type.
pub(super) type Export<'a> = (Option<&'a str>, &'a str, Option<(usize, Option<&'a str>)>);

struct Scope<'a> {
    parent: usize,
    is_class: bool,
    /// That of its class, namespace, enum or object.
    name: Option<&'a str>,
}

pub(super) struct Names<'a> {
    code: &'a Code<'a>,
    scopes: Vec<Scope<'a>>,
    /// Each token's scope. A `{` is in the one that it opens.
    scope_of: Vec<usize>,
    bindings: HashMap<(usize, &'a str), Binding<'a>>,
    /// Members of enums and object literals, which only a qualified name reaches.
    entries: Vec<(&'a str, &'a str, usize)>,
    /// Each `owner.name` that is assigned to, or may be changed in place.
    pub(super) changed_members: Vec<(&'a str, &'a str)>,
}

impl<'a> Names<'a> {
    pub(super) fn new(code: &'a Code<'a>) -> Self {
        let is_class = code.language == Language::GdScript;
        let mut names = Self {
            code,
            scopes: vec![Scope { parent: FILE, is_class, name: None }],
            scope_of: Vec::with_capacity(code.len()),
            bindings: HashMap::new(),
            entries: Vec::new(),
            changed_members: Vec::new(),
        };
        names.find_scopes();
        let declared = names.find_declarations();
        let uses = (0..code.len()).filter(|at| code.is(*at, Kind::Word) && !declared[*at]);
        uses.for_each(|at| names.note_use(at));
        names
    }

    /// The binding that the chain `names` starts with at token `at`, and how many names it takes.
    pub(super) fn lookup(&self, names: &[&'a str], at: usize) -> Option<(&Binding<'a>, usize)> {
        let (key, length) = match *names {
            ["this" | "self", name, ..] if self.scope_of_name(names[0], at).is_none() => {
                ((self.class_at(at), name), 2)
            }
            [name, ..] => ((self.scope_of_name(name, at)?, name), 1),
            [] => return None,
        };
        Some((self.bindings.get(&key)?, length))
    }

    pub(super) fn shared(&self) -> Vec<Export<'a>> {
        let bindings = self.bindings.iter().filter(|(_, binding)| binding.shared);
        let bindings = bindings.filter_map(|(&(scope, name), binding)| {
            let owner = self.scopes.get(scope)?.name;
            let value = binding.only_value().filter(|_| !binding.touched);
            let value = value.map(|at| (at, binding.type_name));
            (owner.is_some() || scope == FILE).then_some((owner, name, value))
        });
        let entries =
            self.entries.iter().map(|&(owner, name, at)| (Some(owner), name, Some((at, None))));
        bindings.chain(entries).collect()
    }

    fn outwards(&self, at: usize) -> impl Iterator<Item = usize> {
        let parent = |scope: &usize| (*scope != FILE).then(|| self.scopes[*scope].parent);
        std::iter::successors(self.scope_of.get(at).copied(), parent).take(MAX_DEPTH)
    }

    fn scope_of_name(&self, name: &'a str, at: usize) -> Option<usize> {
        let needs_this = self.code.language == Language::JavaScript;
        let mut visible = self.outwards(at).filter(|s| !(needs_this && self.scopes[*s].is_class));
        visible.find(|scope| self.bindings.contains_key(&(*scope, name)))
    }

    fn class_at(&self, at: usize) -> usize {
        self.outwards(at).find(|scope| self.scopes[*scope].is_class).unwrap_or(PROTOTYPE)
    }

    fn find_scopes(&mut self) {
        let (code, mut current, mut heading) = (self.code, FILE, None);
        for at in 0..code.len() {
            match code.text(at) {
                keyword @ ("class" | "struct" | "namespace" | "enum")
                    if code.before(at, 1) != "." && code.before(at, 1) != "enum" =>
                {
                    let skipped =
                        code.text(at + 1) == "class" || code.text(at + 1).ends_with("_API");
                    heading = Some((keyword, code.text(at + 1 + usize::from(skipped))));
                }
                "class_name" => self.scopes[FILE].name = Some(code.text(at + 1)),
                ";" => heading = None,
                "{" => {
                    let (keyword, name) = heading.take().unzip();
                    let is_class = matches!(keyword, Some("class" | "struct"));
                    self.scopes.push(Scope { parent: current, is_class, name });
                    current = self.scopes.len() - 1;
                    if let (Some("enum"), Some(name)) = (keyword, name) {
                        self.note_entries(name, at, "=");
                    }
                }
                "}" => current = self.scopes[current].parent,
                _ => {}
            }
            self.scope_of.push(current);
        }
    }

    fn note_entries(&mut self, owner: &'a str, open: usize, separator: &str) {
        let code = self.code;
        let valued = code.items(open).into_iter().filter(|at| code.text(at + 1) == separator);
        self.entries.extend(valued.map(|at| (owner, code.text(at), at + 2)));
    }

    /// Returns, for each token, whether it is a name being declared.
    fn find_declarations(&mut self) -> Vec<bool> {
        let code = self.code;
        let mut declared = vec![false; code.len()];
        // For each open bracket: its text, and whether a list `let a, b` is going on in it.
        let mut open = vec![("{", false)];
        for at in 0..code.len() {
            let (text, previous) = (code.text(at), code.before(at, 1));
            let innermost = open.len() - 1;
            let (bracket, listing) = open[innermost];
            match text {
                "(" | "[" | "{" => open.push((text, false)),
                ")" | "]" | "}" if innermost > 0 => open.truncate(innermost),
                ";" => open[innermost].1 = false,
                "const" | "let" | "var" => open[innermost].1 = true,
                _ => {}
            }
            let after_keyword = matches!(previous, "const" | "let" | "var");
            let is_name = match code.language {
                _ if !code.is(at, Kind::Word) || declared[at] => false,
                Language::JavaScript => {
                    after_keyword
                        || listing && previous == ","
                        || bracket == "{" && self.is_field(at)
                }
                Language::GdScript => after_keyword || previous == "for",
                Language::CSharp | Language::Cpp => self.follows_type(at),
            };
            match text {
                _ if is_name => {
                    declared[at] = true;
                    self.declare(at);
                }
                "(" => self.declare_parameters(at, &mut declared),
                "{" if after_keyword || previous == "import" => self.destructure(at),
                // A parameter of a function without braces, which has no scope here.
                "=>" if code.is(at.wrapping_sub(1), Kind::Word) => {
                    self.bind(self.scope_of[at], previous).changed = true;
                }
                _ => {}
            }
        }
        declared
    }

    fn is_field(&self, at: usize) -> bool {
        let (code, previous) = (self.code, self.code.before(at, 1));
        let starts = matches!(previous, "{" | "}" | ";" | ")")
            || MODIFIERS.contains(&previous)
            || code.before(at, 2) == "@"
            || code.starts_line(at) && !matches!(previous, "." | "=" | ":" | "?");
        let declares = starts && matches!(code.text(at + 1), "=" | ":" | "!" | "?");
        self.scopes[self.scope_of[at]].is_class && (declares || previous == "get")
    }

    /// `float a = 1;` and `UPhysicsSettings* b;`, but not `a = b * c;`.
    fn follows_type(&self, at: usize) -> bool {
        let code = self.code;
        let in_type = |back: &usize| {
            code.is(at.wrapping_sub(*back), Kind::Word)
                || matches!(code.before(at, *back), "*" | "&" | ".")
        };
        let length = (1..MAX_SPAN).take_while(in_type).count();
        matches!(code.text(at + 1), "=" | ";")
            && length > 0
            && !matches!(code.before(at, 1), "." | "else" | "do")
            && code.before(at, length) != "return"
            && matches!(code.before(at, length + 1), "" | ";" | "{" | "}" | "(" | ")" | "]" | ":")
    }

    fn bind(&mut self, scope: usize, name: &'a str) -> &mut Binding<'a> {
        self.bindings.entry((scope, name)).or_default()
    }

    fn declare(&mut self, at: usize) {
        let (code, scope) = (self.code, self.scope_of[at]);
        let is_prefix = |back: &usize| {
            let word = code.before(at, *back);
            match code.language {
                Language::JavaScript => MODIFIERS.contains(&word) || word == "const",
                _ => code.is(at.wrapping_sub(*back), Kind::Word) || word == ".",
            }
        };
        let start = at - (1..MAX_SPAN).take_while(is_prefix).count();
        let has = |words: &[&str]| (start..at).any(|at| words.contains(&code.text(at)));
        // The editor replaces the value of a decorated field with the scene's.
        let decorator = match code.before(start, 1) {
            ")" => code.partner(start - 1),
            _ => start,
        };
        let decorated = code.language == Language::JavaScript && code.before(decorator, 2) == "@";
        let in_class = self.scopes[scope].is_class;
        let fixed = has(&["const", "constexpr", "readonly"]);
        let initialised = !decorated && (!in_class || fixed || has(&["static"]));
        let shared = match code.language {
            Language::JavaScript => has(&["export", "static"]),
            _ => fixed || in_class,
        };
        let (type_name, value) = (self.type_of(at), self.value_of(at));
        if let Some(value) = value.filter(|value| code.text(*value) == "{") {
            self.note_entries(code.text(at), value, ":");
        }
        let binding = self.bind(scope, code.text(at));
        binding.writes.extend(value.map(|at| Write { at, member: None }));
        (binding.type_name, binding.shared) = (type_name, shared);
        binding.initialised = initialised && value.is_some();
    }

    fn type_of(&self, name: usize) -> Option<&'a str> {
        let code = self.code;
        if matches!(code.language, Language::CSharp | Language::Cpp) {
            let mut words = (1..4).map(|back| code.before(name, back));
            return words.find(|word| !matches!(*word, "*" | "&" | "const"));
        }
        let colon = name + 1 + usize::from(matches!(code.text(name + 1), "!" | "?"));
        (code.text(colon) == ":").then(|| code.chain(colon + 1)?.names.pop())?
    }

    /// Where the value starts that the name at `name` is declared with, or that its getter returns.
    fn value_of(&self, name: usize) -> Option<usize> {
        let code = self.code;
        let mut ahead = name + 1..name + MAX_SPAN;
        if code.before(name, 1) == "get" {
            let body = ahead.find(|at| code.text(*at) == "{")?;
            return (code.text(body + 1) == "return").then_some(body + 2);
        }
        let ends = |at: &usize| {
            matches!(code.text(*at), "=" | ";" | "," | ")" | "{" | "of" | "in")
                || code.starts_line(*at)
        };
        ahead.find(ends).filter(|at| code.text(*at) == "=").map(|at| at + 1)
    }

    /// If the bracket at `open` starts a function's or a loop's head, declares what it names.
    fn declare_parameters(&mut self, open: usize, declared: &mut [bool]) {
        let (code, close) = (self.code, self.code.partner(open));
        let is_head = match code.language {
            Language::GdScript => code.before(open, 1) == "func" || code.before(open, 2) == "func",
            _ => !matches!(code.before(open, 1), "if" | "while" | "switch" | "lock"),
        };
        if !is_head || !matches!(code.text(close + 1), "{" | "=>" | ":" | "const" | "override") {
            return;
        }
        let mut ahead = close + 1..close + MAX_SPAN;
        let scope = match ahead.find(|at| matches!(code.text(*at), "{" | ";")) {
            Some(body) if code.text(body) == "{" => self.scope_of[body],
            _ => self.scope_of[open],
        };
        let mut at = open + 1;
        while at < close {
            let named =
                matches!(code.text(at + 1), "," | ")" | "}" | "]" | ":" | "=" | "?" | "of" | "in");
            if named && code.is(at, Kind::Word) && !matches!(code.before(at, 1), ":" | "=" | ".") {
                let type_name = self.type_of(at);
                let binding = self.bind(scope, code.text(at));
                (binding.type_name, binding.changed) = (type_name.or(binding.type_name), true);
                declared[at] = true;
            }
            at = 1 + if code.text(at) == "(" { code.partner(at) } else { at };
        }
    }

    /// `const { a, b: c } = value`, and `import { a as b }`.
    fn destructure(&mut self, open: usize) {
        let (code, close) = (self.code, self.code.partner(open));
        let scope = self.scope_of[open - 1];
        for item in code.items(open) {
            let renamed = matches!(code.text(item + 1), ":" | "as");
            let write = match code.text(close + 1) {
                "=" => Write { at: close + 2, member: Some(code.text(item)) },
                "from" if renamed => Write { at: item, member: None },
                "from" => continue,
                _ => Write { at: code.len(), member: None },
            };
            let binding = self.bind(scope, code.text(if renamed { item + 2 } else { item }));
            binding.writes.push(write);
            binding.initialised = true;
        }
    }

    fn note_use(&mut self, at: usize) {
        let (code, name) = (self.code, self.code.text(at));
        let (previous, next) = (code.before(at, 1), code.text(at + 1));
        let changes = code.assigns(at + 1) || matches!(previous, "++" | "--" | "ref" | "out");
        // Vector functions write to their first argument.
        let touches = next == "." || next == "," && matches!(previous, "(" | ".");
        if !changes && !touches {
            return;
        }
        let scope = match (previous, code.before(at, 2)) {
            (".", "this" | "self") => self.class_at(at),
            (".", owner) if changes || next == "." => {
                return self.changed_members.push((owner, name));
            }
            (".", _) => return,
            _ => match self.scope_of_name(name, at) {
                Some(scope) => scope,
                // A global, or a member that is declared elsewhere.
                None if next == "=" && !matches!(previous, ":" | ",") => FILE,
                None => return,
            },
        };
        let binding = self.bind(scope, name);
        binding.writes.extend((next == "=").then_some(Write { at: at + 2, member: None }));
        binding.changed |= changes;
        binding.touched |= touches;
    }
}
