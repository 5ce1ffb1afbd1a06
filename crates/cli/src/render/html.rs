//! A diff's report as one page that needs no network.

mod data;

use askama::Template;
use substep_analysis::Report;
use substep_base::one_line;
use substep_compat::Error;

use super::{Block, Document, diff, spans};

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    title: String,
    verdict: String,
    causes: String,
    details: String,
    data: String,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Blocks<'a> {
    blocks: &'a [Block],
}

impl Blocks<'_> {
    fn spans(&self, text: &str) -> Vec<(String, bool)> {
        spans(text).into_iter().map(|(part, is_code)| (one_line(part), is_code)).collect()
    }
}

pub(crate) fn report_page(report: &Report) -> Result<String, Error> {
    page(report).map_err(|cause| Error::new(format!("cannot write HTML: {cause}")))
}

fn page(report: &Report) -> askama::Result<String> {
    let render = |document: &Document| Blocks { blocks: document.blocks() }.render();
    // The page has plots instead.
    let mut details = diff::details(report);
    if let Some(chart) = details.blocks.iter().position(|block| matches!(block, Block::Chart(_))) {
        details.blocks.drain(chart - 1..=chart);
    }
    let page = Page {
        title: diff::title(report),
        verdict: render(&diff::headlines(report))?,
        causes: render(&diff::causes(report))?,
        details: render(&details)?,
        // With no `<` left in it, no name can end the script element.
        data: data::of(report).to_string().replace('<', "\\u003c"),
    };
    Ok(page.render()? + "\n")
}
