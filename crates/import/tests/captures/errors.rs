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
    assert_snapshot!(files.map(|file| refused(file, "")).join("\n\n"), @r#"
    the capture has no frames
     --> capture
      = help: capture again while the game runs, or give a list with one frame time a line

    the capture has no frames
     --> capture
      = help: capture again while the game runs, or give a list with one frame time a line

    found no frame times in the file
     --> capture
      = help: give a profiler's log of every frame, a JSON trace, or a list with one time a line

    this is the summary of a capture, and has no frames
     --> capture
      = help: give the log that the tool wrote beside it, with one row a frame

    the file holds frame rates, not the time of each frame
     --> capture
      = help: log each frame's duration; in FRAPS, tick `Frametimes`

    the capture has no frames
     --> capture
      = help: capture again while the game runs, or give a list with one frame time a line

    no frame of the capture is longer than 0
     --> capture
      = help: capture again, or choose other numbers with `--column`

    this is a spreadsheet or a zip archive, which substep does not read
     --> capture
      = help: save the sheet as CSV, or unpack the archive

    this is a Git LFS pointer, which substep does not read
     --> capture
      = help: run `git lfs pull`

    the capture has no frames
     --> capture
      = help: capture again while the game runs, or give a list with one frame time a line

    the capture has no frames
     --> capture
      = help: capture again while the game runs, or give a list with one frame time a line

    the trace has no frames: it lacks `FireAnimationFrame` events
     --> capture
      = help: record in the Performance panel while the game runs in a visible tab

    the trace has no frames in `dt`
     --> capture
      = help: give each frame's seconds, as in `{"dt": [0.016, 0.017]}`
    "#);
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
    assert_snapshot!(files.map(|file| refused(file, "")).join("\n\n"), @"
    this JSON is cut short
     --> capture:2
      = help: restore the file, or save it again

    `dt[1]` must be a number
     --> capture:2
      = help: mend that entry

    this is not valid JSON: expected `,` or `]`
     --> capture:1
      = help: mend it there, or save the file again

    the key `dt` is there twice
     --> capture:1
      = help: remove one of them

    an event is at frame 1, but the last frame is 0
     --> capture:2
      = help: frames count from 0; move the event, or add frames to `dt`

    unknown event key `sett`
     --> capture:1
      = help: did you mean `set`?

    a frame time must be a number, found `slow`
     --> capture:3
      = help: mend that entry
    ");
}
