//! The frames that each pacer makes of a display's refreshes.

use strum::VariantNames;
use substep_core::{FramePacer, Pacer};

fn all_pacers() -> impl Iterator<Item = Pacer> {
    Pacer::VARIANTS.iter().map(|name| name.parse().unwrap())
}

fn frames(pacer: &mut FramePacer, hertz: u32, seconds: u32) -> Vec<f64> {
    (0..hertz * seconds).flat_map(|_| pacer.refresh(1.0 / f64::from(hertz))).collect()
}

/// The different lengths among `frames`, in tenths of a millisecond.
fn lengths(frames: &[f64]) -> Vec<u32> {
    let mut lengths: Vec<_> = frames.iter().map(|dt| (dt * 1e4).round() as u32).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

#[test]
fn slots_give_the_frames_that_cocos_3_8_4_ran_on_fast_displays() {
    for (hertz, expected) in [(144, [139, 208]), (75, [133, 267])] {
        let frames = frames(&mut FramePacer::new(Pacer::Slots, 60.0, 1), hertz, 10);
        assert_eq!((frames.len(), lengths(&frames)), (600, expected.to_vec()));
    }
}

#[test]
fn each_pacer_has_its_own_answer_to_a_rate_that_does_not_fit_the_display() {
    for (pacer, rate, expected) in [
        (Pacer::EveryRefresh, 50.0, &[167][..]),
        (Pacer::EveryOtherRefresh, 50.0, &[333]),
        (Pacer::EveryNthRefresh, 50.0, &[500]),
        (Pacer::Slots, 50.0, &[167, 333]),
        (Pacer::AfterInterval, 50.0, &[333]),
        (Pacer::AfterInterval, 30.0, &[333]),
        (Pacer::Timer, 50.0, &[200]),
        (Pacer::Timer, 200.0, &[50]),
        (Pacer::TimerWithVsync, 50.0, &[200]),
        (Pacer::TimerWithVsync, 200.0, &[167]),
    ] {
        let frames = frames(&mut FramePacer::new(pacer, rate, 3), 60, 1);
        assert_eq!(lengths(&frames), expected, "{pacer} at {rate}");
    }
}

#[test]
fn no_pacer_loses_time_and_each_keeps_the_rate_that_it_states() {
    for pacer in all_pacers() {
        for (hertz, rate) in [(60, 60.0), (144, 60.0), (60, 45.0), (60, 120.0), (10, 60.0)] {
            let mut running = FramePacer::new(pacer, rate, 3);
            let frames = frames(&mut running, hertz, 30);
            let context = format!("{pacer} at {rate} on {hertz} Hz");
            assert!((frames.iter().sum::<f64>() - 30.0).abs() < 0.03, "{context}");
            // Counting slots anew gives a frame more every two seconds.
            let stated = running.frames_per_second(hertz.into());
            assert!((frames.len() as f64 / 30.0 - stated).abs() <= 0.51, "{context}");
        }
    }
}

#[test]
fn timer_noise_costs_no_frames_on_a_display_of_the_same_rate() {
    let mut pacer = FramePacer::new(Pacer::Slots, 60.0, 1);
    let noise = [-0.001, 0.002, -0.001];
    assert!((0..600).all(|n| pacer.refresh(1.0 / 60.0 + noise[n % 3]).len() == 1));
}

#[test]
fn a_stall_is_one_long_frame_and_only_one_pacer_makes_up_for_it() {
    for (pacer, expected) in [(Pacer::Slots, 60), (Pacer::Timer, 60), (Pacer::SlotsCatchingUp, 89)]
    {
        let mut running = FramePacer::new(pacer, 60.0, 1);
        assert_eq!(running.refresh(0.5).collect::<Vec<_>>(), [0.5]);
        assert_eq!(frames(&mut running, 144, 1).len(), expected, "{pacer}");
    }
}

#[test]
fn a_new_rule_keeps_the_time_that_is_waiting() {
    let mut pacer = FramePacer::new(Pacer::Slots, 1.0, 1);
    assert_eq!(pacer.refresh(0.25).len(), 0);
    pacer.set_rule(&FramePacer::new(Pacer::EveryRefresh, 1.0, 1));
    assert_eq!(pacer.refresh(0.25).next(), Some(0.5));
}

#[test]
fn odd_times_and_rates_leave_a_pacer_running() {
    for pacer in all_pacers() {
        for rate in [60.0, 0.0, -1.0, f64::NAN, f64::INFINITY, 1e300] {
            let mut running = FramePacer::new(pacer, rate, 0);
            let before = running.clone();
            for dt in [f64::NAN, f64::INFINITY, -1.0] {
                assert_eq!(running.refresh(dt).len(), 1);
            }
            assert_eq!(running, before);
            assert!(running.refresh(1e280).len() <= 1);
            let after = frames(&mut running, 60, 1).len();
            assert!((30..=1000).contains(&after), "{pacer} at {rate}: {after}");
        }
    }
}
