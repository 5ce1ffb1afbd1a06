//! The unit and the kind of numbers whose file states neither.

use std::ops::RangeInclusive;

use substep_compat::Error;

use super::{Times, Unit};

const UNITS: [Unit; 4] = [Unit::Seconds, Unit::Milliseconds, Unit::Microseconds, Unit::Nanoseconds];
/// Seconds. From 500 to 4 fps, no other unit gives a rate that games run at.
const USUAL: RangeInclusive<f64> = 0.002..=0.25;
/// Fewer durations than this can rise by chance.
const CONVINCING: usize = 8;

/// The median of at most about a thousand of the positive `values`, spread over all of them.
fn typical(count: usize, value: impl Fn(usize) -> f64) -> Option<f64> {
    let positive = |value: &f64| value.is_finite() && *value > 0.0;
    // An odd stride sees both of two alternating lengths.
    let mut some: Vec<f64> =
        (0..count).step_by((count / 1000) | 1).map(&value).filter(positive).collect();
    some.sort_by(f64::total_cmp);
    let median = some.get(some.len().saturating_sub(1) / 2).copied();
    median.or_else(|| (0..count).map(value).find(positive))
}

pub(super) fn typical_frame(durations: &[f64]) -> Option<f64> {
    typical(durations.len(), |at| durations[at])
}

/// The unit that puts a frame of `typical` between 1 ms and 1 s, or nearest to that.
fn likeliest(typical: f64) -> Unit {
    UNITS.into_iter().find(|unit| typical < unit.per_second()).unwrap_or(Unit::Nanoseconds)
}

pub(super) fn unit(typical: f64, warnings: &mut Vec<String>) -> Result<Unit, Error> {
    let unit = likeliest(typical);
    let seconds = typical / unit.per_second();
    let rate = |unit: Unit| rounded(unit.per_second() / typical);
    let frame = rounded(typical);
    if (0.25..2.0).contains(&typical) && !USUAL.contains(&seconds) {
        let (slow, fast) = (rate(Unit::Seconds), rate(Unit::Milliseconds));
        return Err(Error::new(format!(
            "the unit is unclear: a typical frame of {frame} is {slow} fps in s, {fast} fps in ms"
        ))
        .with_help("pass `--unit s` or `--unit ms`"));
    }
    if !(1e-5..=10.0).contains(&seconds) {
        return Err(Error::new(format!("the unit is unclear: a typical frame is {typical:.1e}"))
            .with_help(
                "check that these are frame times, and pass `--unit` with s, ms, us or ns",
            ));
    }
    if !USUAL.contains(&seconds) {
        warnings.push(format!(
            "the file states no unit; {unit} is assumed, which makes a typical frame of {frame} \
             {} fps; pass `--unit` if that is wrong",
            rate(unit)
        ));
    }
    Ok(unit)
}

/// Whether there are enough `values`, and nearly all rise, as timestamps do.
pub(super) fn keep_rising(values: &[f64]) -> bool {
    let (rises, falls) = directions(values);
    values.len() >= CONVINCING && rises > 10 * falls && 2 * rises >= values.len()
}

fn directions(values: &[f64]) -> (usize, usize) {
    values.windows(2).fold((0, 0), |(rises, falls), pair| {
        (rises + usize::from(pair[1] > pair[0]), falls + usize::from(pair[1] < pair[0]))
    })
}

pub(super) fn times(values: &[f64], unit: Option<Unit>, warnings: &mut Vec<String>) -> Times {
    if values.len() >= CONVINCING {
        return if keep_rising(values) { Times::Timestamps } else { Times::Durations };
    }
    let (rises, falls) = directions(values);
    if falls > 0 || 2 * rises < values.len() {
        return Times::Durations;
    }
    if values.first() == Some(&0.0) {
        return Times::Timestamps;
    }
    // A few rising numbers can be either; the reading nearer to 60 fps is the likelier.
    let oddness = |typical: Option<f64>| {
        let seconds = typical.map(|frame| frame / unit.unwrap_or(likeliest(frame)).per_second());
        seconds.map_or(f64::INFINITY, |seconds| (seconds * 60.0).ln().abs())
    };
    let gap = typical(values.len().saturating_sub(1), |at| values[at + 1] - values[at]);
    let (times, other) = match oddness(gap) + 0.05 < oddness(typical_frame(values)) {
        true => (Times::Timestamps, Times::Durations),
        false => (Times::Durations, Times::Timestamps),
    };
    warnings.push(format!(
        "these few rising numbers are taken as {times}; pass `--times {other}` if that is wrong"
    ));
    times
}

/// Three significant digits.
pub(super) fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
