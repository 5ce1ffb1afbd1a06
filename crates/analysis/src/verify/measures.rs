//! What a player feels of one body's motion. Y is up.

use glam::{DVec3, Vec3Swizzles};
use substep_core::is_frame_time;
use substep_model::{Body, Track};

use crate::rotation::turn;

/// A body counts as moving above this many metres a second, which is over the speeds at which
/// engines put one to sleep.
pub(crate) const MOVING: f64 = 0.15;

/// One figure of a body's motion. Times are seconds from the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    /// How far it is from its start at that time.
    DistanceAfter(f64),
    /// Its level speed at that time.
    SpeedAfter(f64),
    DistanceAtEnd,
    /// When it last moves.
    Stops,
    /// The height of a bounce, counted from 1.
    Apex(usize),
    /// When it is last off the floor.
    Settles,
    Jump,
    /// Its spin at that time, about an axis counted from 0.
    SpinAfter(f64, usize),
    VelocityAfterHit(usize),
    SpinAfterHit(usize),
    Sink,
    Drift,
    /// How far it is from its recorded place at that time.
    StrayAfter(f64),
    /// How far it is from its recorded place in a frame.
    Stray,
    /// How far it is turned from its recorded rotation in a frame.
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Metres,
    MetresPerSecond,
    Radians,
    RadiansPerSecond,
    Seconds,
}

impl Unit {
    /// A smaller difference than this is not felt, however small the value.
    pub(crate) fn least_felt(self) -> f64 {
        match self {
            Self::Metres => 0.02,
            Self::MetresPerSecond => 0.05,
            Self::Radians | Self::RadiansPerSecond => 0.1,
            Self::Seconds => 0.15,
        }
    }
}

pub(crate) const AXES: [char; 3] = ['x', 'y', 'z'];

impl Measure {
    pub(crate) fn unit(self) -> Unit {
        match self {
            Self::DistanceAfter(_) | Self::DistanceAtEnd | Self::Apex(_) | Self::Jump => {
                Unit::Metres
            }
            Self::Sink | Self::Drift | Self::StrayAfter(_) | Self::Stray => Unit::Metres,
            Self::SpeedAfter(_) | Self::VelocityAfterHit(_) => Unit::MetresPerSecond,
            Self::SpinAfter(..) | Self::SpinAfterHit(_) => Unit::RadiansPerSecond,
            Self::Stops | Self::Settles => Unit::Seconds,
            Self::Rotation => Unit::Radians,
        }
    }

    /// Its name in JSON.
    pub(super) fn key(self) -> String {
        match self {
            Self::DistanceAfter(time) => format!("distance_{time}s_m"),
            Self::SpeedAfter(time) => format!("speed_{time}s_mps"),
            Self::DistanceAtEnd => "distance_end_m".into(),
            Self::Stops => "stops_s".into(),
            Self::Apex(number) => format!("apex{number}_m"),
            Self::Settles => "settles_s".into(),
            Self::Jump => "jump_m".into(),
            Self::SpinAfter(time, axis) => format!("spin_{time}s.{}_radps", AXES[axis]),
            Self::VelocityAfterHit(axis) => format!("velocity.{}_mps", AXES[axis]),
            Self::SpinAfterHit(axis) => format!("spin.{}_radps", AXES[axis]),
            Self::Sink => "sink_m".into(),
            Self::Drift => "drift_m".into(),
            Self::StrayAfter(time) => format!("stray_{time}s_m"),
            Self::Stray => "position".into(),
            Self::Rotation => "rotation".into(),
        }
    }
}

/// The times of a trajectory's frames.
pub(super) struct Clock {
    /// The real time at the end of each frame.
    pub(super) ends: Vec<f64>,
    /// The seconds that each frame simulates.
    stepped: Vec<f64>,
}

impl Clock {
    pub(super) fn new(dt: &[f64], stepped: Vec<f64>) -> Self {
        Self { ends: frame_ends(dt), stepped }
    }

    /// The first frame that ends at `time` or later; `None` past the end.
    pub(super) fn frame_at(&self, time: f64) -> Option<usize> {
        // A sum of sixtieths falls just short of a whole second.
        self.ends.iter().position(|end| *end > time - 1e-6)
    }
}

/// The real time at the end of each frame. An invalid frame takes none.
pub(crate) fn frame_ends(dt: &[f64]) -> Vec<f64> {
    let ends = dt.iter().scan(0.0, |time, dt| {
        *time += if is_frame_time(*dt) { *dt } else { 0.0 };
        Some(*time)
    });
    ends.collect()
}

/// A body with its track, whose lists have an entry for each of the clock's frames.
pub(super) struct Trajectory<'a> {
    pub(super) body: &'a Body,
    pub(super) track: &'a Track,
    pub(super) clock: &'a Clock,
}

impl Trajectory<'_> {
    pub(super) fn position(&self, frame: usize) -> DVec3 {
        self.track.position[frame].into()
    }

    pub(super) fn velocity(&self, frame: usize) -> DVec3 {
        self.track.velocity[frame].into()
    }

    pub(super) fn offset(&self, frame: usize) -> DVec3 {
        self.position(frame) - DVec3::from(self.body.position)
    }

    pub(super) fn level_distance(&self, frame: usize) -> f64 {
        self.offset(frame).xz().length()
    }

    /// The length of the way that it has come.
    pub(super) fn travelled(&self, frame: usize) -> f64 {
        let legs = (1..=frame).map(|frame| self.position(frame).distance(self.position(frame - 1)));
        self.offset(0).length() + legs.sum::<f64>()
    }

    /// The last frame for which `holds`, and its end; the start where there is none.
    pub(super) fn last(&self, holds: impl Fn(usize) -> bool) -> (usize, f64) {
        let frame = (0..self.clock.ends.len()).rfind(|frame| holds(*frame));
        frame.map_or((0, 0.0), |frame| (frame, self.clock.ends[frame]))
    }

    /// The spin that is seen: the turn in the latest frame that stepped, over that frame's steps.
    pub(super) fn spin(&self, frame: usize) -> DVec3 {
        let Some(frame) = self.clock.stepped[..=frame].iter().rposition(|time| *time > 0.0) else {
            return DVec3::ZERO;
        };
        let rotations = &self.track.rotation;
        let before = frame.checked_sub(1).map_or(self.body.rotation, |before| rotations[before]);
        turn(before, rotations[frame]) / self.clock.stepped[frame]
    }

    /// The frames in which it is highest between two falls, and its heights there over `ground`.
    pub(super) fn apexes(&self, ground: f64) -> Vec<(usize, f64)> {
        let mut heights: Vec<_> = self.track.position.iter().map(|at| at[1]).enumerate().collect();
        // A frame without a step repeats the height, which would hide a top.
        heights.dedup_by_key(|(_, height)| *height);
        let tops = heights.windows(3).filter(|run| run[0].1 < run[1].1 && run[1].1 > run[2].1);
        tops.map(|run| (run[1].0, run[1].1 - ground)).filter(|(_, height)| *height > 0.0).collect()
    }
}
