//! What the HTML report holds. Its script is tested in a browser, with the npm package.

use std::fmt::Write;

use serde_json::{Value, json};
use substep_model::Scene;

use crate::support::Folder;

const MEGABYTE: usize = 1_000_000;

fn page(folder: &Folder, diff: &str) -> String {
    folder.run(&format!("diff {diff} --format html")).exits(0)
}

/// The page without its fixed style and script.
fn content(page: &str) -> &str {
    &page[page.find("<main>").unwrap()..page.rfind("<script>").unwrap()]
}

fn data(page: &str) -> Value {
    let (_, json) = content(page).split_once("application/json\">").unwrap();
    serde_json::from_str(json.trim().trim_end_matches("</script>")).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn it_leads_with_the_verdict_and_holds_each_frame() {
    let folder = Folder::with(&[("short.json", r#"{"dt": [0.02, 0.1, "NaN", 0.02]}"#)]);
    let diff = "cocos galacean --trace short.json --scene jump";
    let page = page(&folder, diff);
    let answer = &page[..page.find("<section id=\"viewer\"").unwrap()];
    let answer = answer.replace("<code>", "`").replace("</code>", "`").replace("&#39;", "'");
    let report = folder.run(&format!("diff {diff} --format json")).json();
    for sentence in list(&report["verdict"]) {
        assert!(answer.contains(sentence.as_str().unwrap()), "{sentence}");
    }
    assert_eq!(answer.matches("<li>").count(), list(&report["verdict"]).len());

    // Cocos runs one step of 1/60 s in each valid frame, and the rest becomes its backlog.
    let rows = json!([
        [20_000, 16_667, 1, 3_333],
        [100_000, 16_666, 1, 86_667],
        [0, 0, 0, 86_667, 1, 0, 86_667, null],
        [20_000, 16_667, 1, 90_000],
    ]);
    assert_eq!(data(&page)["steppings"][0]["runs"][0], rows);
}

#[test]
fn users_names_stay_text() {
    let folder = Folder::with(&[
        ("a.toml", "schema = 1\nname = '<script>'\nextends = 'cocos'"),
        ("scene.toml", "[[body]]\nname = '</script><!--'\nshape = { ball = 1 }"),
    ]);
    let page = page(&folder, "a.toml galacean --trace steady-10 --scene scene.toml");
    let count = |markup| page.matches(markup).count();
    assert_eq!([count("<script"), count("</script"), count("<!--")], [2, 2, 0]);
    assert!(page.contains(">&#60;script&#62;</td>"));
    assert_eq!(data(&page)["scenes"][0]["bodies"][0]["name"], "</script><!--");
}

#[test]
fn a_page_of_a_million_frames_is_under_2_mb_and_keeps_its_one_spike() {
    let mut capture = String::from("dt_ms\n");
    for frame in 0..1_000_000 {
        let duration = if frame == 654_321 { 280.0 } else { 16.0 + f64::from(frame % 7) / 5.0 };
        writeln!(capture, "{duration}").unwrap();
    }
    let folder = Folder::with(&[("long.csv", &capture)]);
    let page = page(&folder, "cocos galacean unity playcanvas --trace long.csv");
    assert!(page.len() < 2 * MEGABYTE);

    let data = data(&page);
    let unity = list(&data["steppings"][0]["runs"][2]);
    let frames = |rows: &[Value]| rows.iter().map(|row| row[4].as_u64().unwrap_or(1)).sum::<u64>();
    assert_eq!(frames(unity), 1_000_000);
    // Unity's steps last 20 ms, so 280 ms are 14 of them.
    let spike = unity.iter().position(|row| row[2] == 14).unwrap();
    assert_eq!((frames(&unity[..spike]), frames(&unity[spike..=spike])), (654_321, 1));
    assert_eq!(unity[spike][0], 280_000);
}

#[test]
fn every_shape_is_drawn() {
    let scene = Scene::with_every_variant();
    let folder = Folder::with(&[("all.json", &serde_json::to_string(&scene).unwrap())]);
    let data = data(&page(&folder, "cocos galacean --trace steady-10 --scene all.json"));
    let drawn = &data["scenes"][0];
    assert_eq!((&drawn["missing"], &drawn["simplified"]), (&json!(0), &json!(false)));
    for body in &scene.bodies {
        let found = list(&drawn["bodies"]).iter().find(|it| it["name"] == body.name).unwrap();
        assert_eq!(list(&found["colliders"]).len(), 1, "{}", body.name);
    }
}

#[test]
fn a_large_mesh_and_a_large_terrain_are_simplified_and_keep_their_size() {
    const SIDE: u32 = 150;
    let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
    let vertices: Vec<[u32; 3]> = grid(SIDE).map(|(x, z)| [x, (x + z) % 2, z]).collect();
    let cells = grid(SIDE - 1).map(|(x, z)| z * SIDE + x);
    let triangles: Vec<[u32; 3]> = cells
        .flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]])
        .collect();
    let heights = vec![vec![0; SIDE as usize]; SIDE as usize];
    let scene = json!({ "body": [
        { "type": "fixed", "shape": { "mesh": { "vertices": vertices, "triangles": triangles } } },
        { "type": "fixed", "shape": { "terrain": { "spacing": 1, "heights": heights } } },
        { "shape": { "ball": 0.5 }, "position": [5, 50, 5] },
    ] });
    let folder = Folder::with(&[("a.json", &scene.to_string()), ("dt.json", r#"{"dt": [0.02]}"#)]);
    let page = page(&folder, "cocos cocos --trace dt.json --scene a.json");
    assert!(page.len() < MEGABYTE / 2);

    let data = data(&page);
    let drawn = &data["scenes"][0];
    assert_eq!((&drawn["missing"], &drawn["simplified"]), (&json!(0), &json!(true)));
    let meshes = list(&drawn["solids"]).iter().filter(|solid| solid["form"] == "faces");
    let width = |mesh: &Value| list(&mesh["points"]).iter().filter_map(|it| it[0].as_u64()).max();
    let widths: Vec<u64> = meshes.filter_map(width).collect();
    assert!(
        widths.len() == 2 && widths.iter().all(|width| (140..150).contains(width)),
        "{widths:?}"
    );
}
