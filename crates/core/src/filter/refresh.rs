//! Snaps frame durations to whole periods of a guessed refresh rate. All times are microseconds.

use crate::math::{floor, round};

const SECOND: u32 = 1_000_000;
const SHORTEST_FRAME: u32 = 1000;
const LOWEST_FIRST_GUESS: u32 = 50;
const WATCH_FRAMES: u32 = 64;
const VOTE_FRAMES: u32 = 60;
const VOTES_TO_TRUST: u32 = 3;
const VOTES_TO_LOCK: u32 = 20;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RefreshGuess {
    /// Hertz; 0 before the first vote.
    rate: u32,
    trusted: bool,
    locked: bool,
    /// The measured rate has left the guess, so frames pass through.
    implausible: bool,
    carry: i64,
    votes: Votes,
    watch: Batch,
    ballot: Batch,
}

/// How often a batch measured the guessed rate, or one that is off by 1 Hz or by more.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Votes {
    same: u32,
    one_up: u32,
    far_up: u32,
    one_down: u32,
    far_down: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Batch {
    frames: u32,
    sum: u32,
}

impl Batch {
    /// Adds a frame. Once there are `size`, starts anew and returns their rate in hertz.
    fn push(&mut self, micros: u32, size: u32) -> Option<f64> {
        self.frames = self.frames.saturating_add(1);
        self.sum = self.sum.saturating_add(micros);
        if self.frames < size {
            return None;
        }
        let mean = core::mem::take(self).sum / size;
        (mean != 0).then(|| f64::from(SECOND) / f64::from(mean))
    }
}

impl RefreshGuess {
    pub(super) fn snap(&mut self, seconds: f64) -> f64 {
        let micros = round(seconds * 1e6);
        if micros > f64::from(SECOND) {
            return seconds;
        }
        self.whole_periods(micros as u32).map_or(seconds, |snapped| snapped as f64 / 1e6)
    }

    fn whole_periods(&mut self, micros: u32) -> Option<i64> {
        if let Some(measured) = self.watch.push(micros, WATCH_FRAMES)
            && self.trusted
        {
            let ratio = measured / f64::from(self.rate);
            self.implausible = !(ratio > 0.95 && ratio < 1.05);
        }
        if self.implausible || micros < SHORTEST_FRAME {
            return None;
        }
        if !self.locked
            && let Some(measured) = self.ballot.push(micros, VOTE_FRAMES)
        {
            self.vote(floor(measured + 0.5) as u32);
        }
        if !self.trusted {
            return None;
        }
        let period = i64::from(SECOND.checked_div(self.rate)?);
        self.carry += i64::from(micros);
        let snapped = self.carry.checked_div(period)?.max(1) * period;
        self.carry -= snapped;
        Some(snapped)
    }

    fn vote(&mut self, measured: u32) {
        if self.rate == 0 {
            if measured < LOWEST_FIRST_GUESS {
                return;
            }
            self.rate = measured;
        }
        let count = |tally: &mut u32| {
            *tally = tally.saturating_add(1);
            *tally
        };
        let same = self.votes.same;
        let settled = self.trusted && same > 10;
        let new_rate = match i64::from(measured) - i64::from(self.rate) {
            0 => {
                let same = count(&mut self.votes.same);
                self.locked |= self.trusted && same == VOTES_TO_LOCK;
                self.trusted |= same >= VOTES_TO_TRUST;
                None
            }
            1 => (count(&mut self.votes.one_up) > same.max(1)).then_some(measured),
            2.. => (count(&mut self.votes.far_up) > same.max(1))
                .then(|| self.rate + (measured - self.rate) / 2),
            -1 => (count(&mut self.votes.one_down) > same.max(2)).then_some(measured),
            _ => (count(&mut self.votes.far_down) / 8 > same && !settled).then(|| self.rate - 1),
        };
        if let Some(rate) = new_rate {
            self.rate = rate;
            self.votes = Votes::default();
            self.trusted = false;
        }
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_sound(&self) -> bool {
        self.carry.unsigned_abs() < 1 << 62
    }
}
