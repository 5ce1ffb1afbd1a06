//! Decides on which refreshes of the display an engine runs a frame. All times are seconds.

use crate::is_frame_time;
use crate::math::floor;

/// Keeps a refresh that falls exactly on a boundary from rounding to just before it, in periods.
const NUDGE: f64 = 1e-9;
/// How far into the first slot the clock starts. An engine starts at an arbitrary moment. Starting
/// on a boundary would be the worst of them: on a display of the same rate, every refresh would
/// lie on one, and timer noise would cost a quarter of the frames.
const HEAD_START: f64 = 0.38;
/// Cocos 3.8.0 to 3.8.2 count their slots anew after this long, and forget the missed ones.
const CATCH_UP_TIME: f64 = 2.0;
/// No display refreshes this slowly, so a longer gap is a stall, which holds a timer up as well.
const STALL: f64 = 0.05;
/// Timers count whole milliseconds. This also bounds the frames of one refresh.
const FASTEST_TIMER: f64 = 1000.0;

choice! {
    /// On which refreshes of the display an engine runs a frame.
    pub enum Pacer {
        /// On every one.
        EveryRefresh,
        /// On the first in each slot of `1 / rate` seconds, as Cocos does from 3.8.3.
        Slots,
        /// On every second one.
        EveryOtherRefresh,
        /// As `Slots`, but slots that a stall skipped are made up on the following refreshes, for
        /// up to two seconds. Cocos 3.8.0 to 3.8.2 do this.
        SlotsCatchingUp,
        /// On the first that comes at least `1 / rate` seconds after the latest frame. So a rate
        /// of 50 gives 30 frames a second on a 60 Hz display.
        AfterInterval,
        /// On one in so many, as a `vSyncCount` asks.
        EveryNthRefresh,
        /// Every `1 / rate` seconds, whatever the display does. The timer is ideal; a real one is
        /// a little late.
        Timer,
        /// As `Timer`, but no faster than the display.
        TimerWithVsync,
    }
}

impl Pacer {
    /// Whether it aims at a number of frames a second.
    pub fn has_rate(self) -> bool {
        match self {
            Self::EveryRefresh | Self::EveryOtherRefresh | Self::EveryNthRefresh => false,
            Self::Slots
            | Self::SlotsCatchingUp
            | Self::AfterInterval
            | Self::Timer
            | Self::TimerWithVsync => true,
        }
    }
}

/// Turns a display's refreshes into an engine's frames.
///
/// Whatever a game does once a frame depends on this. Cocos runs 60 frames a second on a 144 Hz
/// display, so a port that runs 144 pushes its bodies 2.4 times as hard.
///
/// ```
/// use substep_core::{FramePacer, Pacer};
///
/// let mut pacer = FramePacer::new(Pacer::Slots, 60.0, 1);
/// let frames = (0..144).flat_map(|_| pacer.refresh(1.0 / 144.0));
/// assert_eq!(frames.count(), 60);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FramePacer {
    pacer: Pacer,
    rate: f64,
    refreshes: u32,
    /// The time that no frame has been given yet.
    waiting: f64,
    /// The refreshes since the latest frame.
    skipped: u32,
    /// The time since the slots were last counted anew, in slots.
    clock: f64,
    /// The time on that clock at which the next frame is due.
    next_slot: f64,
}

impl FramePacer {
    /// `rate` is the frames a second that a pacer [with a rate](Pacer::has_rate) aims at; unless
    /// it is finite and above 0 there is no limit. `refreshes` is the `n` of
    /// [`Pacer::EveryNthRefresh`], where 0 acts as 1.
    pub fn new(pacer: Pacer, rate: f64, refreshes: u32) -> Self {
        let unlimited = pacer.has_rate() && !(rate > 0.0 && rate.is_finite());
        let pacer = if unlimited { Pacer::EveryRefresh } else { pacer };
        let rate = if pacer.has_rate() { rate } else { 0.0 };
        Self { pacer, rate, refreshes, waiting: 0.0, skipped: 0, clock: HEAD_START, next_slot: 1.0 }
    }

    /// Starts the first slot exactly on a refresh, which suits only a display without noise.
    #[doc(hidden)]
    pub fn on_an_ideal_display(self) -> Self {
        Self { clock: 0.0, ..self }
    }

    /// Follows the rule of `other` from now on. No time is lost, and the same rule changes nothing.
    pub fn set_rule(&mut self, other: &Self) {
        if (self.pacer, self.rate, self.refreshes) != (other.pacer, other.rate, other.refreshes) {
            *self = Self { waiting: self.waiting, ..other.clone() };
        }
    }

    /// Takes in a refresh that came `dt` seconds after the one before, and returns the duration of
    /// each frame to run now. Only [`Pacer::Timer`] can ask for more than one.
    ///
    /// A `dt` that is NaN, infinite or negative changes nothing. It is handed on as a frame, which
    /// a [`Stepper`](crate::Stepper) then flags as invalid.
    pub fn refresh(&mut self, dt: f64) -> impl ExactSizeIterator<Item = f64> + use<> {
        let (frames, duration) = if is_frame_time(dt) { self.due(dt) } else { (1, dt) };
        core::iter::repeat_n(duration, frames)
    }

    /// The frames a second on a steady display of `hertz`.
    pub fn frames_per_second(&self, hertz: f64) -> f64 {
        match self.pacer {
            Pacer::EveryRefresh => hertz,
            Pacer::EveryOtherRefresh => hertz / 2.0,
            Pacer::EveryNthRefresh => hertz / f64::from(self.refreshes.max(1)),
            Pacer::Slots | Pacer::SlotsCatchingUp | Pacer::TimerWithVsync => self.rate.min(hertz),
            Pacer::AfterInterval => hertz / crate::math::ceil(hertz / self.rate * (1.0 - NUDGE)),
            Pacer::Timer if hertz * STALL < 1.0 => self.rate.min(hertz),
            Pacer::Timer => self.rate.min(FASTEST_TIMER),
        }
    }

    /// The number of frames that a refresh brings, and the duration of each.
    fn due(&mut self, dt: f64) -> (usize, f64) {
        self.waiting += dt;
        self.skipped = self.skipped.saturating_add(1);
        let runs = match self.pacer {
            Pacer::EveryRefresh => true,
            Pacer::EveryOtherRefresh => self.skipped >= 2,
            Pacer::EveryNthRefresh => self.skipped >= self.refreshes,
            Pacer::AfterInterval => self.waiting * self.rate + NUDGE >= 1.0,
            Pacer::Slots => self.enters_slot(dt),
            Pacer::SlotsCatchingUp => self.is_behind_slots(dt),
            Pacer::Timer => return self.timer_ticks(dt > STALL, dt),
            Pacer::TimerWithVsync => return self.timer_ticks(true, dt),
        };
        if runs { self.one_frame() } else { (0, 0.0) }
    }

    fn one_frame(&mut self) -> (usize, f64) {
        self.skipped = 0;
        (1, core::mem::take(&mut self.waiting))
    }

    fn enters_slot(&mut self, dt: f64) -> bool {
        self.clock = (self.clock + dt * self.rate).min(f64::MAX);
        let slots = floor(self.clock + NUDGE);
        // Only the place within a slot is kept, so that the clock stays precise for days.
        self.clock -= slots;
        slots >= 1.0
    }

    fn is_behind_slots(&mut self, dt: f64) -> bool {
        self.clock += dt * self.rate;
        let behind = self.clock + NUDGE >= self.next_slot;
        if behind {
            self.next_slot += 1.0;
        }
        if self.clock > CATCH_UP_TIME * self.rate + NUDGE {
            self.clock = 0.0;
            self.next_slot = 0.0;
        }
        behind
    }

    /// A timer that `waits` for this refresh gives one long frame in place of several.
    fn timer_ticks(&mut self, waits: bool, dt: f64) -> (usize, f64) {
        let period = 1.0 / self.rate.min(FASTEST_TIMER);
        if waits && dt >= period {
            return self.one_frame();
        }
        // No refresh that gets here holds more ticks; the bound is for a change of rule.
        let most = if waits { 1.0 } else { STALL * FASTEST_TIMER + 1.0 };
        let ticks = floor(self.waiting / period + NUDGE).min(most);
        self.waiting -= ticks * period;
        (ticks as usize, period)
    }
}
