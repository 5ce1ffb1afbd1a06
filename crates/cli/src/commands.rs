//! One module for each command.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod port;
pub(crate) mod presets;
pub(crate) mod run;
pub(crate) mod show;
mod snapshot;
pub(crate) mod verify;

use clap::CommandFactory;
use substep_compat::Error;

use crate::args::{Cli, Command};
use crate::output;

/// How a command ended on good input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

pub(crate) fn run(command: Command) -> Result<Verdict, Error> {
    match command {
        Command::Verify(args) => return verify::run(&args),
        Command::Diff(args) => return diff::run(&args),
        Command::Check(args) => return check::run(&args),
        Command::Presets(args) => presets::run(&args)?,
        Command::Show(args) => show::run(&args)?,
        Command::Run(args) => run::run(&args)?,
        Command::Import(args) => import::run(&args)?,
        Command::Export(args) => export::run(&args)?,
        Command::Port(args) => port::run(&args)?,
        Command::Schema { .. } => output::print(substep_presets::SCHEMA)?,
        Command::Completions { shell } => {
            // clap_complete panics where it cannot write, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "substep", &mut script);
            output::stream(|out| out.write_all(&script))?;
        }
    }
    Ok(Verdict::Passed)
}
