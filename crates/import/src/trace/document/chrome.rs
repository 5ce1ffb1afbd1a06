//! The events of Chrome's performance trace.

use substep_compat::Error;

use crate::trace::json::Json;
use crate::trace::series::Series;
use crate::trace::streams::{Owner, Streams};
use crate::trace::{Options, Times, Unit, list, names, number};

/// The events that mark a frame, the best first. `BeginFrame` is not one: it follows the display,
/// and keeps ticking while the page is busy.
const FRAME_EVENTS: [&str; 3] = ["FireAnimationFrame", "BeginMainThreadFrame", "DrawFrame"];

/// The timestamps of each thread's frame events.
pub(super) struct Chrome<'a> {
    events: Vec<&'a str>,
    threads: Streams<'a, [Vec<f64>; 3]>,
    event: Event,
    kept: usize,
    /// A trace event was seen, of whatever kind.
    pub(super) is_trace: bool,
}

#[derive(Default)]
struct Event {
    /// Its place in `events`.
    kind: Option<usize>,
    phase: Option<u8>,
    time: Option<f64>,
    pid: Vec<u8>,
    tid: Vec<u8>,
}

impl<'a> Chrome<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let events = options.column.as_deref().map_or(FRAME_EVENTS.into(), |event| vec![event]);
        let threads = Streams::new(options.process.as_deref(), "thread");
        Self { events, threads, event: Event::default(), kept: 0, is_trace: false }
    }

    /// Whether the list that starts here holds trace events.
    pub(super) fn is_list_of_events(json: &mut Json<'_>) -> Result<bool, Error> {
        let ahead = json.input.ahead(1 << 16)?;
        let has = |key: &str| memchr::memmem::find(ahead, key.as_bytes()).is_some();
        Ok(has("\"ph\"") && has("\"pid\""))
    }

    pub(super) fn read_event(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        self.is_trace = true;
        let event = &mut self.event;
        (event.kind, event.phase, event.time) = (None, None, None);
        event.pid.clear();
        event.tid.clear();
        json.entries(|json, key| {
            match key {
                "name" => {
                    let name = json.scalar()?.trim_ascii();
                    let is_name = |event: &&str| event.as_bytes().eq_ignore_ascii_case(name);
                    event.kind = self.events.iter().position(is_name);
                }
                "ph" => event.phase = json.scalar()?.trim_ascii().first().copied(),
                "ts" => event.time = number::parse(json.scalar()?).filter(|ts| ts.is_finite()),
                "pid" => json.scalar()?.clone_into(&mut event.pid),
                "tid" => json.scalar()?.clone_into(&mut event.tid),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        // An event with a duration may come as a pair, of which the second marks its end.
        let Some(kind) = event.kind.filter(|_| !matches!(event.phase, Some(b'E' | b'e'))) else {
            return Ok(());
        };
        let Some(time) = event.time else {
            return Err(json.input.error("a frame's event has no time in `ts`", "mend that event"));
        };
        let id = |id: &[u8]| match number::parse(id).and_then(number::whole) {
            Some(id) => id.to_string(),
            None => String::from_utf8_lossy(id).into_owned(),
        };
        let owner = || Owner { name: String::new(), id: id(&event.pid), part: id(&event.tid) };
        let thread = self.threads.get([&event.pid, &event.tid], owner)?;
        self.kept += 1;
        if self.kept > substep_model::Trace::MAX_FRAMES {
            return Err(list::too_many_frames());
        }
        list::push(&mut thread.frames[kind], time)
    }

    pub(super) fn finish(mut self) -> Result<Series, Error> {
        let has_frames = |kind: usize, only_wanted: bool| {
            let mut threads = self.threads.all.iter();
            threads.any(|thread| (thread.wanted || !only_wanted) && thread.frames[kind].len() > 1)
        };
        let best = |only_wanted| (0..self.events.len()).find(|&kind| has_frames(kind, only_wanted));
        let Some(mut kind) = best(true).or(best(false)) else {
            let event = names::short(self.events[0]);
            return Err(Error::new(format!("the trace has no frames: it lacks `{event}` events"))
                .with_help(
                    "record in the Performance panel while the game runs in a visible tab",
                ));
        };
        for thread in &mut self.threads.all {
            thread.count = thread.frames[kind].len().saturating_sub(1);
        }
        let thread = self.threads.choose()?;
        let (mut times, mut warnings) = (thread.frames, Vec::new());
        times.iter_mut().for_each(|times| times.sort_unstable_by(f64::total_cmp));
        if self.events[kind] == FRAME_EVENTS[0] {
            let [callbacks, frames, _] = &times;
            if frames.len() < 2 {
                warnings.extend(warn_of_bursts(callbacks));
            } else if shares_frames(callbacks, frames) {
                kind = 1;
            }
        }
        Ok(Series {
            format: "Chrome trace",
            process: thread.owner.label(),
            column: Some(names::short(self.events[kind])),
            values: std::mem::take(&mut times[kind]),
            unit: Some(Unit::Microseconds),
            times: Some(Times::Timestamps),
            warnings,
        })
    }
}

/// Whether two of the `callbacks` ran in one of the `frames`.
fn shares_frames(callbacks: &[f64], frames: &[f64]) -> bool {
    let frame_of = |time: f64| frames.partition_point(|&start| start <= time);
    let share = |pair: &[f64]| frame_of(pair[0]) > 0 && frame_of(pair[0]) == frame_of(pair[1]);
    callbacks.windows(2).any(share)
}

fn warn_of_bursts(callbacks: &[f64]) -> Option<String> {
    let close = callbacks.windows(2).filter(|pair| pair[1] - pair[0] < 1000.0).count();
    (4 * close > callbacks.len()).then(|| {
        "several callbacks seem to run in each frame, and each counts as one; record in the \
         Performance panel, whose trace marks the frames"
            .into()
    })
}
