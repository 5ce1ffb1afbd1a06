//! One report in each format. The page's script is tested in a browser, with the npm package.

use std::fmt::Write;

use insta::assert_snapshot;

use crate::support::{Folder, substep};

const DIFF: &str = "diff cocos galacean --trace short.json --scene jump";

fn report(format: &str) -> String {
    let folder = Folder::with(&[("short.json", r#"{"dt": [0.02, 0.1, 0.02]}"#)]);
    folder.run(&format!("{DIFF} --all --format {format}")).exits(0)
}

/// The page without its fixed style and script.
fn content(page: &str) -> &str {
    &page[page.find("<main>").unwrap()..page.rfind("<script>").unwrap()]
}

#[test]
fn text() {
    assert_snapshot!(report("text"));
}

#[test]
fn markdown() {
    assert_snapshot!(report("markdown"));
}

#[test]
fn json() {
    // Rapier's last digits differ between machines, so this one has no scene.
    assert_snapshot!(substep("diff unity unity-capped --trace steady-2 --format json").exits(0));
}

#[test]
fn html() {
    assert_snapshot!(content(&report("html")));
}

#[test]
fn users_names_stay_text() {
    let preset = |name: &str, cap| {
        format!("schema = 1\nname = '{name}'\nextends = 'cocos'\nset.maxSubSteps = {cap}")
    };
    let folder = Folder::with(&[
        ("a.toml", &preset("<script>", 1)),
        ("b.toml", &preset("a|b", 2)),
        ("c.toml", &preset("=1+1", 3)),
        ("scene.toml", "[[body]]\nname = \"</script>|*x*\\u001b[2J\"\nshape = { ball = 1 }"),
    ]);
    let report = |format| {
        folder.run(&format!(
            "diff a.toml b.toml c.toml --trace steady-10 --scene scene.toml --all --format {format}"
        ))
    };

    let page = report("html").exits(0);
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
    assert!(page.contains("<td>&#60;script&#62;</td>"));

    let markdown = report("markdown").exits(0);
    assert!(
        !markdown.contains("<script") && !markdown.contains("a|b") && !markdown.contains("*x*")
    );
    assert!(markdown.contains("| a\\|b |") && markdown.contains("| =1+1 |"));

    let text = report("text").exits(0);
    assert!(
        ["<script>", "a|b", "=1+1"].iter().all(|name| text.contains(name))
            && !text.contains('\u{1b}')
    );
    assert_eq!(report("json").json()["setups"][0]["label"], "<script>");
}

#[test]
fn long_names_and_many_setups_still_fit_100_columns() {
    let setups: String = (2..9)
        .map(|cap| {
            format!(
                " cocos,maxSubSteps={cap},fixedTimeStep=1/120,sleepThreshold=0.25,frameRate=120"
            )
        })
        .collect();
    let text = substep(&format!("diff{setups} --trace hitch --scene bounce --all")).exits(0);
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn a_page_of_a_million_frames_is_under_2_mb_and_keeps_its_one_spike() {
    let mut capture = String::from("dt_ms\n");
    for frame in 0..1_000_000 {
        writeln!(
            capture,
            "{}",
            if frame == 654_321 { 280.0 } else { 16.0 + f64::from(frame % 7) / 5.0 }
        )
        .unwrap();
    }
    let folder = Folder::with(&[("long.csv", &capture)]);
    folder.run("diff cocos galacean unity playcanvas --trace long.csv -o report.html").exits(0);
    let page = folder.read("report.html");
    assert!(page.len() < 2_000_000);
    let data = content(&page)
        .split_once("application/json\">")
        .unwrap()
        .1
        .trim()
        .trim_end_matches("</script>");
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let unity = data["cases"][0]["runs"][2]["most"].as_array().unwrap();
    assert_eq!(unity.iter().filter(|steps| **steps == 14).count(), 1);
}
