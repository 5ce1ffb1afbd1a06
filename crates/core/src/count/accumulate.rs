//! The fixed-step accumulator.

use super::Counted;
use crate::math::floor;
use crate::plan::Plan;
use crate::{Clock, MAX_STEPS_PER_FRAME};

choice! {
    /// The operations that turn a backlog into steps.
    ///
    /// They agree on paper and round differently. When frames are about one step long, that
    /// decides which frames step.
    pub enum Arithmetic {
        /// Subtract one step at a time while `backlog >= step`.
        Subtract,
        /// Subtract one step at a time while `backlog > step`.
        SubtractStrict,
        /// `n = floor(backlog / step)`, then subtract `n * step`, even for a negative `n`. A
        /// negative backlog so wraps round to less than one step.
        Floor,
        /// The same division, but only once `backlog >= step`. A negative backlog stays a debt.
        Truncate,
        /// The count comes from the division and the remainder from repeated subtraction. The
        /// backlog never falls below 0.
        FloorThenSubtract,
    }
}

/// Pays for as many steps as `total` ticks and the cap allow.
///
/// `clock` is the plan's, passed apart so that a caller's constant removes the tests on it.
#[inline(always)]
pub(crate) fn count(plan: &Plan, clock: Clock, total: f64) -> Counted {
    let mut counted =
        Counted { steps: 0, length: plan.length, backlog: total, dropped: 0.0, capped: false };
    match plan.arithmetic {
        Arithmetic::Subtract => subtract(plan, clock, &mut counted, |left| left >= plan.cost),
        Arithmetic::SubtractStrict => subtract(plan, clock, &mut counted, |left| left > plan.cost),
        // Only here does `Truncate` differ from `Floor`: it leaves a negative backlog alone.
        Arithmetic::Truncate if total < plan.cost => {}
        Arithmetic::Floor | Arithmetic::Truncate => divide(plan, clock, &mut counted),
        Arithmetic::FloorThenSubtract => divide_then_subtract(plan, clock, &mut counted),
    }
    counted
}

#[inline(always)]
fn subtract(plan: &Plan, clock: Clock, counted: &mut Counted, has_step: impl Fn(f64) -> bool) {
    while has_step(counted.backlog) {
        if counted.steps == plan.cap {
            counted.capped = true;
            break;
        }
        counted.backlog = clock.narrow(counted.backlog - plan.cost);
        counted.steps += 1;
    }
    // Taking the remainder also cuts a debt to less than one step.
    if (plan.drops && counted.capped) || (plan.takes_remainder && counted.backlog <= -plan.cost) {
        drop_whole_steps(plan, counted);
    }
}

#[inline(always)]
fn divide(plan: &Plan, clock: Clock, counted: &mut Counted) {
    let due = floor(clock.narrow(counted.backlog / plan.cost));
    let cap = f64::from(plan.cap);
    let after = |steps: f64| clock.narrow(counted.backlog - clock.narrow(steps * plan.cost));
    let countable = due.abs() <= f64::from(MAX_STEPS_PER_FRAME);
    if due <= cap && countable {
        counted.steps = due as u32;
        counted.backlog = after(due);
        return;
    }
    counted.capped = due > cap;
    counted.steps = if counted.capped { plan.cap } else { 0 };
    if counted.capped && !plan.drops {
        counted.backlog = after(cap);
    } else {
        // Past the countable steps, the product would round by more than a step.
        let left = if countable { after(due) } else { counted.backlog % plan.cost };
        counted.dropped = after(f64::from(counted.steps)) - left;
        counted.backlog = left;
    }
}

#[inline]
fn divide_then_subtract(plan: &Plan, clock: Clock, counted: &mut Counted) {
    let due = floor(clock.narrow(counted.backlog / plan.cost)) as u32;
    while counted.steps < due.min(plan.cap) && counted.backlog > 0.0 {
        counted.backlog = clock.narrow(counted.backlog - plan.cost);
        counted.steps += 1;
    }
    counted.capped = due > plan.cap;
    if counted.backlog < 0.0 {
        counted.dropped = counted.backlog;
        counted.backlog = 0.0;
    } else if counted.capped && plan.drops {
        drop_whole_steps(plan, counted);
    }
}

#[inline(always)]
fn drop_whole_steps(plan: &Plan, counted: &mut Counted) {
    let left = counted.backlog % plan.cost;
    counted.dropped = counted.backlog - left;
    counted.backlog = left;
}
