//! `substep verify`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use substep_analysis::words::count;
use substep_analysis::{Mismatch, verify};
use substep_base::Source;
use substep_compat::{Error, Profile};
use substep_import::trace::read_recording;

use super::Verdict;
use crate::input::setup::SetupOptions;
use crate::render::{Document, FormatOption};
use crate::terminal;

const EXAMPLES: &str = "Examples:
  substep verify cocos recording.json
  substep verify my-engine.toml recordings/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A built-in preset, a preset file or a project. A recording's own settings go on top
    setup: String,
    /// Recordings or trajectories, or folders of them
    #[arg(required = true, value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    options: SetupOptions,
    #[command(flatten)]
    format: FormatOption,
}

#[derive(Serialize)]
struct Checked {
    file: String,
    frames: usize,
    ok: bool,
    mismatch: Option<Mismatch>,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Error> {
    let setup = args.options.setup(&args.setup)?;
    let mut results = Vec::new();
    for path in &args.recordings {
        for file in files(path)? {
            results.push(check(&setup.profile, &file)?);
        }
    }
    let held = results.iter().filter(|result| result.ok).count();
    let all = count(results.len(), "recording");
    let mut document = Document::default();
    document.heading(format!("{} reproduces {held} of {all}", setup.name));
    document.list(results.iter().map(line));
    let ok = held == results.len();
    args.format.print(&document, &json!({ "ok": ok, "recordings": results }))?;
    Ok(Verdict::failed_if(!ok))
}

fn files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = path.display().to_string();
    let entries = path.read_dir().and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| Source::unreadable(&name, &cause))?;
    files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
    files.sort();
    match files.is_empty() {
        true => Err(Error::new("the folder holds no .json file")
            .in_file(name)
            .with_help("name the recordings, or the folder that holds them")),
        false => Ok(files),
    }
}

fn check(profile: &Profile, path: &Path) -> Result<Checked, Error> {
    let file = path.display().to_string();
    terminal::stage(&format!("verifying {file}"));
    let recording = read_recording(path)?;
    if let (Some(recorded), Some(base)) = (&recording.preset, profile.base())
        && recorded != base
    {
        terminal::note(&format!("{file} was recorded for `{recorded}`, not `{base}`"));
    }
    let mismatch = verify(profile, &recording)?;
    Ok(Checked { file, frames: recording.trace.dt.len(), ok: mismatch.is_none(), mismatch })
}

fn line(Checked { file, frames, mismatch, .. }: &Checked) -> String {
    match mismatch {
        None => format!("ok: {file} ({})", count(*frames, "frame")),
        Some(Mismatch { frame, field, recorded, replayed, .. }) => format!(
            "FAILED: {file}: at frame {frame}, `{field}` is {recorded} in the recording and \
             {replayed} in the replay"
        ),
    }
}
