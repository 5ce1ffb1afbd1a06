//! Steps per frame, as a line of bars for each setup.

use substep_analysis::{Case, Report};
use substep_base::one_line;
use textwrap::core::display_width;

const COLUMNS: usize = 60;
const LABEL_WIDTH: usize = 20;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Of several cases, it draws those in which the lines differ.
pub(super) fn lines(report: &Report, cases: &[Case]) -> Vec<String> {
    let labels: Vec<String> = report.setups.iter().map(|setup| cut(&setup.label)).collect();
    let width = labels.iter().map(|label| display_width(label)).max().unwrap_or(0);
    let mut charts: Vec<_> = cases.iter().map(|case| (case, bars(case))).collect();
    let differs = |bars: &[String]| bars.iter().any(|line| *line != bars[0]);
    if charts.iter().any(|(_, bars)| differs(bars)) {
        charts.retain(|(_, bars)| differs(bars));
    } else {
        charts.truncate(1);
    }
    let mut lines = Vec::new();
    for (case, bars) in charts {
        lines.push(case.name.chars().take(45).collect());
        for ((label, bars), run) in labels.iter().zip(bars).zip(&case.runs) {
            let padding = " ".repeat(width - display_width(label));
            lines.push(format!("  {label}{padding} {bars} most {}", run.most_steps));
        }
    }
    lines
}

/// Each bar is the most steps of any frame in its share of the run, so no spike is lost.
fn bars(case: &Case) -> Vec<String> {
    let top = case.runs.iter().map(|run| run.most_steps).max().unwrap_or(0).max(2) as usize;
    let line = |steps: &[u32]| {
        let columns = steps.len().min(COLUMNS);
        let bar = |column: usize| {
            let share =
                &steps[column * steps.len() / columns..(column + 1) * steps.len() / columns];
            match share.iter().max() {
                Some(0) | None => '·',
                Some(&most) => BARS[(most as usize * BARS.len()).div_ceil(top) - 1],
            }
        };
        (0..columns).map(bar).collect()
    };
    case.runs.iter().map(|run| line(&run.series.most_steps)).collect()
}

/// Setups of one engine differ at the end of their names, so the start gives way.
fn cut(label: &str) -> String {
    let label = one_line(label);
    let fits = |end: &&str| display_width(end) < LABEL_WIDTH;
    match label.char_indices().map(|(at, _)| &label[at..]).rev().take_while(fits).last() {
        Some(end) if display_width(&label) > LABEL_WIDTH => format!("…{end}"),
        _ => label,
    }
}
