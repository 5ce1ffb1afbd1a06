//! What a snapshot holds of bodies: every change that is felt, and no harmless one.

use crate::support::Folder;

const FLOOR: &str = "[[body]]\nname = 'floor'\ntype = 'fixed'\nshape = { box = [50, 0.5, 50] }\nposition = [0, -0.5, 0]\n";

fn ball(name: &str, position: [f64; 3], more: &str) -> String {
    format!(
        "[[body]]\nname = '{name}'\nshape = {{ ball = 0.5 }}\nposition = {position:?}\n{more}\n"
    )
}

/// A snapshot of one scene, to hold others against.
struct Stored(Folder);

impl Stored {
    const DIFF: &str = "diff cocos --trace frames.json --scene scene.toml --snapshot s.snap";

    /// Returns what the command says, too.
    fn of(scene: &str, frames: usize) -> (Self, String) {
        let trace = serde_json::json!({ "dt": vec![1.0 / 60.0; frames] }).to_string();
        let folder = Folder::with(&[("scene.toml", scene), ("frames.json", &trace)]);
        let said = folder.run(&format!("{} --update", Self::DIFF)).exits(0);
        (Self(folder), said)
    }

    /// What the command says, on one line.
    #[track_caller]
    fn exits(&self, status: i32, scene: &str) -> String {
        self.0.write("scene.toml", scene);
        self.0.run(Self::DIFF).exits(status).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_higher_jump_that_lands_in_the_same_place_names_its_body_and_time() {
    let jump = |speed: u32| {
        let impulse = format!("impulses = [{{ frame = 120, impulse = [0, {speed}, 0] }}]");
        FLOOR.to_owned() + &ball("a", [0.0, 0.5, 0.0], &impulse)
    };
    let said = Stored::of(&jump(5), 400).0.exits(1, &jump(10));
    assert!(said.contains("`a` first takes another path between 2 s and 2.5 s"), "{said}");
}

#[test]
fn a_floor_that_moves_shows_when_the_body_meets_it() {
    let scene = FLOOR.to_owned() + &ball("a", [0.0, 8.0, 0.0], "linear_damping = 0");
    let (stored, _) = Stored::of(&scene, 120);
    // A fall of 7.5 m at 10 m/s² takes 1.22 s.
    let said = stored.exits(1, &scene.replace("-0.5", "-0.45"));
    assert!(said.contains("`a` first takes another path between 1 s and 1.5 s"), "{said}");
    stored.exits(0, &(scene + &FLOOR.replace("'floor'", "'far'").replace("-0.5", "-90")));
}

#[test]
fn a_body_that_only_turns_otherwise_fails() {
    let top = |spin: f64| {
        ball("top", [0.0; 3], &format!("gravity = false\nangular_velocity = [0, {spin}, 0]"))
    };
    let said = Stored::of(&top(3.0), 120).0.exits(1, &top(3.1));
    assert!(said.contains("`top` first turns otherwise"), "{said}");
}

#[test]
fn a_mass_or_a_material_is_held_though_nothing_moves() {
    let scene =
        |floor: &str, more: &str| format!("{FLOOR}{floor}\n{}", ball("a", [0.0, 0.5, 0.0], more));
    let (stored, _) = Stored::of(&scene("", ""), 30);
    stored.exits(0, &scene("", "mass = 1.0000001\ngravity = true"));
    for change in ["mass = 2", "friction = 0", "linear_damping = 0.5", "lock_rotation = true"] {
        assert!(stored.exits(1, &scene("", change)).contains("of `a` changed"), "{change}");
    }
    assert!(stored.exits(1, &scene("friction = 0", "")).contains("fixed bodies"));
}

#[test]
fn the_order_and_the_names_of_bodies_do_not_count() {
    let [a, b] = [ball("a", [0.0, 2.0, 0.0], ""), ball("b", [0.3, 3.5, 0.0], "mass = 3")];
    let (stored, _) = Stored::of(&format!("{FLOOR}{a}{b}"), 120);
    stored.exits(0, &format!("{b}{a}{FLOOR}"));
    stored.exits(0, &format!("{FLOOR}{}{}", a.replace("'a'", "'b'"), b.replace("'b'", "'c'")));
    assert!(stored.exits(1, &format!("{FLOOR}{a}")).contains("the body `b` is no longer there"));
}

#[test]
fn one_body_among_hundreds_is_named_and_takes_one_line() {
    let scene = |odd_speed: f64| {
        let bodies = (0..300).map(|n| {
            let position = [f64::from(n % 20) * 4.0, 0.0, f64::from(n / 20) * 4.0];
            let speed = if n == 217 { odd_speed } else { 1.0 };
            ball(&format!("b{n}"), position, &format!("velocity = [{speed}, 0, 0]"))
        });
        bodies.collect::<String>()
    };
    let (stored, said) = Stored::of(&scene(1.0), 60);
    assert!(!said.contains("chaotic"), "{said}");
    let text = stored.0.read("s.snap");
    assert!(text.lines().count() < 300 + 150 && text.len() < 35_000);
    let said = stored.exits(1, &scene(1.05));
    assert!(said.contains("`b217`") && !said.contains("too"), "{said}");
}

#[test]
fn a_chaotic_pile_says_so_and_is_held_only_while_it_is_stable() {
    let scene = |rounding: f64, ramp: f64| {
        let pile = (0..8).map(|n| {
            let n = f64::from(n);
            let position =
                [0.01 * (n * 2.4).sin() + rounding * n, 2.0 + 1.1 * n, 0.01 * (n * 1.7).cos()];
            ball(&format!("pile {n}"), position, "restitution = 3\nrolling_friction = 0")
        });
        let step = format!(
            "[[body]]\nname = 'step'\ntype = 'fixed'\nshape = {{ box = [1, {ramp}, 1] }}\nposition = [400, 0, 0]\n"
        );
        FLOOR.to_owned()
            + &pile.collect::<String>()
            + &step
            + &ball("apart", [400.0, 22.0, 0.0], "")
    };
    let (stored, said) = Stored::of(&scene(0.0, 1.0), 240);
    assert!(said.contains("scene.toml is chaotic"), "{said}");
    for rounding in [1e-7, -1e-6, 3e-6] {
        stored.exits(0, &scene(rounding, 1.0));
    }
    assert!(stored.exits(1, &scene(0.0, 1.2)).contains("`apart` first takes another path"));
}

#[test]
fn a_wall_that_no_simulated_body_reaches_is_held() {
    let wall = "[[body]]\nname = 'wall'\ntype = 'fixed'\nshape = { box = [1, 3, 9] }\nposition = [20, 3, 0]\n";
    let scene = |wall: &str| format!("{wall}{FLOOR}{}", ball("a", [0.0, 0.5, 0.0], ""));
    let (stored, _) = Stored::of(&scene(wall), 30);
    for real in [
        wall.replace("[1, 3, 9]", "[1, 2, 9]"),
        wall.replace("[20, 3", "[20.1, 3"),
        format!("{wall}rotation = [0, 0.6, 0, 0.8]\n"),
        format!("{wall}trigger = true\n"),
        String::new(),
    ] {
        assert!(stored.exits(1, &scene(&real)).contains("`wall`"), "{real}");
    }
    for harmless in [
        wall.replace("'wall'", "'fence'"),
        wall.replace("[20, 3", "[20.0006, 3"),
        format!("{wall}rotation = [0, 0, 0, -1]\n"),
    ] {
        stored.exits(0, &scene(&harmless));
    }
    let another = wall.replace("'wall'", "'another'").replace("[20,", "[-20,");
    assert!(stored.exits(0, &scene(&format!("{wall}{another}"))).contains("`--update`"));
}

/// Cocos's docs give a new body a damping of 0.1, and the default material a friction of 0.8.
#[test]
fn writing_out_a_default_is_no_change() {
    let scene =
        |floor: &str, more: &str| format!("{FLOOR}{floor}\n{}", ball("a", [0.0, 2.0, 0.0], more));
    let (stored, _) = Stored::of(&scene("", ""), 60);
    stored.exits(0, &scene("friction = 0.8", "linear_damping = 0.1\nfriction = 0.8"));
}
