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
    let events = events.trim_end_matches(',');
    format!(r#"{{"metadata":{{"source":"DevTools"}},"traceEvents":[{events}]}}"#)
}

const FIRE: &str = "FireAnimationFrame";
const MAIN: &str = "BeginMainThreadFrame";

#[test]
fn callbacks_are_sorted_and_the_displays_ticks_ignored() {
    let all =
        events(5, &[(FIRE, 66), ("BeginFrame", 32), (FIRE, 0), ("BeginFrame", 48), (FIRE, 16)]);
    assert_snapshot!(clean(trace(&all), "", &[16.0, 50.0]), @"Chrome trace, process 5, `FireAnimationFrame`, timestamps in us, 2 frames, 30.3 fps");
    clean(format!("[{}]", all.trim_end_matches(',')), "", &[16.0, 50.0]);
    clean(trace(&all), "--column BeginFrame", &[16.0]);
    assert_snapshot!(warned(format!("[{all}{{\"name\":\"Fi"), "", &[16.0, 50.0]), @"the JSON is cut short; read the frames before the cut");
}

#[test]
fn several_callbacks_in_a_frame_count_once() {
    let all = events(5, &[(MAIN, 0), (FIRE, 1), (FIRE, 9), (MAIN, 20), (FIRE, 21), (FIRE, 29)]);
    assert!(clean(trace(&all), "", &[20.0]).contains(MAIN));
}

/// A page on a display with a refresh each `period` ms. It draws at the refreshes that `draws`.
fn page(period: u32, draws: impl Fn(u32) -> bool) -> String {
    let refresh = |index: u32| {
        let ms = index * period;
        let draw = events(5, &[("DrawFrame", ms + 4)]).replace("\"tid\":1", "\"tid\":2");
        events(5, &[(MAIN, ms), (FIRE, ms + 1)]) + if draws(index) { &draw } else { "" }
    };
    trace(&(0..=40).map(refresh).collect::<String>())
}

#[test]
fn under_a_games_own_frame_limit_the_draws_are_its_frames() {
    let every_other = page(16, |refresh| refresh % 2 == 0);
    assert_snapshot!(warned(&every_other, "", &[32.0; 20]), @"only some of the page's callbacks draw, as under a game's own frame limit, so the draws are read; `--column FireAnimationFrame` takes them all");
    clean(every_other, "--column FireAnimationFrame", &[16.0; 40]);
    warned(page(13, |refresh| refresh % 5 != 4), "", &[13.0, 13.0, 13.0, 26.0].repeat(8));
}

#[test]
fn a_still_picture_or_a_dropped_draw_is_no_frame_limit() {
    clean(page(16, |refresh| !(10..30).contains(&refresh)), "", &[16.0; 40]);
    clean(page(16, |refresh| refresh != 7 && refresh != 21), "", &[16.0; 40]);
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
