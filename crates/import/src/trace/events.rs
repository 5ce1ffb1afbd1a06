//! The `events` of a trace, and the settings that they change.

use serde_json::Value as Tree;
use substep_base::unknown;
use substep_compat::{Error, Value};
use substep_model::{Action, Event};

use super::json::Json;
use super::number::excerpt;

const MAX_EVENTS: usize = 250_000;
const EXAMPLE: &str = r#"write, for example, `{"frame": 40, "set": {"time_scale": 0.25}}`"#;

/// Events that have not been held against the frames yet.
#[derive(Default)]
pub(super) struct Events {
    events: Vec<Event>,
    /// The last frame with an event, and the line that names it.
    last: Option<(usize, usize)>,
    /// Kept for later, since `events` means something else in a file without `dt`.
    fault: Option<Error>,
}

impl Events {
    pub(super) fn read(json: &mut Json<'_>) -> Result<Self, Error> {
        let mut all = Self::default();
        if json.peek()? != b'[' {
            let fault = json.input.error("`events` must be a list", EXAMPLE);
            all.fault = (json.scalar()? != b"null").then_some(fault);
            return Ok(all);
        }
        json.items(|json| {
            if all.fault.is_some() {
                return json.skip();
            }
            let line = json.input.line;
            all.fault = all.add(&json.value()?, line).err();
            all.fault = all.fault.take().map(|fault| fault.at_line(json.input.name, line));
            Ok(())
        })?;
        Ok(all)
    }

    fn add(&mut self, event: &Tree, line: usize) -> Result<(), Error> {
        let bad = |message: &str| Error::new(message).with_help(EXAMPLE);
        let entries = event.as_object().ok_or_else(|| bad("an event must be an object"))?;
        let keys = ["frame", "set", "step", "ran", "reset"];
        if let Some(key) = entries.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(unknown("event key", key, &keys));
        }
        let frame = whole(&event["frame"]);
        let frame = frame.ok_or_else(|| bad("an event needs a `frame`, a whole number from 0"))?;
        let ran = match (&event["ran"], &event["step"]) {
            (Tree::Null, _) => None,
            (_, Tree::Null) => return Err(bad("`ran` goes with `step`, which this event lacks")),
            (ran, _) => Some(whole(ran).ok_or_else(|| bad("`ran` must be a whole number"))?),
        };
        let mut acts = false;
        for (key, tree) in entries.iter().filter(|(_, tree)| !tree.is_null()) {
            let scalar = value(tree);
            let action = match key.as_str() {
                "set" => Some(Action::Set(settings(key, tree)?)),
                "step" => {
                    let delta = scalar.and_then(|value| value.as_number());
                    let delta = delta.ok_or_else(|| bad("`step` must be a number of seconds"))?;
                    Some(Action::Step { delta, ran })
                }
                "reset" => {
                    let reset = scalar.and_then(|value| value.as_bool());
                    reset.ok_or_else(|| bad("`reset` must be true"))?.then_some(Action::Reset)
                }
                _ => continue,
            };
            acts = true;
            self.events.extend(action.map(|action| Event::new(frame as usize, action)));
        }
        if self.events.len() > MAX_EVENTS {
            let message = format!("the trace is over the limit of {MAX_EVENTS} events");
            return Err(Error::new(message).with_help("split it"));
        }
        self.last = self.last.max(Some((frame as usize, line)));
        if acts { Ok(()) } else { Err(bad("an event needs `set`, `step` or `reset`")) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The events in the order of their frames, and within a frame in the file's order.
    pub(super) fn within(mut self, frames: usize, file: &str) -> Result<Vec<Event>, Error> {
        self.fault.map_or(Ok(()), Err)?;
        if let Some((frame, line)) = self.last.filter(|&(frame, _)| frame >= frames) {
            let last = frames.saturating_sub(1);
            let message = format!("an event is at frame {frame}, but the last frame is {last}");
            let help = "frames count from 0; move the event, or add frames to `dt`";
            return Err(Error::new(message).at_line(file, line).with_help(help));
        }
        self.events.sort_by_key(|event| event.frame);
        Ok(self.events)
    }
}

/// The object under `key`, as names and values.
pub(super) fn settings(key: &str, tree: &Tree) -> Result<Vec<(String, Value)>, Error> {
    let help = format!(r#"write, for example, `"{key}": {{"maxSubSteps": 3}}`"#);
    let bad = |message: String| Error::new(message).with_help(&help);
    let entries = tree.as_object().ok_or_else(|| bad(format!("`{key}` must be an object")))?;
    let setting = |(name, tree): (&String, &Tree)| match value(tree) {
        Some(value) => Ok((name.clone(), value)),
        None => Err(bad(format!(
            "the setting `{}` must be a number, text, true, false or three numbers",
            excerpt(name.as_bytes())
        ))),
    };
    entries.iter().map(setting).collect()
}

fn value(tree: &Tree) -> Option<Value> {
    match tree {
        Tree::Bool(flag) => Some((*flag).into()),
        Tree::Number(number) => number.as_f64().map(Value::from),
        Tree::String(text) => Some(text.as_str().into()),
        Tree::Array(items) => {
            let numbers: Option<Vec<f64>> = items.iter().map(|n| value(n)?.as_number()).collect();
            numbers?.try_into().ok().map(Value::Vector)
        }
        _ => None,
    }
}

fn whole(tree: &Tree) -> Option<u32> {
    super::number::whole(value(tree)?.as_number()?)
}
