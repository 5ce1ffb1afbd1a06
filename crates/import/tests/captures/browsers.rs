//! Chrome's performance trace.

use std::io::Write;

use insta::assert_snapshot;

use crate::{clean, refused, warned};

/// Events of one process, by name and millisecond.
fn events(pid: u32, events: &[(&str, u32)]) -> String {
    let event = |(name, ms): &(&str, u32)| {
        let ts = (9000 + ms) * 1000;
        format!(r#"{{"args":{{"ts":1}},"name":"{name}","ph":"X","pid":{pid},"tid":1,"ts":{ts}}},"#)
    };
    events.iter().map(event).collect()
}

fn trace(events: &str) -> String {
    format!(r#"{{"metadata":{{"source":"DevTools"}},"traceEvents":[{events}]}}"#)
}

const FIRE: &str = "FireAnimationFrame";
const MAIN: &str = "BeginMainThreadFrame";

#[test]
fn callbacks_are_sorted_and_the_displays_ticks_ignored() {
    let all =
        events(5, &[(FIRE, 66), ("BeginFrame", 32), (FIRE, 0), ("BeginFrame", 48), (FIRE, 16)]);
    assert_snapshot!(clean(trace(&all), "", &[16.0, 50.0]), @"Chrome trace, process 5, `FireAnimationFrame`, timestamps in us, 2 frames, 30.3 fps");
    clean(format!("[{all}]"), "", &[16.0, 50.0]);
    clean(trace(&all), "--column BeginFrame", &[16.0]);
    assert_snapshot!(warned(format!("[{all}{{\"name\":\"Fi"), "", &[16.0, 50.0]), @"the JSON is cut short; read the frames before the cut");
}

#[test]
fn several_callbacks_in_a_frame_count_once() {
    let all = events(5, &[(MAIN, 0), (FIRE, 1), (FIRE, 9), (MAIN, 20), (FIRE, 21), (FIRE, 29)]);
    assert!(clean(trace(&all), "", &[20.0]).contains(MAIN));
}

#[test]
fn two_animating_pages_need_a_choice() {
    let idle = events(4, &[(MAIN, 0), (MAIN, 100)]);
    let game = idle + &events(5, &[(FIRE, 0), (FIRE, 16)]);
    clean(trace(&game), "", &[16.0]);
    let both = trace(&(game + &events(6, &[(FIRE, 0), (FIRE, 33)])));
    assert_snapshot!(refused(&both, ""), @"
    the capture mixes several sources of frames:
      process 5, thread 1: 1 frame
      process 6, thread 1: 1 frame
     --> capture
      = help: choose one, as in `--process 5`
    ");
    clean(both, "--process 6", &[33.0]);
}

#[test]
fn a_trace_may_be_gzipped() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(trace(&events(5, &[(FIRE, 0), (FIRE, 16)])).as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    clean(&packed, "", &[16.0]);
    assert_snapshot!(refused(&packed[..packed.len() / 2], ""), @"
    the gzip file is damaged or cut short
     --> capture
      = help: save it again
    ");
}
