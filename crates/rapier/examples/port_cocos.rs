//! A Cocos project on rapier3d, from its folder to a running loop.
//!
//! `cargo run -p substep-rapier --example port_cocos -- examples/cocos-marbles`

use rapier3d::prelude::*;
use substep_compat::Error;
use substep_import::project::{Project, Scripts};
use substep_rapier::{Call, Driver};

fn main() -> Result<(), Error> {
    let Some(folder) = std::env::args_os().nth(1) else {
        eprintln!("name a project's folder, such as examples/cocos-marbles");
        std::process::exit(2);
    };
    // A shipped game embeds the file from `substep import`, and needs no `substep-import`.
    let project = Project::open(folder.as_ref(), Scripts::Warn)?;
    project.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

    let mut world = PhysicsWorld::new();
    let mut driver = Driver::new(&project.profile, &mut world);
    let engine = driver.defaults();
    world.insert(
        RigidBodyBuilder::fixed(),
        engine.collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0)),
    );
    let (marble, _) = world.insert(
        engine.dynamic().translation(Vector::Y * 10.0),
        engine.collider(ColliderBuilder::ball(0.5)).active_events(ActiveEvents::COLLISION_EVENTS),
    );

    for frame in 1..=90 {
        driver.advance(&mut world, 1.0 / 30.0, |world, call| match call {
            Call::Update(_) => world.bodies[marble].add_force(Vector::X, true),
            Call::Collision(event) if event.started() => {
                println!("frame {frame}: the marble lands")
            }
            _ => {}
        });
        if let Some(pose) = driver.shown(&world, marble).filter(|_| frame % 30 == 0) {
            println!("frame {frame}: the marble is at {:.2}", pose.translation);
        }
    }
    Ok(())
}
