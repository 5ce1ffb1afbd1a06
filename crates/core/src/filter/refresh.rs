//! Snaps frame durations to whole periods of a guessed refresh rate. All times are microseconds.
//!
//! This is the rule of Godot's delta smoothing (`DeltaSmoother` in `main/main_timer_sync.cpp`).
//! Under vsync a frame really lasts a whole number of refreshes, and the rest is timer noise. Each
//! batch of frames votes on the display's rate. Dropped frames can only lower a batch's rate, so
//! the guess rises readily and falls reluctantly.
//!
//! The constants and the integer arithmetic are Godot's. A change to either moves steps to other
//! frames than in the recordings.

use crate::math::{floor, round};

/// A longer frame is a suspended game. It passes through, and counts for nothing.
const SECOND: u32 = 1_000_000;
/// A shorter frame cannot have waited for the display, so it passes through.
const SHORTEST_FRAME: u32 = 1000;
/// A lower rate at the start is more likely a game that is loading than a slow display.
const LOWEST_FIRST_GUESS: u32 = 50;
/// The frames over which the real rate is held against the guess.
const WATCH_FRAMES: u32 = 64;
/// Outside these shares of the guess, the game is not keeping up or vsync is off, and smoothing
/// would change its speed.
const PLAUSIBLE: (f64, f64) = (0.95, 1.05);
/// The frames of one vote: about a second, over which noise averages out to under 1 Hz.
const VOTE_FRAMES: u32 = 60;
/// Smoothing starts after this many votes for the guess, so with the 180th frame at the earliest.
const VOTES_TO_TRUST: u32 = 3;
/// After more votes than this, a far lower rate is taken for dropped frames and lowers nothing.
const VOTES_TO_SETTLE: u32 = 10;
/// After this many, voting ends for good.
const VOTES_TO_LOCK: u32 = 20;
/// To change the guess, another rate needs more votes than the guess has, and more than these.
const VOTES_TO_RISE: u32 = 1;
const VOTES_TO_FALL: u32 = 2;
/// So many votes for a far lower rate count as one, since dropped frames are their usual cause.
const FAR_VOTES_PER_VOTE: u32 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RefreshGuess {
    /// Hertz; 0 before the first vote.
    rate: u32,
    /// Frames are being snapped.
    trusted: bool,
    /// The guess is final.
    locked: bool,
    /// The measured rate has left the guess, so frames pass through.
    implausible: bool,
    /// The time that snapping has held back. It is negative while frames come early.
    carry: i64,
    votes: Votes,
    /// The frames that check the guess.
    watch: Batch,
    /// The frames of the next vote.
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
            self.implausible = !(ratio > PLAUSIBLE.0 && ratio < PLAUSIBLE.1);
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
        // Never less than one period, so a display a little faster than the guess gains time.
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
        let settled = self.trusted && same > VOTES_TO_SETTLE;
        let new_rate = match i64::from(measured) - i64::from(self.rate) {
            0 => {
                let same = count(&mut self.votes.same);
                self.locked |= self.trusted && same == VOTES_TO_LOCK;
                self.trusted |= same >= VOTES_TO_TRUST;
                None
            }
            1 => (count(&mut self.votes.one_up) > same.max(VOTES_TO_RISE)).then_some(measured),
            // Half way, since one fast batch may be a burst after a hitch.
            2.. => (count(&mut self.votes.far_up) > same.max(VOTES_TO_RISE))
                .then(|| self.rate + (measured - self.rate) / 2),
            -1 => (count(&mut self.votes.one_down) > same.max(VOTES_TO_FALL)).then_some(measured),
            _ => (count(&mut self.votes.far_down) / FAR_VOTES_PER_VOTE > same && !settled)
                .then(|| self.rate - 1),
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
