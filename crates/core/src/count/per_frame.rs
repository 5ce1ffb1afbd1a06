//! The counts that carry no time from one frame to the next.

use super::Counted;
use crate::math::ceil;
use crate::plan::Plan;
use crate::{Clock, Config, Count};

pub(crate) fn count(config: &Config, plan: &Plan, backlog: f64, delta: f64) -> Counted {
    let clock = plan.clock;
    let seconds = match (config.count, clock) {
        (Count::VariableCharged, Clock::Milliseconds) => delta * 0.001,
        _ => clock.seconds(delta),
    };
    // A negative time scale gives a negative frame, which is judged by its size.
    let too_short = config.min_step.is_some_and(|shortest| seconds.abs() < shortest.seconds());
    let wanted = match config.count {
        Count::Once => 1,
        _ if too_short => 0,
        Count::Slices => ceil(clock.narrow(delta / plan.cost)) as u32,
        _ => 1,
    };
    let steps = wanted.min(plan.cap);
    let (length, dropped) = if config.count == Count::Once {
        (plan.length, 0.0)
    } else if steps == 0 {
        (0.0, delta)
    } else {
        let cut_off = |longest| (delta - f64::from(steps) * clock.span_ticks(longest)).max(0.0);
        let length = plan.step_length(clock.narrow(seconds / f64::from(steps)));
        (length, config.max_step.map_or(0.0, cut_off))
    };
    Counted {
        steps,
        length,
        backlog: match config.count {
            Count::VariableClearing => 0.0,
            Count::VariableCharged => -plan.cost,
            _ => backlog,
        },
        dropped,
        capped: wanted > steps,
    }
}
