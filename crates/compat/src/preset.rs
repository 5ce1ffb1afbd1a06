//! A preset, with the files that it extends folded in.

mod load;
mod read;
mod read_rules;
mod read_settings;
mod resolve;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use load::{builtin, from_file, from_text};
pub(crate) use resolve::{Fault, effective};

use crate::control::Route;
use crate::{Advice, Engine, Error, Parameter, Setting, Value};
use substep_base::Source;

/// The part of a profile that no setting changes.
#[derive(Clone, Debug)]
pub(crate) struct Preset {
    pub(crate) name: String,
    /// The nearest built-in preset that this one is or extends.
    pub(crate) base: Option<&'static str>,
    pub(crate) engine: Engine,
    pub(crate) routes: Vec<Route>,
    pub(crate) advice: Vec<(Advice, String)>,
    /// In the order of the files and of their `[[when]]` tables. The last that applies wins.
    bindings: Vec<Binding>,
    conflicts: Vec<Conflict>,
}

/// A preset, and its settings as its files left them.
pub(crate) struct Loaded {
    pub(crate) preset: Preset,
    pub(crate) settings: Vec<Setting>,
    /// Where each setting was last given a value.
    sites: Vec<Site>,
}

/// A place in a preset file.
#[derive(Clone, Debug)]
struct Site {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Site {
    fn locate(&self, error: Error) -> Error {
        error.at(&self.source, self.span.clone())
    }
}

/// Gives one parameter its value.
#[derive(Clone, Debug)]
struct Binding {
    parameter: &'static Parameter,
    input: Input,
    condition: Option<Condition>,
    site: Site,
}

#[derive(Clone, Debug)]
enum Input {
    Constant(Value),
    Setting(usize),
}

#[derive(Clone, Debug)]
struct Condition {
    setting: usize,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Equals(Value),
    Above(f64),
    Below(f64),
}

/// Settings that may not all be changed at once.
#[derive(Clone, Debug)]
struct Conflict {
    settings: Vec<usize>,
    reason: String,
}
