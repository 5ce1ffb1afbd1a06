//! The JSON of a recording, for reading and writing. A trace is one with `dt` and `events` alone.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use substep_base::{Error, refuse, unknown};

use super::{Recording, Track};
use crate::Scene;
use crate::trace::events::{Events, Settings, entries};
use crate::trace::numbers::{Entry, Frames};

/// A recording's keys. Others are ignored, and `null` stands for a key that is left out.
///
/// The types of the four columns are open, so that a long recording can be written or checked
/// without being held in memory.
#[derive(Serialize, Deserialize)]
#[serde(expecting = r#"a recording, such as {"dt": [0.02], "steps": [1]}"#)]
pub struct RecordingFile<'a, Counts, Seconds> {
    preset: Option<String>,
    settings: Option<Settings>,
    events: Option<Events>,
    dt: Option<Frames<'a, f64>>,
    /// See [`Recording::steps`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Counts>,
    /// See [`Recording::step_dt`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_dt: Option<Seconds>,
    /// See [`Recording::accumulator`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accumulator: Option<Seconds>,
    /// See [`Recording::frame_dt`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_dt: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chaotic: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<Cow<'a, Scene>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bodies: Option<Tracks<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    expecting = r#"a body's track, such as {"position": [[0, 1, 0]], "velocity": [[0, 0, 0]]}"#
)]
struct TrackFile<'a> {
    position: Frames<'a, [f64; 3]>,
    velocity: Frames<'a, [f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<Frames<'a, [f64; 4]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    angular_velocity: Option<Frames<'a, [f64; 3]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shown: Option<Frames<'a, [f64; 3]>>,
}

/// An object with each body's track under its name.
struct Tracks<'a>(Vec<(String, TrackFile<'a>)>);

impl Serialize for Tracks<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, track)| (name, track)))
    }
}

impl<'de> Deserialize<'de> for Tracks<'_> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        entries(from, "an object with a track for each body's name", Scene::MAX_BODIES).map(Self)
    }
}

impl<'a> TrackFile<'a> {
    fn of(track: &'a Track) -> (String, Self) {
        let Track { name, position, velocity, rotation, angular_velocity, shown } = track;
        let file = Self {
            position: Frames::of(position),
            velocity: Frames::of(velocity),
            rotation: (!rotation.is_empty()).then(|| Frames::of(rotation)),
            angular_velocity: (!angular_velocity.is_empty()).then(|| Frames::of(angular_velocity)),
            shown: shown.as_deref().map(Frames::of),
        };
        (name.clone(), file)
    }

    fn into_track(self, name: String, frames: usize) -> Result<Track, Error> {
        let key = |list| format!("bodies.{name:.60}.{list}");
        let rotation = self.rotation.filter(|list| list.length > 0);
        let spin = self.angular_velocity.filter(|list| list.length > 0);
        Ok(Track {
            position: whole(&key("position"), Some(self.position), frames)?.unwrap_or_default(),
            velocity: whole(&key("velocity"), Some(self.velocity), frames)?.unwrap_or_default(),
            rotation: whole(&key("rotation"), rotation, frames)?.unwrap_or_default(),
            angular_velocity: whole(&key("angular_velocity"), spin, frames)?.unwrap_or_default(),
            shown: whole(&key("shown"), self.shown, frames)?,
            name,
        })
    }
}

/// The entries of the list under `key`, if it is there and was kept, once its length is right.
fn whole<T: Entry, const KEEP: bool>(
    key: &str,
    list: Option<Frames<'_, T, KEEP>>,
    frames: usize,
) -> Result<Option<Vec<T>>, Error> {
    match list {
        Some(Frames { length, .. }) if length != frames => {
            Err(Error::new(format!("`{key}` has length {length}, but `dt` has length {frames}"))
                .with_help("every list needs one entry a frame; record it again, or cut all alike"))
        }
        Some(list) if KEEP => Ok(Some(list.entries.into_owned())),
        Some(_) | None => Ok(None),
    }
}

impl<'a, Counts, Seconds> RecordingFile<'a, Counts, Seconds> {
    /// All of `recording` but its columns.
    pub fn without_columns(recording: &'a Recording) -> Self {
        let tracks = Tracks(recording.bodies.iter().map(TrackFile::of).collect());
        Self {
            preset: recording.preset.clone(),
            settings: Some(Settings(recording.settings.clone())),
            events: Some(Events::of(&recording.trace.events)),
            dt: Some(Frames::of(&recording.trace.dt)),
            steps: None,
            step_dt: None,
            accumulator: None,
            frame_dt: None,
            kind: recording.kind.map(|kind| <&str>::from(kind).into()),
            chaotic: recording.chaotic.then_some(true),
            scene: recording.scene.as_ref().map(Cow::Borrowed),
            bodies: (!tracks.0.is_empty()).then_some(tracks),
        }
    }
}

impl Serialize for Recording {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let file = RecordingFile {
            steps: self.steps.as_ref(),
            step_dt: self.step_dt.as_ref(),
            accumulator: self.accumulator.as_ref(),
            frame_dt: self.frame_dt.as_ref(),
            ..RecordingFile::without_columns(self)
        };
        file.serialize(to)
    }
}

/// The names of the trace and of the scene are left empty, since they come from the file's.
impl<'de> Deserialize<'de> for Recording {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read::<D, true>(from)
    }
}

/// A recording whose columns were checked, and left `None`.
pub struct WithoutColumns(pub Recording);

impl<'de> Deserialize<'de> for WithoutColumns {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read::<D, false>(from).map(Self)
    }
}

fn read<'de, D: Deserializer<'de>, const KEEP: bool>(from: D) -> Result<Recording, D::Error> {
    let file = RecordingFile::<Frames<u32, KEEP>, Frames<f64, KEEP>>::deserialize(from)?;
    let refused = |error: Error| refuse::<D::Error>("", &error);
    let Some(dt) = file.dt.filter(|dt| dt.length > 0) else {
        let help = r#"a recording is a JSON object such as `{"dt": [0.02], "steps": [1]}`"#;
        return Err(refused(Error::new("the recording has no frames in `dt`").with_help(help)));
    };
    let frames = dt.length;
    let tracks = file.bodies.map_or(Vec::new(), |tracks| tracks.0);
    let tracks = tracks.into_iter().map(|(name, track)| track.into_track(name, frames));
    let mut recording = Recording {
        trace: crate::Trace::new("", dt.entries.into_owned()),
        preset: file.preset,
        settings: file.settings.unwrap_or_default().0,
        steps: whole("steps", file.steps, frames).map_err(refused)?,
        step_dt: whole("step_dt", file.step_dt, frames).map_err(refused)?,
        accumulator: whole("accumulator", file.accumulator, frames).map_err(refused)?,
        frame_dt: whole("frame_dt", file.frame_dt, frames).map_err(refused)?,
        scene: file.scene.map(Cow::into_owned),
        bodies: tracks.collect::<Result<_, _>>().map_err(refused)?,
        // A recorder may use `kind` for something of its own, as it may any other key.
        kind: file.kind.and_then(|kind| kind.parse().ok()),
        chaotic: file.chaotic.unwrap_or(false),
    };
    recording.trace.events = file.events.unwrap_or_default().within::<D::Error>(frames)?;
    check_names(&recording)?;
    Ok(recording)
}

fn check_names<E: de::Error>(recording: &Recording) -> Result<(), E> {
    let bodies = match &recording.scene {
        Some(scene) => &scene.bodies,
        None if recording.bodies.is_empty() => return Ok(()),
        None => {
            let error = Error::new("the recording has `bodies` but no `scene`")
                .with_help("add the `scene` that they started from, or remove `bodies`");
            return Err(refuse("", &error));
        }
    };
    let names = || bodies.iter().map(|body| body.name.as_str());
    let known: HashSet<&str> = names().collect();
    match recording.bodies.iter().find(|track| !known.contains(track.name.as_str())) {
        Some(track) => {
            let some: Vec<&str> = names().take(20).collect();
            Err(refuse("bodies", &unknown("body", &track.name, &some)))
        }
        None => Ok(()),
    }
}
