//! Captures that are JSON: traces, Chrome's and CapFrameX's files, and any list of times.
//!
//! Keys come in any order, so every format is collected in one pass, and chosen at the end.

mod capframex;
mod chrome;
mod lists;

use substep_compat::Error;
use substep_model::Event;

use super::events::Events;
use super::json::Json;
use super::series::Series;
use super::{Options, Times, Unit, list, names};
use capframex::CapFrameX;
use chrome::Chrome;
use lists::Lists;

struct Document<'a> {
    options: &'a Options,
    /// A trace's own keys.
    dt: Option<Vec<f64>>,
    events: Option<Events>,
    chrome: Chrome<'a>,
    capframex: CapFrameX<'a>,
    lists: Lists<'a>,
    /// Objects follow one another.
    is_lines: bool,
}

pub(super) fn read(mut json: Json<'_>, options: &Options) -> Result<(Series, Vec<Event>), Error> {
    let mut document = Document {
        options,
        dt: None,
        events: None,
        chrome: Chrome::new(options),
        capframex: CapFrameX::new(options),
        lists: Lists::new(options.column.as_deref()),
        is_lines: false,
    };
    let is_list = json.peek()? == b'[';
    let read =
        if is_list { document.read_list(&mut json) } else { document.read_object(&mut json) };
    let Document { dt, events, chrome, capframex, lists, is_lines, .. } = document;
    // What is there of a capture is still true. A trace may have lost its events.
    let is_capture = is_list || chrome.is_trace || capframex.runs > 0 || is_lines;
    let is_cut = match read.and_then(|()| json.finish()) {
        Err(_) if json.cut_short && is_capture && dt.is_none() => true,
        other => other.map(|()| false)?,
    };
    if let Some(dt) = dt {
        if dt.is_empty() {
            return Err(Error::new("the trace has no frames in `dt`")
                .with_help(r#"give each frame's seconds, as in `{"dt": [0.016, 0.017]}`"#));
        }
        let frames = dt.len() - usize::from(options.times == Some(Times::Timestamps));
        let events = events.unwrap_or_default().within(frames, json.input.name)?;
        let series = Series::named("JSON trace", "dt");
        return Ok((Series { values: dt, unit: Some(Unit::Seconds), ..series }, events));
    }
    let series = match () {
        () if chrome.is_trace => chrome.finish(),
        () if capframex.runs > 0 => capframex.finish(),
        () => lists.finish("JSON list"),
    };
    let mut series = series
        .map_err(|error| if is_cut { error.prefixed("the JSON is cut short") } else { error })?;
    if is_cut {
        series.warnings.push("the JSON is cut short; read the frames before the cut".into());
    }
    if events.is_some_and(|events| !events.is_empty()) {
        series.warnings.push("ignored `events`, which only a trace with `dt` can have".into());
    }
    Ok((series, Vec::new()))
}

impl Document<'_> {
    fn read_list(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        match Chrome::is_list_of_events(json)? {
            true => json.items(|json| self.chrome.read_event(json)),
            false => self.lists.read(json, ""),
        }
    }

    fn read_object(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        let takes_dt = self.options.column.as_deref().is_none_or(|name| names::matches("dt", name));
        json.entries(|json, key| {
            let is_list = json.peek()? == b'[';
            match names::fold(key).as_str() {
                "dt" if is_list && takes_dt && self.dt.is_some() => Err(json.repeated(key)),
                "dt" if is_list && takes_dt => {
                    list::numbers(json, key).map(|dt| self.dt = Some(dt))
                }
                "events" if self.events.is_some() => Err(json.repeated(key)),
                "events" => Events::read(json).map(|events| self.events = Some(events)),
                _ if self.dt.is_some() => json.skip(),
                "traceevents" => {
                    self.chrome.is_trace = true;
                    json.items(|json| self.chrome.read_event(json))
                }
                "info" => self.capframex.read_info(json),
                "runs" => self.capframex.read_runs(json),
                _ if self.chrome.is_trace || self.capframex.runs > 0 => json.skip(),
                _ => self.lists.read(json, key),
            }
        })?;
        // JSON Lines: one object a frame.
        let is_record = self.dt.is_none() && !self.chrome.is_trace && self.capframex.runs == 0;
        while is_record && json.peek_or_end()? == Some(b'{') {
            self.is_lines = true;
            self.lists.read_item(json)?;
        }
        Ok(())
    }
}
