//! The `Runs` of a CapFrameX capture.

use serde::de::{MapAccess, SeqAccess};
use substep_base::Error;

use super::lists::Lists;
use crate::trace::names;
use crate::trace::options::Options;
use crate::trace::series::Series;
use crate::trace::text::Text;
use crate::trace::walk::{Walk, Walker, skip_value};

const COLUMN: &str = "MsBetweenPresents";

pub(super) struct CapFrameX<'a> {
    options: &'a Options,
    /// From `Info`.
    process: Option<String>,
    pub(super) lists: Lists<'a>,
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

    pub(super) fn info(&mut self) -> impl Walker {
        Info(&mut self.process)
    }

    pub(super) fn finish(self, text: &Text<'_>) -> Result<Series, Error> {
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
        let mut series = self.lists.finish("CapFrameX", None, text)?;
        series.process = chosen.map(|run| format!("run {run}")).or(self.process);
        if runs > 1 && chosen.is_none() {
            let warning =
                format!("joined the capture's {runs} runs; `--process 1` takes the first");
            series.warnings.push(warning);
        }
        Ok(series)
    }
}

/// The list under `Runs`, and each run in it.
impl Walker for &mut CapFrameX<'_> {
    fn list<'de, A: SeqAccess<'de>>(self, mut runs: A) -> Result<(), A::Error> {
        while runs.next_element_seed(Walk(&mut *self))?.is_some() {}
        Ok(())
    }

    fn object<'de, A: MapAccess<'de>>(self, mut run: A) -> Result<(), A::Error> {
        while let Some(key) = run.next_key::<String>()? {
            let has_frames = names::fold(&key) == "capturedata";
            self.runs += usize::from(has_frames);
            if has_frames && self.chosen_run().is_none_or(|chosen| chosen == self.runs) {
                run.next_value_seed(Walk(self.lists.value()))?;
            } else {
                skip_value(&mut run)?;
            }
        }
        Ok(())
    }
}

/// Takes the process's name.
struct Info<'a>(&'a mut Option<String>);

impl Walker for Info<'_> {
    fn object<'de, A: MapAccess<'de>>(self, mut info: A) -> Result<(), A::Error> {
        while let Some(key) = info.next_key::<String>()? {
            if key.eq_ignore_ascii_case("ProcessName") {
                let name: serde_json::Value = info.next_value()?;
                *self.0 = name.as_str().map(names::short).filter(|name| !name.is_empty());
            } else {
                skip_value(&mut info)?;
            }
        }
        Ok(())
    }
}
