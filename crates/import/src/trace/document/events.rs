//! The `events` of a capture in JSON.
//!
//! The key means something else in a file without `dt`, which may come later. So the items are
//! kept as text, and read once the file has proved to be a trace.

use serde::de::{MapAccess, SeqAccess};
use serde_json::value::RawValue;
use substep_base::{Error, Source, document};
use substep_model::Event;
use substep_model::file::{EventFile, MAX_EVENTS, too_many_events};

use crate::trace::text::Text;
use crate::trace::walk::{Scalar, Walker, skip_list, skip_object};

const EXAMPLE: &str = r#"write, for example, `"events": [{"frame": 40, "reset": true}]`"#;

#[derive(Default)]
pub(super) struct Events {
    items: Vec<Box<RawValue>>,
    is_no_list: bool,
}

impl Walker for &mut Events {
    fn scalar(self, scalar: Scalar<'_>) -> Result<(), Error> {
        self.is_no_list = !matches!(scalar, Scalar::Null);
        Ok(())
    }

    fn list<'de, A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.items.push(item);
            if self.items.len() > MAX_EVENTS {
                return skip_list(list);
            }
        }
        Ok(())
    }

    fn object<'de, A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        self.is_no_list = true;
        skip_object(object)
    }
}

impl Events {
    /// Whether they are events as a trace writes them.
    pub(super) fn fit_a_trace(&self) -> bool {
        self.items.first().is_some_and(|item| serde_json::from_str::<EventFile>(item.get()).is_ok())
    }

    /// The events in the order of their frames, and within a frame in the file's order.
    pub(super) fn within(self, frames: usize, text: &Text<'_>) -> Result<Vec<Event>, Error> {
        if self.is_no_list {
            let error = Error::new("`events` must be a list").with_help(EXAMPLE);
            return Err(text.place(error, r#""events""#));
        }
        if self.items.len() > MAX_EVENTS {
            return Err(too_many_events());
        }
        let mut events = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let read = if item.get().starts_with('{') {
                document::from_json::<EventFile>(&Source::new(text.name, item.get()))
            } else {
                Err(Error::new("an event must be an object").with_help(EXAMPLE))
            };
            let placed = |error: Error| {
                // The error's own line is counted from the item's start, so it is dropped.
                let error = Error::new(error.message()).with_help(error.help().unwrap_or(EXAMPLE));
                text.place(error.prefixed(&format!("in `events[{index}]`")), item.get())
            };
            events.extend(read.and_then(|item| item.into_events(frames)).map_err(placed)?);
        }
        events.sort_by_key(|event| event.frame);
        Ok(events)
    }
}
