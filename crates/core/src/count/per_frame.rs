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
    let too_short = config.min_step.is_some_and(|shortest| seconds.abs() < shortest.seconds());
    let wanted = match config.count {
        Count::Once => 1,
        _ if too_short => 0,
        Count::Slices => ceil(clock.narrow(delta / plan.cost)) as u32,
        _ => 1,
    };
    let steps = wanted.min(plan.cap);
    let once = config.count == Count::Once;
    Counted {
        steps,
        length: match steps {
            _ if once => plan.length,
            0 => 0.0,
            _ => plan.step_length(clock.narrow(seconds / f64::from(steps))),
        },
        backlog: match config.count {
            Count::VariableClearing => 0.0,
            Count::VariableCharged => -plan.cost,
            _ => backlog,
        },
        dropped: match steps {
            _ if once => 0.0,
            0 => delta,
            _ => config.max_step.map_or(0.0, |longest| {
                (delta - f64::from(steps) * clock.span_ticks(longest)).max(0.0)
            }),
        },
        capped: wanted > steps,
    }
}
