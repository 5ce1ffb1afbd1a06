//! Traces and captures, in every format.
#![no_main]

use substep_import::trace::{Options, read_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut chosen = Options::default();
    (chosen.process, chosen.column) = (Some("1".into()), Some("2".into()));
    for options in [Options::default(), chosen] {
        match read_from("fuzz", bytes, &options) {
            Ok(capture) => assert!(!capture.trace.dt.is_empty()),
            Err(error) => assert!(error.file().is_some() && error.help().is_some(), "{error}"),
        }
    }
});
