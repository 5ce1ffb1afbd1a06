//! What `port` needs to know of an engine, beyond its settings.

use crate::Combine;

/// A preset's `[port]` table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Porting {
    /// For a parameter of bodies, the line of script that gives it to one body.
    pub script: Vec<(String, String)>,
    /// The engine's name for each way to combine materials that a script can choose.
    pub combine: Vec<(Combine, String)>,
    /// The collider shapes that the engine has; `None` where the preset does not say.
    pub shapes: Option<Vec<String>>,
    /// The joints that the engine has; `None` where the preset does not say.
    pub joints: Option<Vec<String>>,
}
