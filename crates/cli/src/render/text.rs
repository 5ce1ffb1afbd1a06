//! A document as text that fits 100 columns.

use comfy_table::{CellAlignment, ContentArrangement, presets};
use substep_base::one_line;
use textwrap::{Options, WordSplitter};

use super::{Block, Document, Point, Table};

const WIDTH: u16 = 100;

pub(super) fn render(document: &Document) -> String {
    let mut text = String::new();
    let mut gap = "";
    for block in document.blocks() {
        let lines = match block {
            Block::Heading(heading) | Block::Paragraph(heading) => wrap(heading, "", ""),
            Block::List(items) => {
                items.iter().flat_map(|item| wrap(item, "  - ", "    ")).collect()
            }
            Block::Points(points) => points.iter().zip(1..).flat_map(numbered).collect(),
            Block::Table(table) => tabulate(table),
            Block::Code(lines) | Block::Chart(lines) => {
                lines.iter().map(|line| format!("  {}", one_line(line))).collect()
            }
        };
        text += gap;
        lines.iter().for_each(|line| text += &format!("{}\n", line.trim_end()));
        gap = if matches!(block, Block::Heading(_)) { "" } else { "\n" };
    }
    text
}

fn numbered((point, number): (&Point, usize)) -> Vec<String> {
    let details = point.details.iter().flat_map(|detail| wrap(detail, "     ", "       "));
    wrap(&point.text, &format!("{number:3}. "), "     ").into_iter().chain(details).collect()
}

fn wrap(text: &str, first: &str, later: &str) -> Vec<String> {
    let options = Options::new(WIDTH.into())
        .initial_indent(first)
        .subsequent_indent(later)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&one_line(text), options).into_iter().map(String::from).collect()
}

fn tabulate(source: &Table) -> Vec<String> {
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(WIDTH)
        .set_header(source.columns().map(|(title, _)| title))
        .add_rows(source.rows.iter().map(|row| row.iter().map(|cell| one_line(cell))));
    for (column, (_, figures)) in table.column_iter_mut().zip(source.columns()) {
        column.set_padding((2, 0));
        if figures {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().collect()
}
