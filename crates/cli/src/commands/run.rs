//! `substep run`.

mod json;

use std::io::{self, Write};

use substep_analysis::words::{count, duration};
use substep_analysis::{Replay, replay};
use substep_base::one_line;
use substep_compat::Error;

use crate::input::scene;
use crate::input::setup::SetupOptions;
use crate::input::trace::CaptureOptions;
use crate::{output, terminal};

const EXAMPLES: &str = "Examples:
  substep run galacean --trace alternating
  substep run cocos --trace capture.csv --format json
  substep run playcanvas --scene jump";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A built-in preset, a preset file or a project, with any settings after commas
    setup: String,
    /// The frame times: a capture, a trace file, a built-in trace, or - for standard input
    #[arg(long, default_value = "steady-60")]
    trace: String,
    /// Bodies to simulate: a scene file, a Cocos .scene, or a built-in scene
    #[arg(long)]
    scene: Option<String>,
    /// How to write the result. JSON is a recording, which `verify` and `--trace` read
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,
    #[command(flatten)]
    options: SetupOptions,
    #[command(flatten)]
    capture: CaptureOptions,
}

pub(super) fn run(args: &Args) -> Result<(), Error> {
    let setup = args.options.setup(&args.setup)?;
    let trace = args.capture.load(&args.trace)?;
    let scene = args.scene.as_deref().map(scene::load).transpose()?;
    terminal::stage("replaying");
    let run = replay(&setup.profile, trace, scene.as_ref())?;
    run.notes.iter().for_each(|note| terminal::warn(note));
    match args.format.as_str() {
        "json" => output::stream(|out| json::write(out, &run)),
        _ => output::stream(|out| write_text(out, &run)),
    }
}

/// A run may have millions of rows, so they are not gathered into a document.
fn write_text(out: &mut dyn Write, run: &Replay) -> io::Result<()> {
    let recording = &run.recording;
    let steps = recording.steps.as_deref().unwrap_or_default();
    let step_dt = recording.step_dt.as_deref().unwrap_or_default();
    let owed = recording.accumulator.as_deref().unwrap_or_default();
    let moves =
        |track: &&substep_model::Track| track.position.windows(2).any(|two| two[0] != two[1]);
    let followed = recording.bodies.iter().find(moves).or(recording.bodies.first());
    write!(out, "   frame      dt ms  steps   step ms    owed ms    lost ms  alpha")?;
    let name = followed.map(|track| one_line(&track.name).chars().take(12).collect::<String>());
    writeln!(out, "{}", name.map_or(String::new(), |name| format!("  {name} at")))?;
    for (frame, dt) in recording.trace.dt.iter().enumerate() {
        let [dt, step, owed, lost] =
            [*dt, step_dt[frame], owed[frame], run.dropped[frame]].map(|seconds| seconds * 1000.0);
        let (steps, alpha) = (steps[frame], run.alpha[frame]);
        write!(
            out,
            "{frame:8} {dt:10.3} {steps:6} {step:9.3} {owed:10.3} {lost:10.3} {alpha:6.3}"
        )?;
        if let Some([x, y, z]) = followed.map(|track| track.position[frame]) {
            write!(out, "  {x:.3} {y:.3} {z:.3}")?;
        }
        let flags = [(&run.invalid, "  invalid"), (&run.skipped, "  skipped")];
        let flag = flags.iter().find(|(frames, _)| frames.binary_search(&frame).is_ok());
        writeln!(out, "{}", flag.map_or("", |(_, word)| word))?;
    }
    writeln!(
        out,
        "\n{} ran {}, which simulated {}; {} is owed and {} was lost.",
        count(steps.len(), "frame"),
        count(steps.iter().map(|steps| u64::from(*steps)).sum::<u64>(), "step"),
        duration(steps.iter().zip(step_dt).map(|(steps, step)| f64::from(*steps) * step).sum()),
        duration(owed.last().copied().unwrap_or(0.0)),
        duration(run.dropped.iter().sum()),
    )?;
    let by_hand = recording.trace.events.iter().filter_map(|event| match event.action {
        substep_model::Action::Step { ran, .. } => ran.map(u64::from),
        _ => None,
    });
    if let Some(steps) = by_hand.reduce(|sum, ran| sum + ran) {
        writeln!(out, "Besides those, the game ran {} by hand.", count(steps, "step"))?;
    }
    for track in &recording.bodies {
        if let Some([x, y, z]) = track.position.last() {
            writeln!(out, "`{}` ends at {x:.3} {y:.3} {z:.3}.", one_line(&track.name))?;
        }
    }
    Ok(())
}
