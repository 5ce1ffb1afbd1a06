//! The frames that an engine runs on a display.

use substep_compat::{Error, FrameLoop, Pacer};
use substep_model::Trace;

use crate::traces::RATES;

const SECONDS: f64 = 10.0;

/// Ten seconds on a display of `hertz`, through the engine's pacer.
pub(crate) fn paced(frame: &FrameLoop, hertz: f64) -> Result<Trace, Error> {
    if !RATES.contains(&hertz) {
        return Err(Error::new(format!(
            "a display's rate must be from 1 to 1000 Hz, found {hertz}"
        ))
        .with_help("give the refreshes a second, such as 144"));
    }
    // The nudge keeps a refresh that falls exactly on a slot's start from rounding to before it.
    let slot = |refresh: u32| (f64::from(refresh) * frame.pacer_rate / hertz + 1e-9).floor();
    let refreshes = (hertz * SECONDS).round() as u32;
    let mut dt = Vec::new();
    let mut previous = 0;
    for refresh in 1..=refreshes {
        let runs = match frame.pacer {
            Pacer::Slots => slot(refresh) > slot(previous),
            Pacer::EveryOtherRefresh => refresh % 2 == 0,
            _ => true,
        };
        if runs || (refresh == refreshes && dt.is_empty()) {
            dt.push(f64::from(refresh - previous) / hertz);
            previous = refresh;
        }
    }
    Ok(Trace::new(format!("{hertz} Hz display"), dt))
}
