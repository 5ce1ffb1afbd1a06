//! A game loop with its own physics, paced and stepped as the engine on the command line would.
//!
//! `cargo run -p substep-compat --example game_loop -- cocos`

use substep_compat::{Error, Profile};

const GRAVITY: f64 = -10.0;

fn main() -> Result<(), Error> {
    let Some(preset) = std::env::args().nth(1) else {
        eprintln!("name a preset: {}", Profile::builtin_names().collect::<Vec<_>>().join(", "));
        std::process::exit(2);
    };
    let profile = Profile::builtin(&preset)?;
    let mut pacer = profile.rules().frame.frame_pacer();
    let mut stepper = profile.stepper();
    let (mut height, mut previous_height, mut speed) = (100.0, 100.0, 0.0);

    // A real game measures its refreshes. This one has two slow seconds, then two fast ones.
    for (second, hertz) in (1..).zip([30, 30, 120, 120]) {
        let (mut frames, mut steps, mut drawn) = (0, 0, height);
        for dt in (0..hertz).flat_map(|_| pacer.refresh(1.0 / f64::from(hertz))) {
            let frame = stepper.advance(dt);
            for _ in 0..frame.steps {
                previous_height = height;
                speed += GRAVITY * frame.step;
                height += speed * frame.step;
            }
            frames += 1;
            steps += frame.steps;
            drawn = previous_height + (height - previous_height) * frame.alpha;
        }
        let backlog = stepper.backlog();
        println!(
            "{second} s at {hertz:3} Hz: {frames:3} frames, {steps:3} steps, \
             ball at {drawn:5.1} m, backlog {backlog:.2} s"
        );
    }
    Ok(())
}
