//! The game owns its world, and changes it at will.

use rapier3d::prelude::*;
use substep_compat::Profile;
use substep_rapier::Driver;

use crate::{FRAME, Game, assert_near};

#[test]
fn damping_has_the_engines_meaning_for_spin_too() {
    // After a second, Cocos keeps `1 - d`, and Galacean `(1 - d / 60)^60`.
    for (preset, kept) in [("cocos", 0.5), ("galacean", Real::powi(1.0 - 0.5 / 60.0, 60))] {
        let mut game = Game::new(preset);
        let moving = RigidBodyBuilder::dynamic().linvel(Vector::X * 4.0).angvel(Vector::Y * 4.0);
        let ball = game.floating(moving.linear_damping(0.5).angular_damping(0.5));
        game.play(60, FRAME);
        let ball = &game.world.bodies[ball];
        assert_near(ball.linvel().x, 4.0 * kept, 1e-4);
        assert_near(ball.angvel().y, 4.0 * kept, 1e-4);
        assert_eq!(ball.linear_damping(), 0.5);
    }
}

#[test]
fn a_body_that_replaces_another_or_wakes_moves_like_one_that_was_always_awake() {
    for preset in ["cocos", "galacean", "playcanvas"] {
        let mut game = Game::new(preset);
        let at =
            |z: Real| RigidBodyBuilder::dynamic().translation(Vector::Z * z).linear_damping(0.9);
        let awake = game.floating(at(0.0).can_sleep(false));
        let woken = game.floating(at(5.0));
        let doomed = game.floating(at(10.0));
        game.play(200, FRAME);
        assert!(game.world.bodies[woken].is_sleeping());

        game.world.remove_body(doomed);
        let new = game.floating(at(10.0));
        for body in [awake, woken, new] {
            game.world.bodies[body].set_linvel(Vector::X * 20.0, true);
            game.world.bodies[body].add_force(Vector::X * 100.0, true);
        }
        game.play(20, FRAME);
        let x = |body: RigidBodyHandle| game.world.bodies[body].translation().x;
        assert_near(x(woken), x(awake), 1e-4);
        assert_near(x(new), x(awake), 1e-4);
    }
}

#[test]
fn damping_that_is_set_in_flight_counts_from_the_next_step() {
    let mut game = Game::new("playcanvas");
    let ball = game.floating(RigidBodyBuilder::dynamic().linvel(Vector::X * 60.0));
    game.play(1, FRAME);
    game.world.bodies[ball].set_linear_damping(0.75);
    game.play(30, FRAME);
    let kept = |steps: u8| Real::powf(0.25, Real::from(steps) / 60.0);
    assert_near(game.world.bodies[ball].linvel().x, 30.0, 1e-3);
    assert_near(game.world.bodies[ball].translation().x, (0..=30).map(kept).sum(), 1e-3);
}

#[test]
fn a_callback_may_remove_any_body() {
    let mut game = Game::new("playcanvas");
    let mut bodies: Vec<_> =
        [RigidBodyBuilder::dynamic(), RigidBodyBuilder::kinematic_position_based()]
            .into_iter()
            .cycle()
            .take(4)
            .map(|body| game.floating(body.linear_damping(0.1)))
            .collect();
    game.world.bodies[bodies[1]].set_next_kinematic_translation(Vector::Y);
    let first = bodies[0];
    game.driver.advance(&mut game.world, 0.09, |world, _| {
        bodies.pop().map(|body| world.remove_body(body));
    });
    assert_eq!((game.world.bodies.len(), game.driver.shown(&game.world, first)), (0, None));
}

#[test]
fn a_game_can_take_only_the_stepping() {
    let mut worlds = [PhysicsWorld::new(), PhysicsWorld::new()];
    let falling = RigidBodyBuilder::dynamic().linear_damping(0.3);
    let [ball, _] =
        worlds.each_mut().map(|it| it.insert(falling.clone(), ColliderBuilder::ball(0.5)).0);
    let [driven, bare] = &mut worlds;
    let mut driver = Driver::stepping_only(&Profile::builtin("cocos").unwrap());
    for _ in 0..30 {
        driver.advance(driven, 1.0 / 30.0, |_, _| {});
        bare.step();
    }
    assert_eq!(driven.bodies[ball].position(), bare.bodies[ball].position());
}

#[test]
fn the_same_inputs_give_the_same_bits() {
    let run = || {
        let mut game = Game::new("cocos");
        game.world.insert_collider(ColliderBuilder::cuboid(9.0, 0.5, 9.0), None);
        let engine = game.driver.defaults();
        for n in 1..20 {
            let place = Vector::new((n % 3) as Real * 0.3, n as Real * 1.1, (n % 2) as Real * 0.4);
            let shape = engine.collider(ColliderBuilder::cuboid(0.5, 0.5, 0.5));
            game.world.insert(engine.dynamic().translation(place), shape);
        }
        game.play(150, 0.017);
        game.world.bodies.iter().map(|(_, body)| *body.position()).collect::<Vec<_>>()
    };
    assert_eq!(run(), run());
}
