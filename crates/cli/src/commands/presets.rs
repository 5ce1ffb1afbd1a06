//! `substep presets`.

use serde_json::json;
use substep_analysis::builtin_trace_names;
use substep_compat::{Error, Profile};
use substep_import::scene;

use crate::render::{Document, FormatOption};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  substep presets --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let profiles: Vec<_> =
        Profile::builtin_names().map(Profile::builtin).collect::<Result<_, _>>()?;
    let traces: Vec<_> = builtin_trace_names().collect();
    let scenes: Vec<_> = scene::builtin_names().collect();
    let row = |profile: &Profile| {
        let engine = profile.engine();
        let evidence = format!("{} {}", engine.evidence, engine.checked.as_deref().unwrap_or(""));
        vec![profile.name().to_owned(), evidence, engine.summary.clone()]
    };
    let mut document = Document::default();
    document
        .heading("Presets")
        .table(&["name", "evidence", "rule"], profiles.iter().map(row))
        .heading("Traces")
        .list([traces.join(", "), "steady-N and jitter-N, for any rate N from 1 to 1000".into()])
        .heading("Scenes")
        .list([scenes.join(", ")]);
    let entry = |profile: &Profile| {
        let engine = profile.engine();
        json!({
            "name": profile.name(),
            "engine": engine.name,
            "summary": engine.summary,
            "evidence": engine.evidence.to_string(),
            "checked": engine.checked,
        })
    };
    let presets: Vec<_> = profiles.iter().map(entry).collect();
    args.format.print(&document, &json!({ "presets": presets, "traces": traces, "scenes": scenes }))
}
