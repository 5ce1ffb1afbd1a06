//! A mend is what a person would type, and it works on frames that did not choose it.

use serde_json::{Value as Json, json};
use substep_analysis::{Check, Finding, Hazard, Mend, builtin_trace, replay};
use substep_compat::{Origin, Profile};
use substep_model::Trace;

use super::{finding, findings};
use crate::support::Folder;

/// Twenty seconds that no built-in trace has: each frame ends up to 1% of a frame early or late,
/// and the first is half as long again, so that the backlog sits elsewhere in a step.
pub(crate) fn unseen_frames(rate: f64) -> Trace {
    let end = |frame: u32| (f64::from(frame) + 0.01 * f64::from(frame * frame % 1009).sin()) / rate;
    let mut dt: Vec<f64> = (0..(rate * 20.0) as u32).map(|it| end(it + 1) - end(it)).collect();
    dt[0] *= 1.37;
    Trace::new("unseen", dt)
}

/// Each frame's steps, and the simulated seconds for each real one.
pub(crate) fn played(profile: &Profile, trace: Trace) -> (Vec<u32>, f64) {
    let run = replay(profile, trace, None).unwrap().recording;
    let steps = run.steps.unwrap();
    let lengths = steps.iter().zip(run.step_dt.unwrap());
    let simulated: f64 = lengths.map(|(steps, length)| f64::from(*steps) * length).sum();
    (steps, simulated / run.trace.dt.iter().sum::<f64>())
}

fn mended(profile: &Profile, mend: &Mend) -> Profile {
    let changes: Vec<_> =
        mend.settings.iter().map(|it| (it.setting.as_str(), it.value.clone())).collect();
    let mut mended = profile.clone();
    mended.update(&changes, &Origin::Code).unwrap();
    mended
}

fn replayed(findings: &[Finding], hazard: Hazard) -> impl Iterator<Item = &Mend> {
    let found = findings.iter().filter(move |finding| finding.id == hazard);
    found.flat_map(|finding| &finding.mends).filter(|mend| mend.replayed)
}

fn presets() -> impl Iterator<Item = Profile> {
    Profile::builtin_names().map(|name| Profile::builtin(name).unwrap())
}

#[test]
fn a_mend_for_the_wrong_speed_keeps_real_time_on_other_frames() {
    let mut tried = 0;
    for profile in presets() {
        for rate in [4, 7, 24, 45] {
            let trace = builtin_trace(&format!("steady-{rate}")).unwrap();
            let findings = Check::new(&profile).trace(&trace).run().unwrap();
            for mend in replayed(&findings, Hazard::SlowMotion) {
                let (_, speed) = played(&mended(&profile, mend), unseen_frames(rate.into()));
                assert!(
                    (speed - 1.0).abs() < 0.05,
                    "{} at {rate}: {} gives {speed}",
                    profile.name(),
                    mend.text
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 20, "{tried}");
}

#[test]
fn a_step_that_mends_a_beat_runs_evenly_on_other_frames() {
    let mut tried = 0;
    for profile in presets() {
        for hertz in [45.0, 75.0, 144.0] {
            let findings = Check::new(&profile).display(hertz).run().unwrap();
            let mended = replayed(&findings, Hazard::RateBeat).map(|mend| mended(&profile, mend));
            for mended in mended.filter(|it| it.config().step != profile.config().step) {
                let (steps, _) = played(&mended, unseen_frames(hertz));
                let settled = &steps[steps.len() / 2..];
                assert!(
                    settled.iter().all(|it| *it == settled[0]),
                    "{} at {hertz}",
                    profile.name()
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 15, "{tried}");
}

#[test]
fn every_finding_has_a_mend_and_every_number_in_one_is_short() {
    let traces = ["jitter-8", "hitch", "slow-motion", "jitter-120"].map(builtin_trace);
    for profile in presets() {
        for trace in &traces {
            let check = Check::new(&profile).trace(trace.as_ref().unwrap()).step_cost(0.025);
            for finding in check.run().unwrap() {
                assert!(!finding.mends.is_empty(), "{finding:?}");
                for change in finding.mends.iter().flat_map(|mend| &mend.settings) {
                    let digits = |number: f64| format!("{number:e}").find('e').unwrap() - 1;
                    let is_short = change
                        .value
                        .as_number()
                        .is_none_or(|it| digits(it) <= 6 || (1.0 / it).round().recip() == it);
                    assert!(is_short, "{}: {change:?}", profile.name());
                }
            }
        }
    }
}

/// The values that a finding's mends give `setting`.
fn offered(finding: &Json, setting: &str) -> Vec<Json> {
    let mends = finding["mends"].as_array().unwrap().iter();
    let changes = mends.flat_map(|mend| mend["settings"].as_array().unwrap());
    changes.filter(|change| change["setting"] == setting).map(|it| it["value"].clone()).collect()
}

#[test]
fn a_mend_takes_the_displays_own_rate_or_a_round_number() {
    for (arguments, id, setting, value) in [
        (
            "unity,fixedDeltaTime=0.01 --display 120",
            "rate-beat",
            "fixedDeltaTime",
            json!(1.0 / 120.0),
        ),
        (
            "unity,fixedDeltaTime=0.01 --trace jitter-120",
            "rate-beat",
            "fixedDeltaTime",
            json!(1.0 / 120.0),
        ),
        ("unity --display 30", "rate-beat", "fixedDeltaTime", json!(1.0 / 60.0)),
        ("unity,timeScale=0.3 --display 60", "choppy-slow-motion", "fixedDeltaTime", json!(0.006)),
        ("godot,time_scale=50 --display 144", "rate-beat", "physics_ticks_per_second", json!(144)),
        ("godot,time_scale=10 --display 60", "long-steps", "physics_ticks_per_second", json!(600)),
        ("cocos --display 90", "uneven-frames", "frameRate", json!(90)),
        ("galacean --step-cost 20ms", "spiral", "fixedTimeStep", json!(1.0 / 30.0)),
    ] {
        assert_eq!(offered(&finding(arguments, id), setting), [value], "{arguments}");
    }
    let beat = finding("unity,fixedDeltaTime=0.01 --display 120", "rate-beat");
    assert!(beat["evidence"].as_str().unwrap().contains("at 120 fps"), "{beat}");
}

#[test]
fn a_scale_that_stretches_steps_never_leads_to_fewer_ticks() {
    let findings = findings("godot,time_scale=50");
    let ticks: Vec<Json> = (findings.as_array().unwrap().iter())
        .flat_map(|finding| offered(finding, "physics_ticks_per_second"))
        .collect();
    assert!(!ticks.is_empty() && ticks.iter().all(|it| it.as_f64() > Some(60.0)), "{ticks:?}");
}

#[test]
fn no_mend_needs_a_setting_that_the_version_lacks() {
    let cap = "max_physics_steps_per_frame";
    assert_eq!(offered(&finding("godot --trace steady-4", "slow-motion"), cap), [json!(15)]);
    assert!(!findings("godot,version=3.2 --trace steady-4").to_string().contains(cap));
}

#[test]
fn a_users_own_preset_gets_mends_and_a_choice_can_be_one() {
    let preset = r#"
        schema = 1
        engine.name = "Mine"
        settings.mode = { type = "choice", words = ["Free", "Locked", "Timed"], default = "Free" }
        settings.max_dt = { type = "number", default = "1/60", unit = "s" }
        parameters = { step = "1/60", count = "variable", max_step = { setting = "max_dt" } }

        [[when]]
        setting = "mode"
        equals = "Locked"
        parameters.count = "once"

        [[when]]
        setting = "mode"
        equals = "Timed"
        parameters.count = "accumulate"
    "#;
    let folder = Folder::with(&[("mine.toml", preset)]);
    let report = folder.run("check mine.toml --trace steady-30 --format json").json();
    let slow = &report["findings"][0];
    assert_eq!(slow["id"], "slow-motion");
    assert_eq!(offered(slow, "max_dt"), [json!(1.0 / 30.0)]);
    assert_eq!(offered(slow, "mode"), [json!("Timed")]);
}

#[test]
fn no_mend_for_a_burst_slows_every_ordinary_frame() {
    for (setup, clamp) in
        [("bevy,relative_speed=20", "max_delta"), ("galacean,timeScale=20", "maximumDeltaTime")]
    {
        let burst = finding(&format!("{setup} --display 60"), "step-burst");
        assert_eq!(offered(&burst, clamp), [Json::Null; 0], "{setup}");
    }
}

/// A cap of 2 keeps up with these frames, but leaves the long one to be caught up at a race.
#[test]
fn a_larger_change_is_offered_where_the_smallest_brings_an_error() {
    let profile = Profile::builtin("cocos").unwrap();
    let frames = [vec![0.025; 80], vec![0.07; 4], vec![1.0 / 60.0; 60]].concat();
    let findings = Check::new(&profile).trace(&Trace::new("frames", frames)).run().unwrap();
    let mend = replayed(&findings, Hazard::SlowMotion).next().unwrap();
    assert!(!mend.brings.contains(&Hazard::FastForward), "{mend:?}");
}
