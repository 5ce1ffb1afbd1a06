//! What a preset says about its engine.

use crate::version::{compare, numbers};

choice! {
    /// What a preset's stepping rests on.
    pub enum Evidence {
        /// It reproduces recordings of the real engine.
        Recorded,
        /// It follows the engine's documentation, and no run of the engine confirms it.
        Documented,
        /// No released engine behaves so.
        Proposed,
        /// A user's own rule that claims nothing.
        Unchecked,
    }
}

choice! {
    /// A subject on which a preset can say, in its engine's words, what a game should do.
    pub enum Advice {
        /// How to draw between steps.
        Interpolation,
        /// Where to apply a lasting force.
        Forces,
        /// Where to act on a key press.
        Input,
        /// How to keep forces from piling up in a pause.
        Pause,
        /// How to clear the backlog.
        Reset,
        /// What the engine does about slow steps that the preset leaves out.
        StepCost,
    }
}

/// The engine that a preset describes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Engine {
    /// The name that reports use: "Cocos".
    pub name: String,
    /// The rule, in a line.
    pub summary: String,
    /// What the stepping rests on.
    pub evidence: Evidence,
    /// What the rules for bodies rest on.
    pub body_evidence: Evidence,
    /// The versions that were checked.
    pub checked: Option<String>,
    /// The first and last version that are believed to behave alike. "3.8" takes in all of 3.8.
    pub versions: Option<(String, String)>,
    /// Where the facts come from.
    pub sources: Vec<String>,
    /// Limits that a user should know.
    pub notes: Vec<String>,
}

impl Engine {
    /// Whether `version` lies within [`versions`](Self::versions); `None` where that is unknown.
    ///
    /// ```
    /// let cocos = substep_compat::Profile::builtin("cocos")?;
    /// assert_eq!(cocos.engine().covers("3.8.8"), Some(true));
    /// assert_eq!(cocos.engine().covers("1.2.0"), Some(false));
    /// # Ok::<(), substep_compat::Error>(())
    /// ```
    pub fn covers(&self, version: &str) -> Option<bool> {
        let (first, last) = self.versions.as_ref()?;
        let within = compare(version, first).is_ge() && compare(version, last).is_le();
        (!numbers(version).is_empty()).then_some(within)
    }
}
