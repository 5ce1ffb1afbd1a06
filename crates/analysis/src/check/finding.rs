//! What a check reports.

use serde::Serialize;

use super::hazard::{Hazard, Severity};
use crate::change::Change;

/// One hazard that a setup has.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which one. Its name is stable.
    pub id: Hazard,
    /// How bad it is.
    pub severity: Severity,
    /// What the player will see.
    pub symptom: &'static str,
    /// What was measured. The wording may change.
    pub evidence: String,
    /// The first frame that shows it, on the trace or display where it is worst.
    pub frame: Option<usize>,
    /// The traces or displays that show it.
    pub seen_on: Vec<String>,
    /// What to do, the best first.
    pub mends: Vec<Mend>,
}

/// Something that removes a hazard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mend {
    /// What to do, in the engine's own words.
    pub text: String,
    /// The settings that it changes; none for a change to the game's code.
    pub settings: Vec<Change>,
    /// It was replayed, and the hazard was gone. A change to the game's code cannot be.
    pub replayed: bool,
    /// The hazards that the replay had and the setup did not.
    pub brings: Vec<Hazard>,
}
