//! A script's tokens, with their brackets paired, and the chains of members in them.

use super::lexer::{Kind, Language, Token, tokens};

/// How deep brackets and names are followed. It keeps the time linear, and the stack small.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) struct Code<'a> {
    pub(super) language: Language,
    tokens: Vec<Token<'a>>,
    partners: Vec<usize>,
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
}

impl<'a> Code<'a> {
    pub(super) fn new(text: &'a str, language: Language) -> Self {
        let tokens = tokens(text, language);
        let (mut partners, mut open) = (vec![tokens.len(); tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            if matches!(token.text, "(" | "[" | "{") {
                open.push(at);
            } else if matches!(token.text, ")" | "]" | "}")
                && let Some(opener) = open.pop()
            {
                (partners[opener], partners[at]) = (at, opener);
            }
        }
        Self { language, tokens, partners }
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
        self.is(at, Kind::Text).then(|| self.text(at).trim_matches(['"', '\'', '`']))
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
                let whole = inner.end == close || self.text(inner.end) == "as";
                whole.then_some(Chain { end: close + 1, call: None, ..inner })?
            }
            name if self.is(at, Kind::Word) => {
                Chain { names: vec![name], last: at, call: None, end: at + 1 }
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
