//! A report's behaviour, without its wording, as a TOML text to keep in version control.
//!
//! Stored snapshots must open in every later release: only ever add optional keys to format 1.

use std::fmt;

use substep_base::Source;
use substep_compat::Error;
use substep_compat::support::{Node, Table, parse_toml};

use crate::{Outcome, Report};

const FORMAT: f64 = 1.0;
const HEADER: &str = "# A substep snapshot. To accept a change, run the same diff with --update.";
/// Metres. Other machines' rounding may move a body a little.
const POSITION_TOLERANCE: f64 = 0.002;
const FIGURES: [&str; 6] = ["frames", "steps", "most_steps", "simulated", "backlog", "dropped"];

/// What each setup did in each case of a [`Report`].
///
/// Names are kept for the reader and never compared, so renaming a file fails no snapshot.
///
/// ```
/// use substep_analysis::{Diff, Setup, Snapshot};
/// use substep_compat::Profile;
///
/// let setups = [Setup::from(Profile::builtin("cocos")?), Profile::builtin("unity")?.into()];
/// let report = Diff::new(&setups).run()?;
/// let stored = Snapshot::parse("port.snap", &report.to_string())?;
/// assert!(stored.changes(&Snapshot::of(&report)).is_empty());
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq)]
struct Run {
    case: String,
    setup: String,
    /// In the order of [`FIGURES`].
    figures: [f64; 6],
    pattern: String,
    digest: String,
    bodies: Vec<(String, [f64; 3])>,
}

impl Snapshot {
    /// The snapshot of `report`.
    pub fn of(report: &Report) -> Self {
        let runs = report.cases.iter().flat_map(|case| {
            let outcomes = case.runs.iter().zip(&report.setups);
            outcomes.map(|(outcome, setup)| Run::of(&case.name, &setup.name, outcome))
        });
        Self { runs: runs.collect() }
    }

    /// Reads a stored snapshot. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let source = Source::new(name, text.trim_start_matches('\u{feff}'));
        let mut newer = false;
        let parsed = parse_toml(&source, |file| {
            let format = file.require("format", "1")?;
            let found = format.number()?;
            newer = found > FORMAT;
            if found != FORMAT {
                let message =
                    format!("this snapshot has format {found}, and this release reads {FORMAT}");
                return Err(format.locate(Error::new(message)));
            }
            let runs = file.require("run", "[]")?.list()?;
            runs.iter().map(|run| Run::read(&run.table()?)).collect()
        });
        parsed.map(|runs| Self { runs }).map_err(|error| match newer {
            true => error.with_help("update substep to a newer release"),
            false => error
                .with_help("restore the snapshot, or delete it and make it again with `--update`"),
        })
    }

    /// Whether `text` can be overwritten without loss: it is empty, or a snapshot of a known
    /// format, even a damaged one.
    #[doc(hidden)]
    pub fn may_replace(text: &str) -> bool {
        let has = |wanted: &str| text.lines().take(8).any(|line| line.trim() == wanted);
        text.trim().is_empty() || (has(HEADER) && has(&format!("format = {FORMAT}")))
    }

    /// How `now` differs from this snapshot, a line each; empty where behaviour is the same.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.runs.len() != now.runs.len() {
            let (before, after) = (self.runs.len(), now.runs.len());
            lines.push(format!("the snapshot has {before} runs and this diff has {after}: the setups or the traces are others"));
            return lines;
        }
        for (before, after) in self.runs.iter().zip(&now.runs) {
            let changes = before.changes(after);
            if !changes.is_empty() {
                lines.push(format!("{}, {}: {}", after.case, after.setup, changes.join("; ")));
            }
        }
        lines
    }
}

impl Run {
    fn of(case: &str, setup: &str, outcome: &Outcome) -> Self {
        // Adding 0 turns -0 into 0.
        let rounded =
            |value: f64, scale: f64| (value.clamp(-1e15, 1e15) * scale).round() / scale + 0.0;
        let runs = outcome.detail.pattern.iter().map(|(steps, frames)| match frames {
            1 => steps.to_string(),
            _ => format!("{steps}x{frames}"),
        });
        let ends = outcome.end_positions.iter();
        Self {
            case: case.to_owned(),
            setup: setup.to_owned(),
            figures: [
                outcome.frames as f64,
                outcome.steps as f64,
                outcome.most_steps.into(),
                rounded(outcome.simulated_time, 1e6),
                rounded(outcome.backlog, 1e6),
                rounded(outcome.dropped, 1e6),
            ],
            pattern: runs.collect::<Vec<_>>().join(" "),
            digest: format!("{:016x}", outcome.detail.digest),
            bodies: ends.map(|(name, at)| (name.clone(), at.map(|x| rounded(x, 1e3)))).collect(),
        }
    }

    fn read(table: &Table<'_>) -> Result<Self, Error> {
        let text = |key| table.require(key, "\"...\"")?.string();
        let mut figures = [0.0; 6];
        for (figure, key) in figures.iter_mut().zip(FIGURES) {
            *figure = table.require(key, "0")?.number()?;
        }
        let body = |node: &Node<'_>| {
            let body = node.table()?;
            let end = body.require("end", "[0, 0, 0]")?;
            let position = end
                .value()?
                .as_vector()
                .ok_or_else(|| end.mismatch("three numbers", "[0, 0, 0]"))?;
            Ok((body.require("name", "\"...\"")?.string()?, position))
        };
        let bodies = table.optional("bodies", Node::list)?.unwrap_or_default();
        Ok(Self {
            case: text("case")?,
            setup: text("setup")?,
            figures,
            pattern: text("pattern")?,
            digest: text("digest")?,
            bodies: bodies.iter().map(body).collect::<Result<_, Error>>()?,
        })
    }

    fn changes(&self, now: &Self) -> Vec<String> {
        let figures = FIGURES.iter().zip(self.figures.iter().zip(&now.figures));
        let mut changes: Vec<String> = figures
            .filter(|(_, (before, after))| before != after)
            .map(|(key, (before, after))| format!("{key} {before} -> {after}"))
            .collect();
        if let Some((frame, before, after)) = first_other_count(&self.pattern, &now.pattern) {
            changes.push(format!("frame {frame} ran {before} and now runs {after} steps"));
        } else if changes.is_empty() && (self.digest != now.digest || self.pattern != now.pattern) {
            changes.push("the steps have another length, or fall in other frames".into());
        }
        if self.bodies.len() != now.bodies.len() {
            changes.push(format!("bodies {} -> {}", self.bodies.len(), now.bodies.len()));
        }
        let moved = self.bodies.iter().zip(&now.bodies).filter(|((_, before), (_, after))| {
            before
                .iter()
                .zip(after)
                .any(|(a, b)| (a - b).abs() > POSITION_TOLERANCE + a.abs() * 1e-5)
        });
        changes.extend(moved.take(5).map(|((_, before), (name, after))| {
            format!("`{name}` ended at {before:?} and now ends at {after:?}")
        }));
        changes
    }
}

/// The first frame in which two patterns have other counts, and those counts.
fn first_other_count<'a>(before: &'a str, after: &'a str) -> Option<(u64, &'a str, &'a str)> {
    let runs = |pattern: &'a str| {
        pattern.split(' ').map(|run| match run.split_once('x') {
            Some((steps, frames)) => (steps, frames.parse::<u32>().unwrap_or(0)),
            None => (run, 1),
        })
    };
    let (mut before, mut after) = (runs(before), runs(after));
    let (mut a, mut b, mut frame) = (before.next()?, after.next()?, 0);
    while a.0 == b.0 {
        let shared = a.1.min(b.1);
        frame += u64::from(shared);
        a = if a.1 == shared { before.next()? } else { (a.0, a.1 - shared) };
        b = if b.1 == shared { after.next()? } else { (b.0, b.1 - shared) };
    }
    Some((frame, a.0, b.0))
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // JSON's escapes are all TOML's too, but TOML also wants DEL escaped.
        let quoted = |text: &str| serde_json::json!(text).to_string().replace('\u{7f}', "\\u007f");
        writeln!(f, "{HEADER}\nformat = {FORMAT}")?;
        for run in &self.runs {
            writeln!(f, "\n[[run]]\ncase = {}\nsetup = {}", quoted(&run.case), quoted(&run.setup))?;
            for (key, figure) in FIGURES.iter().zip(run.figures) {
                writeln!(f, "{key} = {figure}")?;
            }
            writeln!(f, "pattern = {}\ndigest = {}", quoted(&run.pattern), quoted(&run.digest))?;
            if !run.bodies.is_empty() {
                writeln!(f, "bodies = [")?;
                for (name, end) in &run.bodies {
                    writeln!(f, "  {{ name = {}, end = {end:?} }},", quoted(name))?;
                }
                writeln!(f, "]")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Snapshot::of(self).fmt(f)
    }
}
