//! The physics scale and the manual step on top of a preset, and callbacks that use the driver.

use rapier3d::prelude::*;
use substep_compat::{Interpolation, Profile};
use substep_rapier::Call;

use crate::{FRAME, Game, assert_near};

/// Runs frames that push `ball` with 1 N in every update, and returns the seconds simulated.
fn push(game: &mut Game, ball: RigidBodyHandle, frames: u32, dt: f64) -> Real {
    let mut simulated = 0.0;
    for _ in 0..frames {
        game.driver.advance(&mut game.world, dt, |world, call| match call {
            Call::Update(_) => world.bodies[ball].add_force(Vector::X, true),
            Call::BeforeStep(step) => simulated += step,
            _ => {}
        });
    }
    simulated as Real
}

#[test]
fn under_every_preset_slow_motion_is_drawn_moving_in_every_frame_and_a_pause_is_still() {
    for preset in Profile::builtin_names() {
        let mut game = Game::new(preset);
        let ball = game.floating(RigidBodyBuilder::dynamic().linvel(Vector::X * 6.0));
        // The hitch leaves Cocos a backlog, which must not hold slow motion up.
        game.play(1, 0.09);
        game.play(30, FRAME);
        let mut moved_in_a_frame = |scale| {
            let drawn = |game: &Game| game.driver.shown(&game.world, ball).unwrap().translation.x;
            let before = drawn(&game);
            game.driver.set_physics_scale(scale).unwrap();
            game.play(1, FRAME);
            drawn(&game) - before
        };
        assert!(moved_in_a_frame(0.25) > 0.0, "{preset}");
        for scale in [0.25; 9].into_iter().chain([0.0; 9]).chain([0.25; 9]) {
            let (moved, expected) = (moved_in_a_frame(scale), scale as Real / 10.0);
            assert!((moved - expected).abs() <= expected * 0.1, "{preset} moved {moved}");
        }
    }
}

#[test]
fn a_force_in_every_frame_is_as_strong_at_any_scale_as_at_normal_speed() {
    for preset in ["cocos", "galacean", "playcanvas", "unity"] {
        for hertz in [30, 60, 144] {
            let [normal, slow, fast] = [1.0, 0.25, 2.0].map(|scale| {
                let mut game = Game::new(preset);
                let ball = game.floating(RigidBodyBuilder::dynamic());
                game.driver.set_physics_scale(scale).unwrap();
                let frames = (4.0 * f64::from(hertz) / scale) as u32;
                let seconds = push(&mut game, ball, frames, 1.0 / f64::from(hertz));
                game.world.bodies[ball].linvel().x / seconds
            });
            let errors = [slow, fast].map(|it| (it / normal - 1.0).abs());
            assert!(
                errors[0].max(errors[1]) < 0.02,
                "{preset}, {hertz} Hz: {normal} {slow} {fast}"
            );
        }
    }
}

#[test]
fn forces_from_a_pause_do_not_land_as_a_kick() {
    for preset in ["cocos", "galacean", "playcanvas"] {
        let [paused, plain] = [100, 0].map(|paused_frames| {
            let mut game = Game::new(preset);
            let ball = game.floating(RigidBodyBuilder::dynamic());
            push(&mut game, ball, 10, 0.0167);
            game.driver.set_physics_scale(0.0).unwrap();
            assert_eq!(push(&mut game, ball, paused_frames, 0.0167), 0.0);
            game.driver.set_physics_scale(1.0).unwrap();
            push(&mut game, ball, 10, 0.0167);
            game.world.bodies[ball].linvel()
        });
        assert_eq!(paused, plain, "{preset}");
    }
}

#[test]
fn under_every_preset_a_script_can_step_by_hand_in_a_pause() {
    for preset in Profile::builtin_names() {
        let mut game = Game::new(preset);
        let ball = game.floating(RigidBodyBuilder::dynamic().linvel(Vector::X));
        let step = game.profile.config().step.seconds();
        game.driver.set_physics_scale(0.0).unwrap();
        game.driver.run(&mut game.world, FRAME, &(), |driver, world, call| {
            if let Call::Update(_) = call {
                assert_eq!(driver.step_by(world, 3.5 * step, &(), |_, _, _| {}).steps, 3);
            }
        });
        let drawn = game.driver.shown(&game.world, ball).unwrap();
        assert_near(drawn.translation.x, 3.0 * step as Real, 1e-6);
    }
}

#[test]
fn each_step_ends_with_a_call_and_so_does_the_frame() {
    for (preset, expected) in [("cocos", "u()e"), ("galacean", "()()ue")] {
        let mut game = Game::new(preset);
        let mut spelled = String::new();
        game.driver.run(&mut game.world, 0.04, &(), |_, _, call| {
            spelled.push(match call {
                Call::Update(_) => 'u',
                Call::BeforeStep(_) => '(',
                Call::AfterStep(_) => ')',
                Call::EndOfFrame(_) => 'e',
                _ => '?',
            });
        });
        assert_eq!(spelled, expected);
    }
}

#[test]
fn the_end_of_a_frame_sees_the_pose_that_is_drawn() {
    let mut game = Game::new("cocos");
    game.driver.set_interpolation(Interpolation::Blend);
    let ball = game.floating(RigidBodyBuilder::dynamic().linvel(Vector::X));
    let mut seen = Vec::new();
    game.driver.run(&mut game.world, 1.25 * FRAME, &(), |driver, world, call| {
        if let Call::AfterStep(_) | Call::EndOfFrame(_) = call {
            seen.push(driver.shown(world, ball).unwrap().translation.x);
        }
    });
    assert_eq!(seen.len(), 2);
    seen.into_iter().for_each(|x| assert_near(x, 0.25 / 60.0, 1e-6));
}

#[test]
fn a_pause_from_a_callback_stops_the_steps_that_have_not_run() {
    for (in_update, expected) in [(true, 0), (false, 1)] {
        let mut game = Game::new("playcanvas");
        let ball = game.floating(RigidBodyBuilder::dynamic().linvel(Vector::X * 60.0));
        let lift = game.world.insert_body(RigidBodyBuilder::kinematic_position_based());
        game.world.bodies[lift].set_next_kinematic_translation(Vector::Y);
        let frame = game.driver.run(&mut game.world, 0.09, &(), |driver, _, call| {
            if in_update || matches!(call, Call::AfterStep(_)) {
                driver.set_physics_scale(0.0).unwrap();
            }
        });
        assert_eq!(frame.steps, expected);
        assert_near(game.world.bodies[ball].translation().x, expected as Real, 1e-5);
        assert_eq!(game.world.bodies[lift].next_position().translation, Vector::Y);
    }
}
