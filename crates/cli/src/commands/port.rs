//! `substep port`.

use std::path::PathBuf;

use substep_analysis::words::duration;
use substep_analysis::{Change, Port, Remainder, port};
use substep_compat::Error;
use substep_import::project::preset_file;

use crate::input::setup::SetupOptions;
use crate::output::{self, Existing};
use crate::render::{Document, FormatOption};
use crate::terminal;

const EXAMPLES: &str = "Examples:
  substep port my-cocos-project --to galacean
  substep port unity --to godot -o ported.toml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The old engine: a built-in preset, a preset file or a project
    setup: String,
    /// The new engine
    #[arg(long, value_name = "PRESET")]
    to: String,
    /// Also write the new engine's settings to this preset file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite that file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    options: SetupOptions,
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let (source, target) = (args.options.setup(&args.setup)?, args.options.setup(&args.to)?);
    terminal::stage("searching the settings");
    let port = port(&source, &target)?;
    if let Some(path) = &args.output {
        let heading = format!("The settings of {} that come closest to {}.", port.to, source.name);
        output::save(
            path,
            &preset_file(&port.profile, &heading)?,
            Existing::replace_if(args.force),
        )?;
    }
    args.format.print(&document(&port), &port)
}

fn document(port: &Port) -> Document {
    let Port { from, to, .. } = port;
    let mut document = Document::default();
    document.paragraph(match port.exact {
        true => format!(
            "{from} to {to} is exact: every frame of every built-in trace runs the same steps."
        ),
        false => format!(
            "{from} to {to} is inexact: no settings that were tried make every frame step alike."
        ),
    });
    if port.settings.is_empty() {
        document.paragraph(format!("Leave the settings of {to} as they are."));
    }
    document.heading(format!("Set in {to}")).list(port.settings.iter().map(assignment));
    document.heading("As script").code(port.settings.iter().filter_map(|it| it.script.clone()));
    document
        .heading(format!("What still differs (the clock of {to} against that of {from})"))
        .table(
            &["trace", ">frames that differ", ">at the end", ">at most", ">without these settings"],
            port.remaining.iter().map(remainder),
        );
    let plain = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), String::from);
    document.heading("Bodies").table(
        &["property", "old default", "new value", "conversion"],
        port.conversions
            .iter()
            .map(|it| vec![it.property.into(), plain(&it.from), plain(&it.to), it.rule.clone()]),
    );
    document.heading("Notes").list(port.notes.iter().cloned());
    document
}

fn assignment(change: &Change) -> String {
    let stored = change.stored.as_ref().map_or(String::new(), |place| format!(", in {place}"));
    format!("`{} = {}`{stored}", change.setting, change.value)
}

fn remainder(remainder: &Remainder) -> Vec<String> {
    let end = match (duration(remainder.end_gap.abs()), remainder.end_gap > 0.0) {
        (gap, _) if gap == duration(0.0) => "level".into(),
        (gap, true) => gap + " ahead",
        (gap, false) => gap + " behind",
    };
    vec![
        remainder.trace.clone(),
        format!("{} of {}", remainder.differing_frames, remainder.frames),
        end,
        duration(remainder.max_gap),
        duration(remainder.max_gap_by_default),
    ]
}
