//! What a port reports.

use serde::{Serialize, Serializer};
use substep_compat::Profile;

use crate::change::{Change, value_json};
use crate::check::hazard::Hazard;

/// The best route to the target engine, its closest plain settings, and what those leave.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Port {
    /// What sentences call the source.
    pub from: String,
    /// What they call the target.
    pub to: String,
    /// The adapter or driver that runs the source's own rules, where the target has one. Every
    /// field below describes plain settings, without it.
    pub route: Option<Route>,
    /// The settings to change. In JSON, an object from each name to its value.
    #[serde(serialize_with = "as_object")]
    pub settings: Vec<Change>,
    /// The lines of script that make those changes.
    pub script: Vec<String>,
    /// The lines that give one body and its material the source's defaults.
    pub body_script: Vec<String>,
    /// Every frame runs the same steps and gives scripts the same time, on all the built-in traces
    /// and at four more rates.
    pub exact: bool,
    /// The source runs steps by itself. Where it does not, nothing could be compared.
    pub judged: bool,
    /// The traces on which the engines still differ.
    pub remaining: Vec<Remainder>,
    /// The errors that a check finds in the port, on frames where the source does not have them.
    pub new_errors: Vec<Hazard>,
    /// The numbers that make bodies move alike.
    pub conversions: Vec<Conversion>,
    /// With a scene, each body's numbers in the target's terms.
    pub bodies: Vec<PortedBody>,
    /// With a scene, what it uses and the target does not have.
    pub lacks: Vec<String>,
    /// Side effects, and differences that no setting mends.
    pub notes: Vec<String>,
    /// The target with the settings applied.
    #[serde(skip)]
    pub profile: Profile,
}

/// How to run the source's own rules in the target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// Which of substep's libraries does it.
    pub kind: RouteKind,
    /// What it gives the game.
    pub text: String,
    /// The shell commands to run first. Only the command line knows the paths, and fills them in.
    pub commands: Vec<String>,
    /// The lines for the game.
    pub script: Vec<String>,
    /// Those lines load `level.json`, which `substep export` writes.
    #[serde(skip)]
    pub loads_a_level: bool,
}

/// A library that runs one engine's rules in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RouteKind {
    /// The npm package, in Galacean or PlayCanvas.
    Adapter,
    /// `substep-rapier`.
    Driver,
}

impl RouteKind {
    /// The web engines' physics is 3D, so the adapter gives a 2D game its steps alone.
    pub(crate) fn runs_the_bodies_of(self, game: &Profile) -> bool {
        game.rules().bodies.is_some_and(|bodies| self == Self::Driver || !bodies.planar)
    }
}

/// What still differs on one trace.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remainder {
    /// The built-in trace.
    pub trace: String,
    /// Its frames.
    pub frames: usize,
    /// Those that run another number of steps.
    pub differing_frames: usize,
    /// The target's simulated seconds less the source's, at the end.
    pub end_gap: f64,
    /// The largest such gap, without its sign.
    pub max_gap: f64,
    /// The same largest gap under the target's unchanged settings.
    pub max_gap_by_default: f64,
    /// The seconds that the target's scripts were given less the source's, at the end.
    pub script_gap: f64,
}

/// One property of bodies, in both engines' terms.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// The parameter's name in preset files.
    pub property: &'static str,
    /// The source's default.
    pub from: serde_json::Value,
    /// What to set in the target for the same effect.
    pub to: serde_json::Value,
    /// How to convert any other value.
    pub rule: String,
}

/// One body of a scene, in the target's terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PortedBody {
    /// Its name in the scene.
    pub name: String,
    /// Kilograms; `None` for a body that forces do not move.
    pub mass: Option<f64>,
    /// `None` likewise.
    pub linear_damping: Option<f64>,
    /// `None` likewise.
    pub angular_damping: Option<f64>,
    /// For each of its solid colliders.
    pub friction: Vec<f64>,
    /// For each of its solid colliders.
    pub restitution: Vec<f64>,
    /// For each of its solid colliders; empty where the target has no rolling friction.
    pub rolling_friction: Vec<f64>,
}

fn as_object<S: Serializer>(changes: &[Change], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(changes.iter().map(|change| (&change.setting, value_json(&change.value))))
}
