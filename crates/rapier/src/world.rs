//! Copies of a world, for rollback.

use rapier3d::prelude::*;

/// A copy of `world`, which rapier does not make `Clone`. With a clone of its
/// [`Driver`](crate::Driver) from between the same two frames, it goes on bit for bit.
pub fn clone_world(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        // These hold only working memory. Rapier does not save them either.
        physics_pipeline: PhysicsPipeline::new(),
        collision_pipeline: CollisionPipeline::new(),
        ccd_solver: CCDSolver::new(),
    }
}
