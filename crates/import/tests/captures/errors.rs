//! Files with no frames to give.

use insta::assert_snapshot;

use crate::refused;

#[test]
fn a_file_without_frames_says_what_it_is() {
    let files: [&[u8]; 13] = [
        b"",
        b"Application,ProcessID,SwapChainAddress,MsBetweenPresents\n",
        b"Dear diary, nothing ran today.\n",
        b"Frames, Time (ms), Min, Max, Avg\n 600, 10000, 58, 61, 60.000\n",
        b"FPS\n60\n59\n",
        b"Applications Graphics Acceleration Info:\nTotal frames rendered: 0\n",
        b"0\n0\n0\n",
        b"PK\x03\x04\x14\x00",
        b"version https://git-lfs.github.com/spec/v1\nsize 120\n",
        b"[]",
        br#"{"name": "game", "version": 3}"#,
        br#"{"traceEvents": [{"name": "BeginFrame", "ts": 1}]}"#,
        br#"{"dt": []}"#,
    ];
    assert_snapshot!(files.map(|file| refused(file, "")).join("\n\n"), @"");
}

#[test]
fn a_damaged_trace_names_the_place() {
    let files = [
        "{\"dt\": [0.016,\n 0.01",
        "{\"dt\": [0.016,\n \"slow\"]}",
        "{\"dt\": [0.016 0.016]}",
        "{\"dt\": [0.016], \"dt\": [0.02]}",
        "{\"dt\": [0.016],\n \"events\": [{\"frame\": 1, \"reset\": true}]}",
        "{\"dt\": [0.016], \"events\": [{\"frame\": 0, \"sett\": {}}]}",
        "[16,\n 17,\n \"slow\"]",
    ];
    assert_snapshot!(files.map(|file| refused(file, "")).join("\n\n"), @"");
}
