//! Splits a script into tokens, without its comments. It never fails: scripts may be half written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    /// TypeScript too.
    JavaScript,
    CSharp,
    /// Its lines and indents are given as `;` and braces.
    GdScript,
    Cpp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A string with its quotes, or a regular expression.
    Text,
    /// Every way to reach a member is given as `.`.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) line: usize,
}

const LONG_SYMBOLS: [&str; 28] = [
    "===", "!==", "**=", "??=", "||=", "&&=", "...", "==", "!=", "<=", ">=", "=>", "->", "::",
    "?.", "??", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", ":=", "**",
];

pub(super) fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        rest: text,
        line: 1,
        language,
        tokens: Vec::new(),
        open: Vec::new(),
        indents: Vec::new(),
        in_define: false,
    };
    while !lexer.rest.is_empty() {
        lexer.step();
    }
    lexer.tokens
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    language: Language,
    tokens: Vec<Token<'a>>,
    /// For each open bracket, whether it is a template string's `${`.
    open: Vec<bool>,
    indents: Vec<usize>,
    in_define: bool,
}

impl<'a> Lexer<'a> {
    fn step(&mut self) {
        use Language::{CSharp, Cpp, GdScript, JavaScript};
        let rest = self.rest;
        match (self.language, rest.as_bytes()) {
            (_, [b'\n', ..]) => self.new_line(),
            (_, [b' ' | b'\t', ..]) => self.skip(1),
            (GdScript | Cpp, [b'\\', b'\n', ..]) => self.skip(2),
            (GdScript | Cpp, [b'\\', b'\r', b'\n', ..]) => self.skip(3),
            (GdScript, [b'#', ..]) | (JavaScript | CSharp | Cpp, [b'/', b'/', ..]) => {
                self.skip(line_length(rest));
            }
            (JavaScript | CSharp | Cpp, [b'/', b'*', ..]) => self.skip(through(rest, 2, "*/")),
            (CSharp | Cpp, [b'#', ..]) => self.directive(),
            (JavaScript, [b'/', ..]) if self.expects_value() => self.take(Kind::Text, regex(rest)),
            (JavaScript, [b'`', ..]) => self.template(),
            (JavaScript, [b'}', ..]) if self.open.last() == Some(&true) => {
                self.open.pop();
                self.emit(")");
                self.template();
            }
            (CSharp, [b'@', b'"', ..] | [b'@', b'$', b'"', ..]) => {
                self.take(Kind::Text, verbatim(rest));
            }
            (Cpp, [b'R', b'"', ..]) => {
                let tag = rest[2..].chars().take(16).take_while(|c| *c != '(');
                self.take(Kind::Text, through(rest, 2, &format!("){}\"", String::from_iter(tag))));
            }
            (CSharp | GdScript, [b'"', b'"', b'"', ..]) | (GdScript, [b'\'', b'\'', b'\'', ..]) => {
                self.take(Kind::Text, through(rest, 3, &rest[..3]));
            }
            (_, [b'"' | b'\'', ..]) => {
                self.take(Kind::Text, quoted(rest, self.language == GdScript))
            }
            (_, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => {
                self.take(Kind::Number, number(rest, self.language == Cpp));
            }
            _ => self.word_or_symbol(),
        }
    }

    fn word_or_symbol(&mut self) {
        let rest = self.rest;
        let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#');
        let first = rest.chars().next().unwrap_or(' ');
        if in_word(first) {
            return self.take(Kind::Word, rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
        }
        let long = LONG_SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
        let symbol = long.unwrap_or(&rest[..first.len_utf8()]);
        match symbol {
            "(" | "[" | "{" => self.open.push(false),
            ")" | "]" | "}" => drop(self.open.pop()),
            _ => {}
        }
        match symbol {
            _ if first.is_whitespace() => {}
            "->" if self.language == Language::GdScript => self.emit(":"),
            "->" | "::" | "?." => self.emit("."),
            ":=" => self.emit("="),
            _ => self.emit(symbol),
        }
        self.skip(symbol.len());
    }

    fn new_line(&mut self) {
        if std::mem::take(&mut self.in_define) {
            self.emit(";");
        }
        self.skip(1);
        if self.language != Language::GdScript || !self.open.is_empty() {
            return;
        }
        let content = self.rest.trim_start_matches([' ', '\t']);
        if content.starts_with(['\r', '\n', '#']) {
            return;
        }
        let indent = self.rest.len() - content.len();
        if indent > self.indents.last().copied().unwrap_or(0) {
            self.indents.push(indent);
            return self.emit("{");
        }
        self.emit(";");
        while self.indents.pop_if(|deeper| *deeper > indent).is_some() {
            self.emit("}");
        }
    }

    /// A `#define` becomes a constant, and what `#if 0` turns off is a comment.
    fn directive(&mut self) {
        let words = |line: &'a str| line.trim_start().strip_prefix('#').map(str::split_whitespace);
        let line = &self.rest[..line_length(self.rest)];
        let mut parts = words(line).into_iter().flatten();
        match (parts.next(), parts.next()) {
            (Some("define"), Some(name)) if self.language == Language::Cpp => {
                self.emit(";");
                for text in ["const", name] {
                    self.tokens.push(Token { kind: Kind::Word, text, line: self.line });
                }
                self.emit("=");
                self.in_define = true;
                let after = through(line, 0, "define");
                self.skip(through(line, after, name));
            }
            (Some("if"), Some("0" | "false")) => {
                let mut depth = 0;
                let off = self.rest.split_inclusive('\n').take_while(|line| {
                    match words(line).and_then(|mut words| words.next()) {
                        Some("if" | "ifdef" | "ifndef") => depth += 1,
                        Some("endif") => depth -= 1,
                        Some("else" | "elif") if depth == 1 => depth = 0,
                        _ => {}
                    }
                    depth > 0
                });
                self.skip(off.map(str::len).sum());
            }
            _ => self.skip(line.len()),
        }
    }

    /// A template string, up to its end or its next `${`.
    fn template(&mut self) {
        let (bytes, mut at) = (self.rest.as_bytes(), 1);
        loop {
            match bytes.get(at..).unwrap_or_default() {
                [] => return self.take(Kind::Text, bytes.len()),
                [b'`', ..] => return self.take(Kind::Text, at + 1),
                [b'$', b'{', ..] => break,
                [b'\\', ..] => at += 2,
                _ => at += 1,
            }
        }
        self.take(Kind::Text, at + 2);
        self.open.push(true);
        self.emit("(");
    }

    /// Whether a `/` here starts a regular expression, and does not divide.
    fn expects_value(&self) -> bool {
        self.tokens.last().is_none_or(|last| match last.kind {
            Kind::Symbol => !matches!(last.text, ")" | "]" | "}" | "++" | "--" | "<"),
            Kind::Word => matches!(last.text, "return" | "case" | "typeof" | "else"),
            Kind::Number | Kind::Text => false,
        })
    }

    fn emit(&mut self, text: &'a str) {
        self.tokens.push(Token { kind: Kind::Symbol, text, line: self.line });
    }

    fn take(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, text: &self.rest[..length], line: self.line });
        self.skip(length);
    }

    fn skip(&mut self, length: usize) {
        let (skipped, rest) = self.rest.split_at(length);
        self.line += skipped.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length of `text` through the first `end` at or after `from`.
fn through(text: &str, from: usize, end: &str) -> usize {
    text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
}

fn quoted(text: &str, spans_lines: bool) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] => return bytes.len(),
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !spans_lines => return at,
            [byte, ..] if *byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
}

/// C#'s `@"..."`, in which only a doubled quote is an escape.
fn verbatim(text: &str) -> usize {
    let mut end = through(text, through(text, 0, "\""), "\"");
    while text[end..].starts_with('"') {
        end = through(text, end + 1, "\"");
    }
    end
}

fn regex(text: &str) -> usize {
    let (mut in_class, mut escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn number(text: &str, apostrophes: bool) -> usize {
    let bytes = text.as_bytes();
    let ends = |at: &usize| match bytes[*at] {
        b'+' | b'-' => !matches!(bytes[at - 1], b'e' | b'E') || text.starts_with("0x"),
        b'\'' => !apostrophes,
        byte => !(byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')),
    };
    (1..bytes.len()).find(ends).unwrap_or(bytes.len())
}
