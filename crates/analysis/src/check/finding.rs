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
    /// The user's own settings that cause it, with their present values.
    pub causes: Vec<Change>,
    /// Those, and what was measured. The wording may change.
    pub evidence: String,
    /// The first frame that shows it, on the trace or display where it is worst.
    pub frame: Option<usize>,
    /// The traces or displays that show it.
    pub seen_on: Vec<String>,
    /// The rates of those displays, in hertz.
    pub displays: Vec<f64>,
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

impl Mend {
    pub(super) fn to_the_code(text: String) -> Self {
        Self { text, settings: Vec::new(), replayed: false, brings: Vec::new() }
    }
}

/// What one line of a game's scripts does to its physics.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScriptEffect {
    /// The script's path in the project.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// What the line calls or replaces.
    pub name: String,
    /// On displays of 30, 60 and 144 Hz: a push's strength against that at 60 Hz, or the speed of
    /// physics under a manual step. `None` where the line does not tell.
    pub effect: Option<[f64; 3]>,
    /// What it does, and that effect, in words.
    pub text: String,
}
