//! What `verify` reports.

use serde::Serialize;

use super::measures::Measure;

/// A place where a replay leaves a recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Counted from 0.
    pub frame: usize,
    /// The recording's key, such as `steps` or `ball.position.y`, or a felt measure with its unit,
    /// such as `ball.distance_end_m`.
    pub field: String,
    /// What the engine did. It is 0 where the field is itself a gap, as `ball.rotation` is.
    pub recorded: f64,
    /// What the preset does.
    pub replayed: f64,
    /// The body and the measure, where the field is one.
    #[serde(skip)]
    pub(crate) measure: Option<(String, Measure)>,
}

impl Mismatch {
    pub(super) fn new(frame: usize, field: impl Into<String>, values: [f64; 2]) -> Self {
        let [recorded, replayed] = values;
        Self { frame, field: field.into(), recorded, replayed, measure: None }
    }

    pub(super) fn of_measure(frame: usize, body: &str, measure: Measure, values: [f64; 2]) -> Self {
        let field = format!("{body}.{}", measure.key());
        Self { measure: Some((body.to_owned(), measure)), ..Self::new(frame, field, values) }
    }
}
