//! Snapshots of reports.
#![no_main]

use substep_analysis::Snapshot;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(snapshot) = Snapshot::parse("fuzz", &String::from_utf8_lossy(bytes)) {
        let again =
            Snapshot::parse("again", &snapshot.to_string()).expect("what we write, we read");
        assert_eq!(snapshot.changes(&again), [""; 0]);
    }
});
