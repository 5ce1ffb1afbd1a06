//! Recordings and trajectories.

use std::collections::HashSet;

use substep_base::unknown;
use substep_compat::Error;
use substep_model::{Recording, Scene, Track};

use super::events::{self, Events};
use super::input::{Input, file_name};
use super::json::Json;
use super::{list, number};

const HELP: &str = r#"a recording is a JSON object such as `{"dt": [0.02], "steps": [1]}`"#;

pub(super) fn read(input: Input<'_>) -> Result<Recording, Error> {
    let file = input.name;
    if !Json::starts(&input) {
        return Err(Error::new("this is not a recording").with_help(HELP));
    }
    let (mut json, mut recording) = (Json::new(input), Recording::default());
    let (mut dt, mut events, mut seen) = (None, Events::default(), HashSet::new());
    json.entries(|json, key| {
        let line = json.input.line;
        match key {
            _ if json.peek()? == b'n' => return json.skip(),
            "dt" => dt = Some(list::numbers(json, key)?),
            "events" => events = Events::read(json)?,
            "preset" => recording.preset = json.value()?.as_str().map(str::to_owned),
            "kind" => recording.kind = json.value()?.as_str().and_then(|it| it.parse().ok()),
            "chaotic" => recording.chaotic = json.value()? == true,
            "settings" => {
                let settings = events::settings(key, &json.value()?);
                recording.settings = settings.map_err(|error| error.at_line(file, line))?;
            }
            "steps" => {
                let count = |json: &mut Json<'_>| Ok(list::number(json)?.and_then(number::whole));
                recording.steps = Some(list::read(json, key, "a whole number", count)?);
            }
            "step_dt" => recording.step_dt = Some(list::numbers(json, key)?),
            "accumulator" => recording.accumulator = Some(list::numbers(json, key)?),
            "frame_dt" => recording.frame_dt = Some(list::numbers(json, key)?),
            "scene" => recording.scene = Some(crate::scene::json::read(json)?),
            "bodies" => recording.bodies = tracks(json)?,
            _ => return json.skip(),
        }
        if seen.insert(key.to_owned()) { Ok(()) } else { Err(json.repeated(key)) }
    })?;
    json.finish()?;
    let dt = dt.filter(|dt| !dt.is_empty());
    let dt = dt.ok_or_else(|| Error::new("the recording has no frames in `dt`").with_help(HELP))?;
    recording.trace.name = file_name(file);
    recording.trace.events = events.within(dt.len(), file)?;
    recording.trace.dt = dt;
    check_lengths(&recording)?;
    check_names(&recording)?;
    Ok(recording)
}

fn tracks(json: &mut Json<'_>) -> Result<Vec<Track>, Error> {
    if json.peek()? != b'{' {
        let help = r#"write `"bodies": {"ball": {"position": [...], "velocity": [...]}}`"#;
        return Err(json.input.error("`bodies` must be an object", help));
    }
    let mut tracks = Vec::new();
    json.entries(|json, name| {
        if tracks.len() == Scene::MAX_BODIES {
            return Err(crate::scene::too_many_bodies());
        }
        let mut track = Track::new(name);
        json.entries(|json, key| {
            match key {
                _ if json.peek()? == b'n' => json.skip()?,
                "position" => track.position = list::vectors(json, key)?,
                "velocity" => track.velocity = list::vectors(json, key)?,
                "rotation" => track.rotation = list::vectors(json, key)?,
                "angular_velocity" => track.angular_velocity = list::vectors(json, key)?,
                "shown" => track.shown = Some(list::vectors(json, key)?),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        tracks.push(track);
        Ok(())
    })?;
    Ok(tracks)
}

fn check_lengths(recording: &Recording) -> Result<(), Error> {
    let frames = recording.trace.dt.len();
    let check = |key: &str, length: Option<usize>| match length {
        Some(length) if length != frames => {
            Err(Error::new(format!("`{key}` has length {length}, but `dt` has length {frames}"))
                .with_help("every list needs one entry a frame; record it again, or cut all alike"))
        }
        _ => Ok(()),
    };
    check("steps", recording.steps.as_ref().map(Vec::len))?;
    check("step_dt", recording.step_dt.as_ref().map(Vec::len))?;
    check("accumulator", recording.accumulator.as_ref().map(Vec::len))?;
    check("frame_dt", recording.frame_dt.as_ref().map(Vec::len))?;
    for track in &recording.bodies {
        let key = |list| format!("bodies.{}.{list}", number::excerpt(track.name.as_bytes()));
        check(&key("position"), Some(track.position.len()))?;
        check(&key("velocity"), Some(track.velocity.len()))?;
        check(&key("rotation"), Some(track.rotation.len()).filter(|&length| length > 0))?;
        let spins = Some(track.angular_velocity.len()).filter(|&length| length > 0);
        check(&key("angular_velocity"), spins)?;
        check(&key("shown"), track.shown.as_ref().map(Vec::len))?;
    }
    Ok(())
}

fn check_names(recording: &Recording) -> Result<(), Error> {
    let bodies = match &recording.scene {
        Some(scene) => &scene.bodies,
        None if recording.bodies.is_empty() => return Ok(()),
        None => {
            return Err(Error::new("the recording has `bodies` but no `scene`")
                .with_help("add the `scene` that they started from, or remove `bodies`"));
        }
    };
    let names = || bodies.iter().map(|body| body.name.as_str());
    let known: HashSet<&str> = names().collect();
    match recording.bodies.iter().find(|track| !known.contains(track.name.as_str())) {
        Some(track) => {
            let some: Vec<&str> = names().take(20).collect();
            Err(unknown("body", &track.name, &some).prefixed("in `bodies`"))
        }
        None => Ok(()),
    }
}
