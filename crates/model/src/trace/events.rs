//! Events and settings, as traces and recordings write them.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use substep_base::{Error, ErrorKind, Value, refuse};

use super::numbers::{Count, Number};
use super::{Action, Event};

/// The most events that a reader accepts. Each keeps a copy of the rules in a replay.
pub const MAX_EVENTS: usize = 250_000;
const EXAMPLE: &str = r#"write, for example, `{"frame": 40, "set": {"time_scale": 0.25}}`"#;

/// Names and values, as an object whose order is kept.
#[derive(Default)]
pub(crate) struct Settings(pub(crate) Vec<(String, Value)>);

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let expected = r#"an object of settings, such as {"maxSubSteps": 3}"#;
        entries(from, expected, 10_000).map(Self)
    }
}

/// The entries of an object in the file's order. A repeated key is refused.
pub(crate) fn entries<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    expected: &'static str,
    most: usize,
) -> Result<Vec<(String, T)>, D::Error> {
    struct Entries<T>(Vec<(String, T)>, &'static str, usize);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = Vec<(String, T)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.1)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
            let Self(mut entries, _, most) = self;
            let mut seen = std::collections::HashSet::new();
            while let Some(key) = object.next_key::<String>()? {
                if !seen.insert(key.clone()) {
                    let error = Error::new(format!("`{key:.60}` is given twice"));
                    return Err(refuse("", &error.with_help("keep one of them")));
                }
                if entries.len() == most {
                    let error = Error::new(format!("the object is over the limit of {most} keys"));
                    return Err(refuse("", &error.with_help("check that it is the right file")));
                }
                entries.push((key, object.next_value()?));
            }
            Ok(entries)
        }
    }

    from.deserialize_map(Entries(Vec::new(), expected, most))
}

/// One item of `events`. Where it has several actions, they happen in the order of these keys.
#[derive(Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"an event, such as {"frame": 40, "set": {"time_scale": 0.25}}"#
)]
pub struct EventFile {
    frame: Count,
    #[serde(skip_serializing_if = "Option::is_none")]
    set: Option<Settings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ran: Option<Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reset: Option<Value>,
}

impl From<&Event> for EventFile {
    fn from(event: &Event) -> Self {
        let frame = Count(event.frame.try_into().unwrap_or(u32::MAX));
        let blank = Self { frame, set: None, step: None, ran: None, reset: None };
        match &event.action {
            Action::Set(changes) => Self { set: Some(Settings(changes.clone())), ..blank },
            Action::Step { delta, ran } => {
                Self { step: Some(Number(*delta)), ran: ran.map(Count), ..blank }
            }
            Action::Reset => Self { reset: Some(true.into()), ..blank },
        }
    }
}

impl EventFile {
    /// Its events, in a trace of so many `frames`.
    pub fn into_events(self, frames: usize) -> Result<Vec<Event>, Error> {
        let Self { frame, set, step, ran, reset } = self;
        let frame = frame.0 as usize;
        let bad = |message: &str| Error::new(message).with_help(EXAMPLE);
        if frame >= frames {
            let last = frames.saturating_sub(1);
            let message = format!("an event is at frame {frame}, but the last frame is {last}");
            let help = "frames count from 0; move the event, or add frames to `dt`";
            return Err(Error::new(message).with_help(help));
        }
        if ran.is_some() && step.is_none() {
            return Err(bad("`ran` goes with `step`, which this event lacks"));
        }
        if set.is_none() && step.is_none() && reset.is_none() {
            return Err(bad("an event needs `set`, `step` or `reset`"));
        }
        if step.is_some_and(|step| !step.0.is_finite()) {
            return Err(bad("`step` must be a number of seconds"));
        }
        let resets = reset.map_or(Some(false), |reset| reset.as_bool());
        let resets = resets.ok_or_else(|| bad("`reset` must be true"))?;
        let actions = [
            set.map(|settings| Action::Set(settings.0)),
            step.map(|step| Action::Step { delta: step.0, ran: ran.map(|ran| ran.0) }),
            resets.then_some(Action::Reset),
        ];
        Ok(actions.into_iter().flatten().map(|action| Event::new(frame, action)).collect())
    }
}

/// The list under `events`.
#[derive(Default, Serialize)]
pub(crate) struct Events(Vec<EventFile>);

impl Events {
    pub(crate) fn of(events: &[Event]) -> Self {
        Self(events.iter().map(EventFile::from).collect())
    }

    /// The events in the order of their frames, and within a frame in the file's order.
    pub(crate) fn within<E: serde::de::Error>(self, frames: usize) -> Result<Vec<Event>, E> {
        let mut events = Vec::new();
        for (index, item) in self.0.into_iter().enumerate() {
            let placed = |error| refuse::<E>(&format!("events[{index}]"), &error);
            events.extend(item.into_events(frames).map_err(placed)?);
        }
        events.sort_by_key(|event| event.frame);
        Ok(events)
    }
}

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Events {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a list, such as [{"frame": 40, "reset": true}]"#)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            if self.0.len() == MAX_EVENTS {
                return Err(refuse("", &too_many_events()));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// The error for more than [`MAX_EVENTS`].
pub fn too_many_events() -> Error {
    Error::new(format!("the trace is over the limit of {MAX_EVENTS} events"))
        .with_kind(ErrorKind::TooLarge)
        .with_help("split it")
}
