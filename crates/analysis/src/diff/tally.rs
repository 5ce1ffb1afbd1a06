//! Replays the setups of a case in step with each other, keeping sums instead of frames.

use substep_compat::{Error, Frame, Interpolation};
use substep_core::is_frame_time;

use super::gap::Steps;
use super::input::SetupFrames;
use super::report::{FirstDifference, Outcome};
use crate::player::{ForceGain, Player, step_dt};

const MAX_BUCKETS: usize = 1440;
/// Frames that are held at a time for comparing; few enough to stay in the cache.
const CHUNK: usize = 1024;
const PATTERN_RUNS: usize = 80;

/// Each setup's outcome, and for each setup after the first, where it first differs from the first.
pub(super) fn run(
    setups: &[SetupFrames<'_>],
) -> Result<(Vec<Outcome>, Vec<Option<FirstDifference>>), Error> {
    let mut tallies: Vec<Tally<'_>> = setups.iter().map(Tally::new).collect::<Result<_, _>>()?;
    let mut differences = vec![None; setups.len() - 1];
    let frames = setups.iter().map(|setup| setup.dt.len()).max().unwrap_or(0);
    for start in (0..frames).step_by(CHUNK) {
        let comparing = differences.iter().any(Option::is_none);
        for tally in &mut tallies {
            tally.play(start, comparing)?;
        }
        for (difference, other) in differences.iter_mut().zip(&tallies[1..]) {
            if difference.is_none() {
                *difference = first_difference(&tallies[0], other, start);
            }
        }
    }
    Ok((tallies.into_iter().map(Tally::finish).collect(), differences))
}

fn first_difference(first: &Tally<'_>, other: &Tally<'_>, start: usize) -> Option<FirstDifference> {
    let (frame, (field, values)) = (start..start + first.chunk.len().max(other.chunk.len()))
        .find_map(|frame| {
            let dt = [first.dt, other.dt].map(|dt| dt.get(frame).copied().unwrap_or(0.0));
            let apart = match [first, other].map(|tally| tally.chunk.get(frame - start)) {
                [Some(a), Some(b)] if dt[0].to_bits() == dt[1].to_bits() => a.differs_from(b)?,
                _ => ("dt", dt),
            };
            Some((frame, apart))
        })?;
    let countable = first.dt.iter().take(frame + 1).filter(|dt| is_frame_time(**dt));
    Some(FirstDifference { frame, time: countable.sum(), field, values })
}

struct Tally<'a> {
    setup: &'a SetupFrames<'a>,
    dt: &'a [f64],
    player: Player<'a>,
    outcome: Outcome,
    force: ForceGain,
    /// The latest chunk.
    chunk: Vec<Steps>,
}

impl<'a> Tally<'a> {
    fn new(setup: &'a SetupFrames<'a>) -> Result<Self, Error> {
        let mut outcome = Outcome { frames: setup.dt.len(), ..Outcome::default() };
        outcome.series.frames_per_bucket = setup.dt.len().div_ceil(MAX_BUCKETS).max(1);
        let player = Player::new(&setup.timeline, setup.dt.len())?;
        Ok(Self {
            setup,
            dt: setup.dt,
            player,
            outcome,
            force: ForceGain::default(),
            chunk: Vec::new(),
        })
    }

    fn play(&mut self, start: usize, keep_chunk: bool) -> Result<(), Error> {
        self.chunk.clear();
        let bucket = self.outcome.series.frames_per_bucket;
        let end = self.dt.len().min(start + CHUNK);
        let mut from = start;
        while from < end {
            let to = end.min((from / bucket + 1) * bucket);
            let (mut fewest, mut most, mut peak) = (u32::MAX, 0, f64::MIN);
            for &dt in &self.dt[from..to] {
                let frame = self.player.advance(dt)?;
                fewest = fewest.min(frame.steps);
                most = most.max(frame.steps);
                peak = if frame.backlog > peak { frame.backlog } else { peak };
                self.count(dt, &frame);
                if keep_chunk {
                    self.chunk.push(Steps::new(&frame, &self.player));
                }
            }
            self.extend_series(from / bucket, fewest, most, peak);
            from = to;
        }
        Ok(())
    }

    #[inline(always)]
    fn count(&mut self, dt: f64, frame: &Frame) {
        let outcome = &mut self.outcome;
        let detail = &mut outcome.detail;
        detail.digest = (detail.digest.rotate_left(23) ^ step_dt(frame).to_bits())
            .wrapping_add(u64::from(frame.steps) + 1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        if detail.pattern.len() <= PATTERN_RUNS {
            match detail.pattern.last_mut() {
                Some((steps, frames)) if *steps == frame.steps => *frames += 1,
                _ => detail.pattern.push((frame.steps, 1)),
            }
        }
        outcome.frames_without_step += usize::from(frame.steps == 0);
        if frame.invalid {
            outcome.invalid_frames += 1;
            return;
        }
        let (wanted, simulated) = (dt * self.player.speed, f64::from(frame.steps) * frame.step);
        if frame.capped && frame.backlog < outcome.backlog && frame.dropped == 0.0 {
            detail.catching_up.real += dt;
            detail.catching_up.wanted += wanted;
            detail.catching_up.simulated += simulated;
        }
        detail.frames_that_lose += usize::from(frame.dropped > 0.0);
        outcome.real_time += dt;
        outcome.wanted_time += wanted;
        outcome.simulated_time += simulated;
        outcome.steps += u64::from(frame.steps);
        outcome.frames_with_several_steps += usize::from(frame.steps > 1);
        outcome.backlog = frame.backlog;
        outcome.dropped += frame.dropped;
        self.force.add(&self.player, frame);
    }

    fn extend_series(&mut self, bucket: usize, fewest: u32, most: u32, peak: f64) {
        let Outcome { series, real_time, simulated_time, .. } = &mut self.outcome;
        let buckets = bucket + 1;
        series.real_time.resize(buckets, 0.0);
        series.simulated_time.resize(buckets, 0.0);
        series.fewest_steps.resize(buckets, fewest);
        series.most_steps.resize(buckets, most);
        series.backlog.resize(buckets, peak);
        series.real_time[bucket] = *real_time;
        series.simulated_time[bucket] = *simulated_time + self.player.manual_time;
        series.fewest_steps[bucket] = series.fewest_steps[bucket].min(fewest);
        series.most_steps[bucket] = series.most_steps[bucket].max(most);
        series.backlog[bucket] = series.backlog[bucket].max(peak);
    }

    fn finish(self) -> Outcome {
        let mut outcome = self.outcome;
        let rules = &self.setup.timeline.start;
        outcome.simulated_time += self.player.manual_time;
        outcome.steps += self.player.manual.iter().map(|ran| u64::from(ran.steps)).sum::<u64>();
        outcome.most_steps = outcome.series.most_steps.iter().copied().max().unwrap_or(0);
        outcome.peak_backlog = outcome.series.backlog.iter().copied().fold(0.0, f64::max);
        outcome.force_gain = rules.bodies.and(self.force.gain());
        outcome.detail.step = rules.config.step.seconds();
        outcome.detail.lacking = self.setup.timeline.lacking.clone();
        outcome.detail.has_events = !self.setup.timeline.actions.is_empty();
        outcome.detail.interpolates = rules.frame.interpolation != Interpolation::None;
        outcome.detail.pattern.truncate(PATTERN_RUNS);
        outcome
    }
}
