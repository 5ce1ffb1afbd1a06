//! The values of constant expressions.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use substep_compat::Value;

use super::code::{Chain, Code, MAX_DEPTH};
use super::lexer::{Kind, Language};
use super::names::Names;

/// More terms than any setting's expression has, with those of the constants that it names.
const MAX_TERMS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constant {
    /// In a language where dividing two of them drops the remainder.
    Integer(f64),
    Real(f64),
    Bool(bool),
    Vector([f64; 3]),
    /// A member of one of the engine's enums.
    Word(String),
}

use Constant::{Bool, Integer, Real, Vector, Word};

impl Constant {
    /// As a setting's value. A vector is divided by `units_per_metre`.
    pub(super) fn into_value(self, units_per_metre: f64) -> Value {
        match self {
            Bool(flag) => flag.into(),
            Integer(number) | Real(number) => number.into(),
            Vector(parts) => parts.map(|part| part / units_per_metre).into(),
            Word(word) => word.into(),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        match self {
            Integer(number) | Real(number) => Some(*number),
            _ => None,
        }
    }
}

/// A name that a script uses and does not declare: its owner, loosely spelled or empty, and itself.
pub(super) type SharedName = (String, String);

/// The constants that scripts share. One that has several values is `None`.
pub(super) type Shared = HashMap<SharedName, Option<Constant>>;

pub(super) struct Evaluator<'a> {
    code: &'a Code<'a>,
    names: &'a Names<'a>,
    shared: &'a Shared,
    /// The names that were looked for in `shared`.
    pub(super) wanted: RefCell<BTreeSet<SharedName>>,
    terms: Cell<usize>,
}

/// A value, and the token after it.
type Term = Option<(Constant, usize)>;

impl<'a> Evaluator<'a> {
    pub(super) fn new(code: &'a Code<'a>, names: &'a Names<'a>, shared: &'a Shared) -> Self {
        Self { code, names, shared, wanted: RefCell::default(), terms: Cell::new(0) }
    }

    /// The value of the whole expression that starts at token `at`.
    pub(super) fn value(&self, at: usize) -> Option<Constant> {
        self.terms.set(0);
        self.whole(at, 0)
    }

    /// The same, as a variable of that type holds it.
    pub(super) fn typed(&self, at: usize, type_name: Option<&str>) -> Option<Constant> {
        self.value(at).map(|value| held_as(type_name, value))
    }

    /// The value of the arguments in the bracket at `open`: one value, or a vector's parts.
    pub(super) fn arguments(&self, open: usize) -> Option<Constant> {
        self.terms.set(0);
        match self.code.items(open)[..] {
            [only] => self.whole(only, 0),
            _ => self.vector(open, 0),
        }
    }

    fn whole(&self, at: usize, depth: usize) -> Option<Constant> {
        let code = self.code;
        if let Some(chain) = code.chain(at).filter(|chain| code.text(chain.end) == "=") {
            return (depth < MAX_DEPTH).then(|| self.whole(chain.end + 1, depth + 1))?;
        }
        let (value, end) = self.binary(at, &[&["+", "-"], &["*", "/"]], depth)?;
        let ends = matches!(code.text(end), "" | ";" | "," | ")" | "]" | "}" | ":")
            || code.starts_line(end) && (code.is(end, Kind::Word) || code.text(end) == "@");
        ends.then_some(value)
    }

    /// `levels` holds the operators, from the loosest.
    fn binary(&self, at: usize, levels: &[&[&str]], depth: usize) -> Term {
        let Some((operators, tighter)) = levels.split_first() else { return self.term(at, depth) };
        let (mut left, mut end) = self.binary(at, tighter, depth)?;
        while operators.contains(&self.code.text(end)) {
            let (right, after) = self.binary(end + 1, tighter, depth)?;
            (left, end) = (combine(&left, self.code.text(end), &right)?, after);
        }
        Some((left, end))
    }

    fn term(&self, at: usize, depth: usize) -> Term {
        let code = self.code;
        self.terms.set(self.terms.get() + 1);
        if depth > MAX_DEPTH || self.terms.get() > MAX_TERMS {
            return None;
        }
        let operand = |at| self.term(at, depth + 1);
        let (value, end) = match (code.text(at), code.text(at + 1), code.text(at + 2)) {
            ("+", ..) => operand(at + 1)?,
            ("-", ..) => {
                let (value, end) = operand(at + 1)?;
                (combine(&Integer(-1.0), "*", &value)?, end)
            }
            ("!", ..) => match operand(at + 1)? {
                (Bool(flag), end) => (Bool(!flag), end),
                (value, end) => (Bool(value.number()? == 0.0), end),
            },
            ("Infinity", ..) => (Real(f64::INFINITY), at + 1),
            ("Number", ".", "POSITIVE_INFINITY") => (Real(f64::INFINITY), at + 3),
            ("true" | "false", ..) => (Bool(code.text(at) == "true"), at + 1),
            ("(", name @ ("float" | "double" | "int"), ")") => {
                let (value, end) = operand(at + 3)?;
                (cast(name, &value)?, end)
            }
            ("(", ..) => (self.whole(at + 1, depth + 1)?, code.partner(at) + 1),
            // C#'s `new(0, -9, 0)`, and JavaScript's `[0, -9, 0]`.
            ("new", "(", _) => (self.vector(at + 1, depth)?, code.partner(at + 1) + 1),
            ("[", ..) => (self.vector(at, depth)?, code.partner(at) + 1),
            (text, ..) if code.is(at, Kind::Number) => (literal(text, code.language)?, at + 1),
            _ => {
                let chain = code.chain(at)?;
                (self.named(&chain, at, depth + 1)?, chain.end)
            }
        };
        match (code.text(end), code.text(end + 1)) {
            ("as", "const" | "number" | "any") => Some((value, end + 2)),
            _ => Some((value, end)),
        }
    }

    fn named(&self, chain: &Chain<'a>, at: usize, depth: usize) -> Option<Constant> {
        let is_vector =
            |name: &str| ["Vec2", "Vec3", "Vector2", "Vector3", "v2", "v3"].contains(&name);
        match (&chain.names[..], chain.call) {
            ([.., name], Some(open)) if is_vector(name) => return self.vector(open, depth),
            ([name @ ("float" | "double" | "int")] | ["static_cast", name], Some(open)) => {
                return cast(name, &self.whole(open + 1, depth)?);
            }
            ([.., owner, name], None) if is_vector(owner) => return direction(name),
            ([.., "SimulationMode", name], None) => return Some(Word((*name).to_owned())),
            (_, Some(_)) => return None,
            _ => {}
        }
        if let Some((binding, length)) = self.names.lookup(&chain.names, at) {
            if length == chain.names.len() {
                let value = self.whole(binding.only_value()?, depth)?;
                let spoiled = binding.touched && matches!(value, Vector(_));
                return (!spoiled).then(|| held_as(binding.type_name, value));
            }
            // A parameter or a variable, which may hold any object.
            binding.only_value()?;
        }
        let key = match chain.names[..] {
            [name] => (String::new(), name.to_owned()),
            [owner, name] => (loosely(owner), name.to_owned()),
            _ => return None,
        };
        let value = self.shared.get(&key).cloned().flatten();
        self.wanted.borrow_mut().insert(key);
        value
    }

    /// The parts that are left out are 0.
    fn vector(&self, open: usize, depth: usize) -> Option<Constant> {
        let mut parts = [0.0; 3];
        for (axis, at) in self.code.items(open).into_iter().enumerate() {
            *parts.get_mut(axis)? = self.whole(at, depth + 1)?.number()?;
        }
        Some(Vector(parts))
    }
}

/// A name without its letter case and underscores, in which an engine's languages differ.
pub(super) fn loosely(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase()).collect()
}

fn literal(text: &str, language: Language) -> Option<Constant> {
    let digits = text.replace(['_', '\''], "").to_ascii_lowercase();
    let (number, whole) = match digits.strip_prefix("0x") {
        Some(hex) => (u32::from_str_radix(hex, 16).ok()?.into(), true),
        None => {
            let number = digits.trim_end_matches(['f', 'd', 'm', 'u', 'l']).parse().ok()?;
            (number, !digits.contains(['.', 'e', 'f', 'd', 'm']))
        }
    };
    Some(if whole && language != Language::JavaScript { Integer(number) } else { Real(number) })
}

fn cast(type_name: &str, value: &Constant) -> Option<Constant> {
    match type_name {
        "float" | "double" => value.number().map(Real),
        "int" | "int32" => value.number().map(|number| Integer(number.trunc())),
        _ => None,
    }
}

fn held_as(type_name: Option<&str>, value: Constant) -> Constant {
    type_name.and_then(|name| cast(name, &value)).unwrap_or(value)
}

fn direction(name: &str) -> Option<Constant> {
    match loosely(name).as_str() {
        "zero" => Some(Vector([0.0; 3])),
        "up" => Some(Vector([0.0, 1.0, 0.0])),
        "down" => Some(Vector([0.0, -1.0, 0.0])),
        _ => None,
    }
}

fn combine(left: &Constant, operator: &str, right: &Constant) -> Option<Constant> {
    // Adding 0 turns -0 into 0.
    let apply = |a: f64, b: f64| match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b + 0.0,
        _ => a / b + 0.0,
    };
    Some(match (left, operator, right) {
        (Integer(a), _, Integer(b)) => Integer(apply(*a, *b).trunc() + 0.0),
        (Vector(parts), "*" | "/", factor) | (factor, "*", Vector(parts)) => {
            let factor = factor.number()?;
            Vector(parts.map(|part| apply(part, factor)))
        }
        _ => Real(apply(left.number()?, right.number()?)),
    })
}
