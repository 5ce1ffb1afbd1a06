//! The `Runs` of a CapFrameX capture.

use substep_compat::Error;

use super::lists::Lists;
use crate::trace::json::Json;
use crate::trace::series::Series;
use crate::trace::{Options, names};

const COLUMN: &str = "MsBetweenPresents";

pub(super) struct CapFrameX<'a> {
    options: &'a Options,
    /// From `Info`.
    process: Option<String>,
    lists: Lists<'a>,
    /// The runs with `CaptureData`.
    pub(super) runs: usize,
}

impl<'a> CapFrameX<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let lists = Lists::new(Some(options.column.as_deref().unwrap_or(COLUMN)));
        Self { options, process: None, lists, runs: 0 }
    }

    /// `--process 2` takes the second run alone.
    fn chosen_run(&self) -> Option<usize> {
        self.options.process.as_ref()?.parse().ok()
    }

    pub(super) fn read_info(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        json.entries(|json, key| {
            if !key.eq_ignore_ascii_case("ProcessName") || json.peek()? != b'"' {
                return json.skip();
            }
            self.process = json.value()?.as_str().map(names::short).filter(|n| !n.is_empty());
            Ok(())
        })
    }

    pub(super) fn read_runs(&mut self, json: &mut Json<'_>) -> Result<(), Error> {
        json.items(|json| {
            json.entries(|json, key| {
                if names::fold(key) != "capturedata" {
                    return json.skip();
                }
                self.runs += 1;
                match self.chosen_run().is_none_or(|run| run == self.runs) {
                    true => self.lists.read(json, ""),
                    false => json.skip(),
                }
            })
        })
    }

    pub(super) fn finish(self) -> Result<Series, Error> {
        let (runs, chosen) = (self.runs, self.chosen_run());
        let other_process = match (&self.options.process, &self.process) {
            (Some(wanted), Some(own)) => !names::fold(own).contains(&names::fold(wanted)),
            _ => false,
        };
        if chosen.map_or(other_process, |run| run == 0 || run > runs) {
            let wanted = names::short(self.options.process.as_deref().unwrap_or_default());
            return Err(Error::new(format!("the capture has no process or run `{wanted}`"))
                .with_help(format!("leave `--process` out, or give a run from 1 to {runs}")));
        }
        let mut series = self.lists.finish("CapFrameX")?;
        series.process = chosen.map(|run| format!("run {run}")).or(self.process);
        if runs > 1 && chosen.is_none() {
            let warning =
                format!("joined the capture's {runs} runs; `--process 1` takes the first");
            series.warnings.push(warning);
        }
        Ok(series)
    }
}
