//! Endless input ends in a refusal.

use std::io::{self, Read};

use insta::assert_snapshot;
use substep_import::trace::{Options, read_from};

struct Endless {
    block: Vec<u8>,
    at: usize,
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.block[self.at..]).read(buffer)?;
        self.at = (self.at + count) % self.block.len();
        Ok(count)
    }
}

fn refusal(start: &str, repeated: &str) -> String {
    let endless = Endless { block: repeated.repeat(4096).into_bytes(), at: 0 };
    let error = read_from("stdin", start.as_bytes().chain(endless), &Options::default());
    error.unwrap_err().message().to_owned()
}

#[test]
fn endless_input_is_refused() {
    let comment = format!("# {}\n", "x".repeat(200));
    let refusals = [
        refusal("", "\0"),
        refusal("", "y\n"),
        refusal("", "1"),
        refusal("dt\n16\n", &comment),
        refusal("dt,note\n16,a\n17,b\n16,\"", &comment),
        refusal("{\"dt\": [1], \"other\": ", "["),
    ];
    assert_snapshot!(refusals.join("\n"), @"
    this is a binary file, or UTF-16 without a byte-order mark, which substep does not read
    found no frame times in the file
    no line with a time ends in the first 1 MiB
    the text is over the limit of 4 MiB without a frame
    the text is over the limit of 4 MiB without a frame
    the text is over the limit of 16 MiB without a value
    ");
}

#[test]
fn there_is_a_limit_of_processes() {
    let rows: String = (0..10_001).map(|id| format!("{id},16\n")).collect();
    let refusal = crate::refused(format!("ProcessID,MsBetweenPresents\n{rows}"), "");
    assert!(refusal.starts_with("the capture is over the limit of 10000 processes"));
}
