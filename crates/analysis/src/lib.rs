//! Replays, verifies, diffs, ports and checks game engines' physics stepping.
//!
//! Every function returns a plain value, and none reads or writes a file.
//!
//! ```
//! use substep_analysis::{Diff, Setup, builtin_trace};
//! use substep_compat::Profile;
//!
//! let setups = [Setup::from(Profile::builtin("cocos")?), Profile::builtin("galacean")?.into()];
//! let trace = builtin_trace("steady-30").unwrap();
//! let report = Diff::new(&setups).trace(&trace).run()?;
//! assert!(report.verdict[0].starts_with("At 30 fps Cocos runs at half speed"));
//! assert_eq!(report.headlines[0].parameters, ["cap"]);
//! # Ok::<(), substep_compat::Error>(())
//! ```

mod change;
mod check;
mod diff;
mod display;
mod noise;
mod player;
mod port;
mod replay;
mod rotation;
mod rule_value;
mod setup;
mod simulate;
mod snapshot;
mod timeline;
mod traces;
mod verify;
#[doc(hidden)]
pub mod words;

pub use change::Change;
#[doc(hidden)]
pub use change::value_json;
pub use check::{Check, Finding, Hazard, Mend, ScriptEffect, Severity};
#[doc(hidden)]
pub use diff::PlotPoint;
pub use diff::{
    BodyGap, Case, Cause, Comparison, Diff, FirstDifference, Headline, Outcome, ParameterChange,
    Playback, Report, Series, SetupSummary, Side,
};
pub use port::{Conversion, Port, PortedBody, Porter, Remainder, Route, RouteKind, port};
#[doc(hidden)]
pub use replay::Run;
pub use replay::{Replay, replay};
pub use setup::Setup;
pub use snapshot::Snapshot;
pub use traces::{builtin_trace, builtin_trace_names};
pub use verify::{Mismatch, verify};
#[doc(hidden)]
pub use verify::{mismatches, mismatches_of_played};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/diffing.md")]
struct Guide;
