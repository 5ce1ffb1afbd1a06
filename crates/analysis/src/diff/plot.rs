//! Each run frame by frame, for the page's plots.
//!
//! A long run is thinned out, but the frames that a reader looks for stay as they were: those
//! around the first difference, and those around the longest frame.

use std::sync::Arc;

use substep_compat::Error;
use substep_core::is_frame_time;

use crate::player::Player;
use crate::timeline::Timeline;

/// The frames that all the plots of a report may hold.
pub(super) const FRAMES: usize = 40_000;
/// A point of several frames takes the room of this many single ones.
const MERGED_SIZE: usize = 3;
/// The most frames that are kept on each side of one that a reader looks for.
const NEIGHBOURS: usize = 120;

/// One frame of a run, or the extremes of several in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlotPoint {
    /// How many frames it stands for.
    pub frames: usize,
    /// The real time at its end.
    pub real_time: f64,
    /// The simulated time there.
    pub simulated_time: f64,
    /// The least and the greatest duration of its frames. It is `None` if none has a valid one.
    pub duration: Option<[f64; 2]>,
    /// The fewest and the most steps of its frames.
    pub steps: [u32; 2],
    /// The least and the greatest backlog after its frames.
    pub backlog: [f64; 2],
}

impl PlotPoint {
    fn followed_by(self, next: Self) -> Self {
        let span = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self {
            frames: self.frames + next.frames,
            duration: [self.duration, next.duration].into_iter().flatten().reduce(span),
            steps: [self.steps[0].min(next.steps[0]), self.steps[1].max(next.steps[1])],
            backlog: span(self.backlog, next.backlog),
            ..next
        }
    }
}

/// `room` is how many single frames the plot may hold.
pub(super) fn of(
    timeline: &Timeline,
    dt: &[f64],
    first_difference: Option<usize>,
    room: usize,
) -> Result<Arc<[PlotPoint]>, Error> {
    let buckets = (room / MERGED_SIZE).max(1);
    let frames_per_point = if dt.len() <= room { 1 } else { dt.len().div_ceil(buckets) };
    let sought = [first_difference, longest(dt)];
    let neighbours = NEIGHBOURS.min(room / 40);
    let is_kept =
        |frame: usize| sought.iter().flatten().any(|sought| sought.abs_diff(frame) <= neighbours);

    let mut player = Player::new(timeline, dt.len())?;
    let mut points: Vec<PlotPoint> = Vec::new();
    let (mut real_time, mut stepped) = (0.0, 0.0);
    for (index, &dt) in dt.iter().enumerate() {
        let frame = player.advance(dt)?;
        if !frame.invalid {
            real_time += dt;
            stepped += f64::from(frame.steps) * frame.step;
        }
        let point = PlotPoint {
            frames: 1,
            real_time,
            simulated_time: stepped + player.manual_time,
            duration: (!frame.invalid).then_some([dt; 2]),
            steps: [frame.steps; 2],
            backlog: [frame.backlog; 2],
        };
        let is_new = index % frames_per_point == 0 || is_kept(index) || is_kept(index - 1);
        match points.last_mut() {
            Some(last) if !is_new => *last = last.followed_by(point),
            _ => points.push(point),
        }
    }
    Ok(points.into())
}

/// The first of the longest frames.
fn longest(dt: &[f64]) -> Option<usize> {
    let valid = dt.iter().enumerate().filter(|(_, dt)| is_frame_time(**dt));
    valid.rev().max_by(|a, b| a.1.total_cmp(b.1)).map(|(frame, _)| frame)
}
