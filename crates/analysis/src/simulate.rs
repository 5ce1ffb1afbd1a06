//! Runs a scene on rapier, as a profile's engine would.

use substep_compat::Error;
use substep_model::{Scene, Track};

use crate::timeline::Timeline;

pub(crate) fn simulate(_: &Timeline, _: &[f64], _: &Scene) -> Result<Vec<Track>, Error> {
    Err(Error::new("scenes cannot be simulated yet"))
}
