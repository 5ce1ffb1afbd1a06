//! A scene under each setup: how far the bodies stray, and why.

use glam::DVec3;
use substep_compat::{Error, Profile};
use substep_model::Track;

use super::behaviour::{Aspect, Behaviour, World};
use super::causes;
use super::input::Simulation;
use super::report::{BodyGap, Case, Cause};
use crate::rotation::turn;
use crate::simulate::simulate;
use crate::timeline::Timeline;
use crate::verify::measures::frame_ends;

/// Bodies have parted once they are this many metres apart, or turned this many radians apart.
const APART: f64 = 0.001;
const TURNED_APART: f64 = 0.01;
/// A search simulates the scene dozens of times, so it is made only up to this many frames times
/// bodies. The search for one aspect's causes takes fewer tries, and may be larger.
const SEARCH_SIZE: usize = 30_000;
const ASPECT_SEARCH_SIZE: usize = 100_000;
/// The causes of a felt difference need not account for this last share of it.
const UNEXPLAINED: f64 = 0.25;

/// What a simulation came to.
pub(super) struct Motion {
    /// The real time at the end of each frame.
    pub(super) times: Vec<f64>,
    pub(super) tracks: Vec<Track>,
}

impl Motion {
    pub(super) fn of(simulation: &Simulation) -> Result<Self, Error> {
        Ok(Self { times: frame_ends(&simulation.dt), tracks: simulation.run()? })
    }

    /// `None` where the scene cannot be run under `timeline`.
    fn under(timeline: &Timeline, simulation: &Simulation) -> Option<Self> {
        let tracks = simulate(timeline, &simulation.dt, simulation.scene()).ok()?;
        Some(Self { times: frame_ends(&simulation.dt), tracks })
    }

    /// The latest frame that has ended by `time`.
    pub(super) fn frame_at(&self, time: f64) -> usize {
        self.times.partition_point(|end| *end <= time + 1e-9).saturating_sub(1)
    }

    /// One for each body that can move.
    pub(super) fn behaviours(
        &self,
        simulation: &Simulation,
        timeline: &Timeline,
    ) -> Vec<Behaviour> {
        let scene = simulation.scene();
        let world = World::new(scene, timeline.start.bodies.map(|bodies| bodies.gravity));
        let of = |&body: &usize| {
            Behaviour::of(&scene.bodies[body], &self.tracks[body], &self.times, world)
        };
        simulation.sorted.moving.iter().map(of).collect()
    }
}

/// Fills in what the bodies do in `case`, and returns each setup's motion.
pub(super) fn add(case: &mut Case) -> Result<Vec<Motion>, Error> {
    let motions: Vec<Motion> = case.simulations.iter().map(Motion::of).collect::<Result<_, _>>()?;
    for ((run, motion), simulation) in case.runs.iter_mut().zip(&motions).zip(&case.simulations) {
        let tracks = simulation.sorted.moving.iter().map(|&body| &motion.tracks[body]);
        let ends = tracks.filter_map(|track| Some((track.name.clone(), *track.position.last()?)));
        run.end_positions = ends.collect();
        run.detail.behaviours = motion.behaviours(simulation, &simulation.timeline);
    }
    for comparison in &mut case.comparisons {
        let moving = &case.simulations[0].sorted.moving;
        comparison.bodies = gaps(&motions[0], &motions[comparison.setup], moving);
    }
    Ok(motions)
}

fn gaps(first: &Motion, other: &Motion, bodies: &[usize]) -> Vec<BodyGap> {
    let paired: Vec<usize> = if first.times == other.times {
        (0..first.times.len()).collect()
    } else {
        first.times.iter().map(|time| other.frame_at(*time)).collect()
    };
    let gap = |&body: &usize| {
        let (ours, theirs) = (&first.tracks[body], &other.tracks[body]);
        let mut gap = BodyGap { name: ours.name.clone(), ..BodyGap::default() };
        for (frame, &paired) in paired.iter().enumerate() {
            gap.end_distance =
                DVec3::from(ours.position[frame]).distance(theirs.position[paired].into());
            gap.end_angle = turn(ours.rotation[frame], theirs.rotation[paired]).length();
            gap.max_distance = gap.max_distance.max(gap.end_distance);
            gap.max_angle = gap.max_angle.max(gap.end_angle);
            let spins = [ours.angular_velocity[frame], theirs.angular_velocity[paired]];
            gap.max_spin = gap.max_spin.max(DVec3::from(spins[0]).distance(spins[1].into()));
            let apart = gap.end_distance > APART || gap.end_angle > TURNED_APART;
            if apart && gap.parts_at.is_none() {
                gap.parts_at = Some(first.times[frame]);
                gap.parts_at_frame = Some(frame);
            }
        }
        gap
    };
    bodies.iter().map(gap).collect()
}

/// Two setups' simulations of one scene, in which to look for causes.
pub(super) struct Pair<'a> {
    pub(super) profiles: [&'a Profile; 2],
    pub(super) simulations: [&'a Simulation; 2],
    /// The second setup's index.
    pub(super) setup: usize,
}

impl Pair<'_> {
    /// The parameters without which some body still parts from the second setup's `motion`.
    pub(super) fn causes_of_parting(&self, motion: &Motion) -> Vec<Cause> {
        let moving = &self.simulations[1].sorted.moving;
        self.search(SEARCH_SIZE, |_, tried| {
            let parted =
                gaps(motion, tried, moving).into_iter().filter(|gap| gap.parts_at.is_some());
            // A radian counts like a metre, as it does for a point a metre from the centre.
            parted.map(|gap| gap.max_distance.max(gap.max_angle)).fold(0.0, f64::max)
        })
    }

    /// The parameters that the second setup needs in order to come most of the way to the first,
    /// in one aspect of one moving body.
    pub(super) fn needs(&self, aspect: Aspect, body: usize, runs: &[Behaviour; 2]) -> Vec<Cause> {
        let [Some(goal), Some(from)] = runs.each_ref().map(|run| aspect.value(run)) else {
            return Vec::new();
        };
        let whole = (from - goal).abs();
        let swapped = Pair {
            profiles: [self.profiles[1], self.profiles[0]],
            simulations: [self.simulations[1], self.simulations[0]],
            setup: self.setup,
        };
        let found = swapped.search(ASPECT_SEARCH_SIZE, |timeline, tried| {
            let value = aspect.value(&tried.behaviours(self.simulations[0], timeline)[body]);
            let left = value.map_or(whole, |value| (value - goal).abs());
            if left > UNEXPLAINED * whole { left } else { 0.0 }
        });
        found.into_iter().map(Cause::swapped_back).collect()
    }

    fn search(&self, largest: usize, distance: impl Fn(&Timeline, &Motion) -> f64) -> Vec<Cause> {
        let [from, to] = self.simulations;
        let comparable = from.timeline.start.bodies.is_some() == to.timeline.start.bodies.is_some();
        if !comparable || to.dt.len() * to.scene().bodies.len() > largest {
            return Vec::new();
        }
        let search = causes::Search {
            profiles: self.profiles,
            timelines: [&from.timeline, &to.timeline],
            setup: self.setup,
            with_bodies: true,
        };
        search.run(|mixed| Some(distance(mixed, &Motion::under(mixed, to)?)))
    }
}
