//! The lists of numbers in any JSON: `[16.7]`, `{"frameTimes": [16.7]}`, `[{"dt": 16.7}]`.

use std::collections::HashMap;

use substep_base::counted;
use substep_compat::Error;

use crate::trace::json::Json;
use crate::trace::notation::{Notation, is_missing};
use crate::trace::series::{Series, no_frames};
use crate::trace::{list, names, number};

/// Numbers that lie deeper, or under further keys, are not looked at.
const MAX_DEPTH: usize = 6;
const MAX_LISTS: usize = 1000;

/// Numbers by their path, such as `frames.dt`. A list adds nothing to a path.
pub(super) struct Lists<'a> {
    wanted: Option<&'a str>,
    lists: Vec<List>,
    by_path: HashMap<String, usize>,
    kept: usize,
}

#[derive(Default)]
struct List {
    path: String,
    values: Vec<f64>,
    /// `--column` does not rule it out.
    wanted: bool,
    /// It is a list, and not a single value.
    repeats: bool,
    /// How it writes numbers in quotes.
    notation: Option<Notation>,
    missing: usize,
    /// The first entry that is no number. It matters only if this list is chosen.
    fault: Option<Error>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, lists: Vec::new(), by_path: HashMap::new(), kept: 0 }
    }

    /// Collects from the next value, which stands at `path`.
    pub(super) fn read(&mut self, json: &mut Json<'_>, path: &str) -> Result<(), Error> {
        self.read_value(json, &mut names::short(path), 0, false)
    }

    /// The same for a value that is one of many: an item of a list, or a line of JSON Lines.
    pub(super) fn read_item(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        self.item(json, &mut String::new(), 0, &mut None)
    }

    fn read_value(
        &mut self,
        json: &mut Json<'_>,
        path: &mut String,
        depth: usize,
        repeats: bool,
    ) -> Result<(), Error> {
        match json.peek()? {
            _ if depth > MAX_DEPTH => json.skip(),
            b'{' => json.entries(|json, key| self.read_under(json, path, key, depth, repeats)),
            b'[' => {
                let mut index = None;
                json.items(|json| self.item(json, path, depth, &mut index))
            }
            _ => {
                let index = self.index(path);
                self.add(json, index, repeats)
            }
        }
    }

    fn read_under(
        &mut self,
        json: &mut Json<'_>,
        path: &mut String,
        key: &str,
        depth: usize,
        repeats: bool,
    ) -> Result<(), Error> {
        let length = path.len();
        path.extend((length > 0).then_some('.').into_iter().chain(key.chars().take(80)));
        let result = self.read_value(json, path, depth + 1, repeats);
        path.truncate(length);
        result
    }

    /// `index` remembers the list of `path` from one item to the next.
    #[inline]
    fn item(
        &mut self,
        json: &mut Json<'_>,
        path: &mut String,
        depth: usize,
        index: &mut Option<usize>,
    ) -> Result<(), Error> {
        match json.peek()? {
            b'{' => self.read_value(json, path, depth + 1, true),
            // A list in a list is a row, whose places are columns.
            b'[' => {
                let mut place = 0;
                json.items(|json| {
                    place += 1;
                    match place <= MAX_LISTS {
                        true => self.read_under(json, path, &place.to_string(), depth, true),
                        false => json.skip(),
                    }
                })
            }
            _ => {
                *index = index.or_else(|| self.index(path));
                self.add(json, *index, true)
            }
        }
    }

    fn index(&mut self, path: &str) -> Option<usize> {
        if !self.by_path.contains_key(path) && self.lists.len() < MAX_LISTS {
            let is = |wanted| names::matches(path, wanted) || names::matches(key(path), wanted);
            let wanted = self.wanted.is_none_or(is) || path.is_empty();
            self.by_path.insert(path.into(), self.lists.len());
            self.lists.push(List { path: path.into(), wanted, ..List::default() });
        }
        self.by_path.get(path).copied()
    }

    #[inline]
    fn add(
        &mut self,
        json: &mut Json<'_>,
        index: Option<usize>,
        repeats: bool,
    ) -> Result<(), Error> {
        let Some(list) = index.map(|index| &mut self.lists[index]) else { return json.skip() };
        list.repeats |= repeats;
        let (file, line) = (json.input.name, json.input.line);
        let text = json.scalar()?;
        if !list.wanted || list.fault.is_some() {
            return Ok(());
        }
        match number::parse(text).or_else(|| list.parse_text(text)) {
            Some(_) if self.kept == substep_model::Trace::MAX_FRAMES => {
                return Err(list::too_many_frames());
            }
            Some(value) => {
                self.kept += 1;
                return list::push(&mut list.values, value);
            }
            None if is_missing(text) => list.missing += 1,
            None => {
                let found = number::excerpt(text);
                let error = Error::new(format!("a frame time must be a number, found `{found}`"));
                list.fault = Some(error.at_line(file, line).with_help("mend that entry"));
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self, format: &'static str) -> Result<Series, Error> {
        self.lists.retain(|list| list.repeats || list.values.len() > 1);
        let labels = |label: fn(&str) -> &str| -> Vec<String> {
            self.lists.iter().map(|list| label(&list.path).to_owned()).collect()
        };
        let (paths, keys) = (labels(|path| path), labels(key));
        let is_numeric = |&at: &usize| {
            let list = &self.lists[at];
            let could_be = list.path.is_empty() || names::role(&keys[at]).is_some();
            list.wanted && (!list.values.is_empty() || (could_be && list.fault.is_some()))
        };
        let numeric: Vec<usize> = (0..paths.len()).filter(is_numeric).collect();
        let index = match (self.wanted, &numeric[..]) {
            _ if paths.is_empty() => return Err(no_frames()),
            (Some(_), &[only]) => only,
            (Some(wanted), []) => names::find(&paths, wanted).and(Err(no_frames()))?,
            // Equal keys in different places are told apart by their paths.
            (Some(wanted), _) => names::find(&paths, wanted)?,
            (None, _) => names::choose(&keys, &numeric).map_err(|error| {
                let listed = numeric.iter().map(|&at| &paths[at]);
                match numeric.len() > 1 {
                    true => error.with_help(names::choose_help(listed)),
                    false => error,
                }
            })?,
        };
        let list = self.lists.swap_remove(index);
        list.fault.map_or(Ok(()), Err)?;
        let mut series = Series::named(format, &keys[index]);
        series.column = Some(names::short(&list.path)).filter(|path| !path.is_empty());
        series.unit = list.notation.and_then(|notation| notation.unit).or(series.unit);
        if list.missing > 0 {
            series.warnings.push(format!("left out {}", counted(list.missing, "empty value")));
        }
        series.values = list.values;
        Ok(series)
    }
}

impl List {
    /// A number in quotes, such as `"16,7"` or `"16.7 ms"`. The first sets the notation.
    fn parse_text(&mut self, text: &[u8]) -> Option<f64> {
        let text = str::from_utf8(text).ok().filter(|text| !is_missing(text.as_bytes()))?;
        let first = || Notation::of([text].into_iter(), std::iter::empty());
        let number = self.notation.get_or_insert_with(first).parse(text.as_bytes());
        number.or_else(|| substep_compat::Value::from(text).as_number())
    }
}

fn key(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}
