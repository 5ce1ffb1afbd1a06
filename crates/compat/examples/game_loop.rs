//! A game loop with its own physics, stepped as the engine named on the command line would.
//!
//! `cargo run -p substep-compat --example game_loop -- cocos`

use substep_compat::{Error, Profile};

const GRAVITY: f64 = -10.0;

fn main() -> Result<(), Error> {
    let Some(preset) = std::env::args().nth(1) else {
        eprintln!("name a preset: {}", Profile::builtin_names().collect::<Vec<_>>().join(", "));
        std::process::exit(2);
    };
    let mut stepper = Profile::builtin(&preset)?.stepper();
    let (mut height, mut previous_height, mut speed) = (100.0, 100.0, 0.0);

    // A real game measures its frames. This one has two slow seconds, then two fast ones.
    for (second, fps) in (1..).zip([30, 30, 120, 120]) {
        let (mut steps, mut drawn) = (0, height);
        for _ in 0..fps {
            let frame = stepper.advance(1.0 / f64::from(fps));
            for _ in 0..frame.steps {
                previous_height = height;
                speed += GRAVITY * frame.step;
                height += speed * frame.step;
            }
            steps += frame.steps;
            drawn = previous_height + (height - previous_height) * frame.alpha;
        }
        let owed = stepper.backlog();
        println!(
            "{second} s: {fps:3} fps, {steps:3} steps, ball at {drawn:5.1} m, {owed:.2} s owed"
        );
    }
    Ok(())
}
