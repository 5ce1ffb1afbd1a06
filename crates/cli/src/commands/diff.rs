//! `substep diff`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use substep_analysis::{Diff, Report};
use substep_compat::Error;

use super::{Verdict, snapshot};
use crate::input::scene;
use crate::input::setup::{SetupOptions, head};
use crate::input::trace::{CaptureOptions, warn_of_unused_displays};
use crate::output::{self, Existing};
use crate::render::{self, Format};
use crate::terminal;

const EXAMPLES: &str = "Examples:
  substep diff my-cocos-project galacean
  substep diff cocos galacean --display 144
  substep diff cocos unity --trace capture.csv --scene jump -o report.html
  substep diff my-game.toml galacean --snapshot physics.snap";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Built-in presets, preset files or projects. Each is held against the first
    #[arg(required = true, num_args = 2.., value_name = "SETUP")]
    setups: Vec<String>,
    /// The frame times: a capture, a trace file, a built-in trace, or - for standard input. It may
    /// be repeated [default: all the built-in traces]
    #[arg(long)]
    trace: Vec<String>,
    /// Put the engines on a display of this rate, each through its own pacer. It may be repeated
    #[arg(long, value_name = "HZ", value_delimiter = ',', allow_negative_numbers = true)]
    display: Vec<f64>,
    /// Bodies to simulate: a scene file, a Cocos .scene, or a built-in scene
    #[arg(long)]
    scene: Option<String>,
    /// Give every difference and all the tables, not only what is felt most
    #[arg(long)]
    all: bool,
    /// How to write the report [default: by the extension of --output, or else text]
    #[arg(long, value_enum)]
    format: Option<ReportFormat>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Compare the behaviour with that stored in this file, and exit 1 where it has changed
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Store the behaviour in the snapshot
    #[arg(long, requires = "snapshot")]
    update: bool,
    #[command(flatten)]
    options: SetupOptions,
    #[command(flatten)]
    capture: CaptureOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Error> {
    refuse_to_overwrite_input(args)?;
    let report = compare(args)?;
    let checked = args.snapshot.as_deref().map(|path| snapshot::check(path, &report, args.update));
    let checked = checked.transpose()?;
    let by_extension = args.output.as_deref().and_then(Path::extension).and_then(|it| it.to_str());
    let by_extension = by_extension.and_then(|it| ReportFormat::from_str(it, true).ok());
    let document =
        if args.all { render::diff::whole(&report) } else { render::diff::short(&report) };
    let text = match args.format.or(by_extension).unwrap_or(ReportFormat::Text) {
        ReportFormat::Html => render::report_page(&report)?,
        ReportFormat::Markdown => Format::Markdown.render(&document, &())?,
        ReportFormat::Json => {
            Format::Json.render(&document, &snapshot::WithReport::new(&report, checked.as_ref()))?
        }
        ReportFormat::Text => match checked.as_ref().filter(|_| args.output.is_none()) {
            Some(checked) => {
                output::print(&Format::Text.render(&checked.document(), &())?)?;
                return Ok(checked.verdict());
            }
            None => Format::Text.render(&document, &())?,
        },
    };
    match &args.output {
        Some(path) => output::save(path, &text, Existing::Replace)?,
        None => output::print(&text)?,
    }
    checked.iter().for_each(snapshot::Checked::tell);
    Ok(checked.map_or(Verdict::Passed, |checked| checked.verdict()))
}

fn compare(args: &Args) -> Result<Report, Error> {
    let setups = args.setups.iter().map(|spec| args.options.setup(spec));
    let setups: Vec<_> = setups.collect::<Result<_, _>>()?;
    let traces: Vec<_> =
        args.trace.iter().map(|name| args.capture.load(name)).collect::<Result<_, _>>()?;
    let scene = args.scene.as_deref().map(scene::load).transpose()?;
    let mut diff = traces.iter().fold(Diff::new(&setups), Diff::trace);
    match traces.is_empty() {
        true => diff = args.display.iter().copied().fold(diff, Diff::display),
        false => warn_of_unused_displays(&args.display),
    }
    terminal::stage("comparing");
    scene.iter().fold(diff, Diff::scene).run()
}

fn refuse_to_overwrite_input(args: &Args) -> Result<(), Error> {
    let Some(output) = &args.output else { return Ok(()) };
    let names = args.setups.iter().map(|spec| head(spec));
    let names = names.chain(args.trace.iter().chain(&args.scene).map(String::as_str));
    let whole = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut inputs =
        names.map(Path::new).filter(|path| path.exists()).chain(args.snapshot.as_deref());
    match inputs.any(|input| whole(input) == whole(output)) {
        true => Err(Error::new("the report would overwrite one of the diff's own inputs")
            .in_file(output.display().to_string())
            .with_help("give `--output` another name")),
        false => Ok(()),
    }
}
