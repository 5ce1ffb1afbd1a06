//! A script's tokens, with their brackets paired, and the chains of members in them.

use std::ops::Range;

use super::lexer::{Kind, Language, Token, tokens};

/// How deep brackets and names are followed. It keeps the time linear, and the stack small.
pub(super) const MAX_DEPTH: usize = 32;
/// How many tokens of one expression or block are looked at, for the same reason.
const MAX_TOKENS: usize = 512;

pub(super) struct Code<'a> {
    pub(super) language: Language,
    tokens: Vec<Token<'a>>,
    partners: Vec<usize>,
    /// For each token, the bracket that is open around it.
    enclosing: Vec<Option<usize>>,
}

/// `a.b().c["d"]`, as its names.
pub(super) struct Chain<'a> {
    pub(super) names: Vec<&'a str>,
    /// The token of the last name.
    pub(super) last: usize,
    /// The bracket that calls the last name.
    pub(super) call: Option<usize>,
    /// The token after the chain.
    pub(super) end: usize,
    /// In `(a.b as T).c`: `T`, and how many of the names it stands for.
    cast: Option<(&'a str, usize)>,
}

impl Chain<'_> {
    /// `(a.b as T).c` as `T.c`.
    pub(super) fn as_cast(&self) -> Option<Self> {
        let (type_name, length) = self.cast?;
        Some(Self { names: [&[type_name], &self.names[length..]].concat(), cast: None, ..*self })
    }
}

impl<'a> Code<'a> {
    pub(super) fn new(text: &'a str, language: Language) -> Self {
        let tokens = tokens(text, language);
        let (mut partners, mut open) = (vec![tokens.len(); tokens.len()], Vec::new());
        let mut enclosing = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            enclosing.push(open.last().copied());
            if matches!(token.text, "(" | "[" | "{") {
                open.push(at);
            } else if matches!(token.text, ")" | "]" | "}")
                && let Some(opener) = open.pop()
            {
                (partners[opener], partners[at]) = (at, opener);
            }
        }
        Self { language, tokens, partners, enclosing }
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past the end.
    pub(super) fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text `count` tokens before `at`.
    pub(super) fn before(&self, at: usize, count: usize) -> &'a str {
        self.text(at.wrapping_sub(count))
    }

    pub(super) fn is(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    pub(super) fn line(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(0, |token| token.line)
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.line(at) != self.line(at.wrapping_sub(1))
    }

    /// The other bracket of a pair, or the end.
    pub(super) fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(self.len())
    }

    /// The content of the string at `at`.
    pub(super) fn string(&self, at: usize) -> Option<&'a str> {
        let inside = |quote| self.text(at).strip_prefix(quote)?.strip_suffix(quote);
        ['"', '\'', '`'].into_iter().find_map(inside).filter(|_| self.is(at, Kind::Text))
    }

    /// Where each of the items starts that commas separate within the bracket at `open`.
    pub(super) fn items(&self, open: usize) -> Vec<usize> {
        let (mut items, mut at) = (Vec::new(), open + 1);
        let mut starts = true;
        while at < self.partner(open) {
            if starts {
                items.push(at);
            }
            starts = self.text(at) == ",";
            at = 1 + if matches!(self.text(at), "(" | "[" | "{") { self.partner(at) } else { at };
        }
        items
    }

    /// Whether the token at `at` changes what stands before it.
    pub(super) fn assigns(&self, at: usize) -> bool {
        match self.text(at) {
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "|=" | "**=" | "??=" | "||=" | "&&=" => true,
            "++" | "--" => !self.starts_line(at),
            _ => false,
        }
    }

    pub(super) fn enclosing(&self, at: usize) -> Option<usize> {
        *self.enclosing.get(at)?
    }

    /// The tokens of `range`, up to the limit.
    pub(super) fn tokens_of(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        range.take(MAX_TOKENS)
    }

    /// The same, without what brackets hold.
    pub(super) fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |at: &usize| match self.text(*at) {
            "(" | "[" | "{" => Some(self.partner(*at) + 1),
            _ => Some(at + 1),
        };
        let tokens = std::iter::successors(Some(range.start), next);
        tokens.take_while(move |at| *at < range.end).take(MAX_TOKENS)
    }

    /// The token after the expression, or the block, that starts at `start`.
    pub(super) fn expression_end(&self, start: usize) -> usize {
        let ends = |at: &usize| {
            matches!(self.text(*at), "" | ";" | "," | ")" | "]" | "}")
                || *at > start && self.starts_statement(*at)
        };
        self.outermost(start..usize::MAX).find(ends).unwrap_or(start)
    }

    /// The first token of the statement around `at`, with any `if` or loop that has no braces.
    pub(super) fn statement_start(&self, mut at: usize) -> usize {
        for _ in 0..MAX_TOKENS {
            match self.before(at, 1) {
                "" | "(" | "[" => break,
                _ if self.starts_statement(at) => break,
                ")" | "]" => at = self.partner(at - 1).min(at - 1),
                _ => at -= 1,
            }
        }
        at
    }

    fn starts_statement(&self, at: usize) -> bool {
        // JavaScript may leave out the semicolon at the end of a line.
        let may_start = self.language == Language::JavaScript
            && self.starts_line(at)
            && self.is(at, Kind::Word);
        match self.before(at, 1) {
            ";" | "{" | "}" => true,
            ")" => {
                may_start && !matches!(self.before(self.partner(at - 1), 1), "if" | "for" | "while")
            }
            "]" | "++" | "--" => may_start,
            "else" | "do" | "new" | "await" => false,
            _ => may_start && !self.is(at.wrapping_sub(1), Kind::Symbol),
        }
    }

    /// Each chain, with its first token.
    pub(super) fn chains(&self) -> impl Iterator<Item = (usize, Chain<'a>)> {
        (0..self.len()).filter_map(|at| {
            let previous = self.before(at, 1);
            let starts = match self.text(at) {
                // After a name, a bracket calls it.
                "(" => {
                    !self.is(at.wrapping_sub(1), Kind::Word)
                        || self.starts_line(at)
                        || previous == "else"
                }
                "new" | "await" => false,
                _ => self.is(at, Kind::Word) && previous != ".",
            };
            let chain = starts.then(|| self.chain(at))??;
            // Brackets with nothing after them hold a chain that is visited by itself.
            (self.text(at) != "(" || chain.last >= self.partner(at)).then_some((at, chain))
        })
    }

    /// The tokens of the chain at `at`; none where no chain starts there.
    pub(super) fn chain_span(&self, at: usize) -> Range<usize> {
        at..self.chain(at).map_or(at, |chain| chain.end)
    }

    pub(super) fn chain(&self, at: usize) -> Option<Chain<'a>> {
        self.nested_chain(at, 0)
    }

    fn nested_chain(&self, at: usize, depth: usize) -> Option<Chain<'a>> {
        let mut chain = match self.text(at) {
            _ if depth > 4 => return None,
            "new" | "await" => return self.nested_chain(at + 1, depth + 1),
            // TypeScript's `<any>a`.
            "<" if self.text(at + 2) == ">" => return self.nested_chain(at + 3, depth + 1),
            "(" => {
                let (inner, close) = (self.nested_chain(at + 1, depth + 1)?, self.partner(at));
                let is_cast = self.text(inner.end) == "as";
                let cast = is_cast.then(|| (self.before(close, 1), inner.names.len()));
                let whole = inner.end == close || is_cast;
                whole.then_some(Chain { end: close + 1, call: None, cast, ..inner })?
            }
            name if self.is(at, Kind::Word) => {
                Chain { names: vec![name], last: at, call: None, end: at + 1, cast: None }
            }
            _ => return None,
        };
        loop {
            let at = chain.end;
            let (name, end) = match (self.text(at), self.text(at + 1), self.text(at + 2)) {
                (".", name, _) if self.is(at + 1, Kind::Word) => (name, at + 2),
                // C++'s `GetMutableDefault<T>()`.
                ("<", name, ">") if self.text(at + 3) == "(" => (name, at + 3),
                ("[", _, "]") if self.is(at + 1, Kind::Text) => (self.string(at + 1)?, at + 3),
                ("[", ..) if !self.starts_line(at) => ("[]", self.partner(at) + 1),
                ("(", ..) if !self.starts_line(at) && chain.call.is_none() => {
                    (chain.call, chain.end) = (Some(at), self.partner(at) + 1);
                    continue;
                }
                ("!", "." | ";" | "[" | ")", _) if !self.starts_line(at) => {
                    chain.end += 1;
                    continue;
                }
                _ => return Some(chain),
            };
            chain.names.push(name);
            (chain.last, chain.call, chain.end) = (at + 1, None, end);
        }
    }
}
