//! What `port` says to set.

use insta::assert_snapshot;
use serde_json::json;
use substep_analysis::{builtin_trace, builtin_trace_names, port, replay};
use substep_compat::Profile;

use crate::support::{Folder, substep};

#[test]
fn cocos_to_the_rfc_sets_the_cap() {
    let ported = substep("port cocos --to galacean-rfc --format json").json();
    assert_eq!(ported["settings"], json!({ "maxSubSteps": 1, "gravity": [0, -10, 0] }));
}

#[test]
fn cocos_to_galacean_is_inexact() {
    let ported = substep("port cocos --to galacean --format json").json();
    assert_eq!(
        (&ported["exact"], &ported["settings"]["maximumDeltaTime"]),
        (&json!(false), &json!(1.0 / 60.0))
    );
    assert_snapshot!(substep("port cocos --to galacean").exits(0));
}

#[test]
fn an_exact_port_is_written_as_a_preset_that_steps_alike() {
    let folder = Folder::new();
    let source = "galacean,fixedTimeStep=1/90,maximumDeltaTime=0.1";
    assert_eq!(
        folder.run(&format!("port {source} --to galacean-rfc -o new.toml --format json")).json()["exact"],
        true
    );
    assert_eq!(folder.run(&format!("diff {source} new.toml --format json")).json()["same"], true);
}

/// Every frame of the built-in traces: its steps, and the simulated time at its end over the
/// trace's frames, so that each trace weighs the same.
fn frames(profile: &Profile) -> Vec<(u32, f64)> {
    let of_trace = |name| {
        let run = replay(profile, builtin_trace(name).unwrap(), None).unwrap().recording;
        let frames = run.trace.dt.len() as f64;
        run.steps.unwrap().into_iter().zip(run.step_dt.unwrap()).scan(
            0.0,
            move |time, (steps, step)| {
                *time += f64::from(steps) * step;
                Some((steps, *time / frames))
            },
        )
    };
    builtin_trace_names().flat_map(of_trace).collect()
}

/// The summed differences in steps and in simulated time.
fn distance(first: &[(u32, f64)], second: &[(u32, f64)]) -> (u32, f64) {
    let pairs = first.iter().zip(second);
    pairs.fold((0, 0.0), |sum, (a, b)| (sum.0 + a.0.abs_diff(b.0), sum.1 + (a.1 - b.1).abs()))
}

#[test]
fn for_every_pair_the_port_is_no_further_than_the_defaults_and_exact_only_if_equal() {
    let profiles: Vec<_> =
        Profile::builtin_names().map(|name| Profile::builtin(name).unwrap()).collect();
    let by_default: Vec<_> = profiles.iter().map(frames).collect();
    for (source, goal) in profiles.iter().zip(&by_default) {
        for (target, default) in profiles.iter().zip(&by_default) {
            let ported = port(&source.clone().into(), &target.clone().into()).unwrap();
            let (after, before) =
                (distance(goal, &frames(&ported.profile)), distance(goal, default));
            let pair =
                format!("{} to {}: {after:?}, by default {before:?}", source.name(), target.name());
            assert!(after.0 <= before.0 && after.1 <= before.1 + 0.001, "{pair}");
            assert!(!ported.exact || after.0 == 0, "{pair}");
            assert!(ported.exact || source.name() != target.name(), "{pair}");
        }
    }
}
