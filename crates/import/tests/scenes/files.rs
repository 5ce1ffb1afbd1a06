//! Scene files.

use insta::assert_snapshot;
use substep_compat::Error;
use substep_import::scene::{builtin, builtin_names, read, to_json};
use substep_model::{BodyKind, Scene, Shape};

fn read_file(content: impl AsRef<[u8]>) -> Result<Scene, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("场景, 1.toml");
    std::fs::write(&path, content).unwrap();
    let show = |error: Error| error.to_string().replace(&path.display().to_string(), "scene");
    read(&path).map_err(show)
}

const CART: &str = r#"
[[body]]
name = "cart"
type = "Kinematic"
rotation = { axis = [0, 0, 2], degrees = 90 }
velocity = ["1/4", 0, 0]
mass = "2.5"
lock_rotation = [true, false, true]
friction = 0.25
colliders = [
  { shape = { box = [1, 0.5, 2] } },
  { shape = { capsule = [0.5, 0.25] }, offset = [0, 1, 0], friction = 0, trigger = true },
]

[[body]]
shape = { ball = 0.5 }
impulses = [{ frame = 30, impulse = [0, 5, 0] }]
"#;

#[test]
fn every_built_in_scene_reads() {
    assert_eq!(builtin_names().collect::<Vec<_>>(), ["fall", "jump", "thrust", "bounce"]);
    for name in builtin_names() {
        assert_eq!(builtin(name).unwrap().name, name);
    }
    assert_eq!(builtin("fal"), None);
}

#[test]
fn a_scene_gives_the_values_that_it_states() {
    let scene = read_file(CART).unwrap();
    let [cart, ball] = &scene.bodies[..] else { panic!("two bodies") };
    assert_eq!((cart.kind, cart.mass, cart.velocity), (BodyKind::Kinematic, 2.5, [0.25, 0.0, 0.0]));
    let quarter_turn = [0.0, 0.0, 0.5_f64.sqrt(), 0.5_f64.sqrt()];
    assert!(
        cart.rotation.iter().zip(quarter_turn).all(|(ours, right)| (ours - right).abs() < 1e-15)
    );
    assert_eq!(cart.colliders[1].shape, Shape::Capsule { half_height: 0.5, radius: 0.25 });
    let materials: Vec<_> = cart.colliders.iter().map(|c| (c.friction, c.trigger)).collect();
    assert_eq!(materials, [(Some(0.25), false), (Some(0.0), true)]);
    assert_eq!((ball.name.as_str(), ball.linear_damping), ("body-2", None));
    assert_eq!((ball.impulses[0].frame, ball.impulses[0].impulse), (30, [0.0, 5.0, 0.0]));
}

#[test]
fn a_scene_reads_back_from_json_and_from_utf16() {
    let scene = read_file(CART).unwrap();
    assert_eq!(read_file(to_json(&scene).to_string()).unwrap(), scene);
    let windows = format!("\u{feff}{}", CART.replace('\n', "\r\n"));
    let windows: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_file(windows).unwrap(), scene);
}

#[test]
fn a_faulty_scene_names_the_place_and_the_mend() {
    let ball = |more: &str| format!("[[body]]\nname = \"a\"\nshape = {{ ball = 1 }}\n{more}\n");
    let files = [
        String::new(),
        "gravity = [0, -20, 0]".into(),
        "[body]\nshape = { ball = 1 }".into(),
        "[[body]]\nshape = { sphere = 1 }".into(),
        ball("postion = [0, 1, 0]"),
        ball("position = [0, 1]"),
        ball("mass = 0"),
        ball("velocity = [nan, 0, 0]"),
        ball(&ball("")),
        "{\"body\": [\n{\"shape\": {\"ball\": -1}}]}".into(),
    ];
    assert_snapshot!(files.map(|file| read_file(file).unwrap_err()).join("\n\n"), @r#"
    the scene has no bodies
     --> scene
      = help: add a `body` with a `shape`, such as a `ball` of radius 0.5

    unknown key `gravity`
     --> scene:1:1
      |
    1 | gravity = [0, -20, 0]
      | ^^^^^^^
      = help: the world's gravity is a setting: `cocos,gravity=[0,-20,0]`

    `body` must be a list, found a table
     --> scene:1:1
      |
    1 | [body]
      | ^^^^^^
      = help: write `[[body]]`

    in `body[0].shape`: unknown key `sphere`
     --> scene:2:11
      |
    2 | shape = { sphere = 1 }
      |           ^^^^^^
      = help: write `ball`

    in `body[0]`: unknown key `postion`
     --> scene:4:1
      |
    4 | postion = [0, 1, 0]
      | ^^^^^^^
      = help: did you mean `position`?

    `body[0].position` must be three numbers, found 2
     --> scene:4:12
      |
    4 | position = [0, 1]
      |            ^^^^^^
      = help: write, for example, `position = [0, 1, 0]`

    in `body[0].mass`: a mass must be at least 1e-9, found 0
     --> scene:4:8
      |
    4 | mass = 0
      |        ^
      = help: give kilograms; a body that never moves has the `type` "fixed"

    `body[0].velocity[0]` must be a number between -1e9 and 1e9, found NaN
     --> scene:4:13
      |
    4 | velocity = [nan, 0, 0]
      |             ^^^
      = help: write, for example, `1`

    in `body[1].name`: two bodies are named `a`
     --> scene:5:8
      |
    5 | name = "a"
      |        ^^^
      = help: reports tell bodies apart by name; rename one

    `body[0].shape.ball` must be a number from 1e-9 to 1e9, found -1
     --> scene:2:20
      |
    2 | {"shape": {"ball": -1}}]}
      |                    ^^
      = help: write, for example, `"ball": 1`
    "#);
}
