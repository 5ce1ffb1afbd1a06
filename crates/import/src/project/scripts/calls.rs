//! The names of each engine's callbacks, pushes, manual steps and clock.

use substep_model::Push::{self, AngularImpulse, Force, Impulse, Torque};

use super::owners::Spellings;

/// Methods or fields of one of the engine's objects.
pub(super) type Methods = (Spellings, &'static [&'static str]);

pub(super) struct Calls {
    /// The methods that the engine calls once a frame.
    pub(super) frame_callbacks: &'static [&'static str],
    /// The events that it fires once a frame.
    pub(super) frame_events: &'static [&'static str],
    /// Its members for input that is true for one frame only.
    pub(super) presses: &'static [&'static str],
    pub(super) pushes: &'static [(&'static str, Push)],
    pub(super) steps: &'static [Methods],
    /// A script that calls or replaces one of these decides how time passes.
    pub(super) clock: &'static [Methods],
}

impl Calls {
    pub(super) fn push(&self, method: &str) -> Option<Push> {
        self.pushes.iter().find(|(name, _)| *name == method).map(|(_, push)| *push)
    }

    pub(super) fn may_step(&self, method: &str) -> bool {
        self.steps.iter().any(|(_, names)| names.contains(&method))
    }

    /// A script that has none of these words does none of these things.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let methods = self.steps.iter().chain(self.clock).flat_map(|(_, names)| names.iter());
        self.pushes.iter().map(|(name, _)| name).chain(methods).copied()
    }
}

pub(super) const NONE: Calls = Calls {
    frame_callbacks: &[],
    frame_events: &[],
    presses: &[],
    pushes: &[],
    steps: &[],
    clock: &[],
};

const COCOS_SYSTEMS: Spellings = &[
    "PhysicsSystem.instance",
    "PhysicsSystem",
    "PhysicsSystem.prototype",
    "PhysicsSystem2D.instance",
    "PhysicsSystem2D",
    "PhysicsSystem2D.prototype",
];
const COCOS_WORLDS: Spellings = &[
    "PhysicsSystem.instance.physicsWorld",
    "PhysicsSystem2D.instance.physicsWorld",
    "getPhysics3DManager.physicsWorld",
    "getPhysicsManager.world",
    "getPhysicsManager.getWorld",
];

/// Of 2.x and 3.x, in 2D and 3D.
pub(super) const COCOS: Calls = Calls {
    frame_callbacks: &["update", "lateUpdate"],
    frame_events: &[
        "EVENT_BEFORE_UPDATE",
        "EVENT_AFTER_UPDATE",
        "EVENT_BEFORE_PHYSICS",
        "EVENT_AFTER_PHYSICS",
        "schedule",
    ],
    presses: &[],
    pushes: &[
        ("applyForce", Force),
        ("applyLocalForce", Force),
        ("applyForceToCenter", Force),
        ("applyTorque", Torque),
        ("applyLocalTorque", Torque),
        ("applyImpulse", Impulse),
        ("applyLocalImpulse", Impulse),
        ("applyLinearImpulse", Impulse),
        ("applyLinearImpulseToCenter", Impulse),
        ("applyAngularImpulse", AngularImpulse),
    ],
    steps: &[
        (COCOS_SYSTEMS, &["step", "postUpdate"]),
        (COCOS_WORLDS, &["step", "Step"]),
        (&["getPhysicsManager", "getPhysics3DManager"], &["update"]),
    ],
    clock: &[
        (
            &["^director", "cc.director", "Director.prototype"],
            &["tick", "mainLoop", "calculateDeltaTime", "_deltaTime"],
        ),
        (&["^game", "cc.game", "Game.prototype"], &["_calculateDT", "_deltaTime", "deltaTime"]),
    ],
};

pub(super) const GALACEAN: Calls = Calls {
    frame_callbacks: &["onUpdate", "onLateUpdate"],
    frame_events: &[],
    presses: &["isKeyDown", "isKeyUp", "isPointerDown", "isPointerUp"],
    pushes: &[("applyForce", Force), ("applyForceAtPosition", Force), ("applyTorque", Torque)],
    steps: &[(
        &["physics", "physicsManager", "^PhysicsScene", "PhysicsScene.prototype"],
        &["_update"],
    )],
    clock: &[
        (
            &["engine", "^Engine", "^WebGLEngine", "WebGLEngine.create", "Engine.prototype"],
            &["update"],
        ),
        (&["engine.time", "create.time", "Time.prototype"], &["_update", "_deltaTime"]),
    ],
};

pub(super) const PLAYCANVAS: Calls = Calls {
    frame_callbacks: &["update", "postUpdate"],
    frame_events: &["update", "postUpdate", "frameupdate"],
    presses: &["wasPressed", "wasReleased"],
    pushes: &[
        ("applyForce", Force),
        ("applyTorque", Torque),
        ("applyImpulse", Impulse),
        ("applyTorqueImpulse", AngularImpulse),
    ],
    steps: &[
        (
            &[
                "systems.rigidbody",
                "rigidbody.system",
                "RigidBodyComponentSystem",
                "RigidBodyComponentSystem.prototype",
            ],
            &["step", "onUpdate"],
        ),
        (&["dynamicsWorld"], &["stepSimulation"]),
    ],
    clock: &[(
        &[
            "app",
            "Application",
            "AppBase",
            "getApplication",
            "Application.prototype",
            "AppBase.prototype",
        ],
        &["tick", "update"],
    )],
};

pub(super) const UNITY: Calls = Calls {
    frame_callbacks: &["Update", "LateUpdate"],
    frame_events: &[],
    presses: &["anyKeyDown", "Began", "Ended", "triggered"],
    pushes: &[
        ("AddForce", Force),
        ("AddForceX", Force),
        ("AddForceY", Force),
        ("AddRelativeForce", Force),
        ("AddRelativeForceX", Force),
        ("AddRelativeForceY", Force),
        ("AddForceAtPosition", Force),
        ("AddExplosionForce", Force),
        ("AddTorque", Torque),
        ("AddRelativeTorque", Torque),
    ],
    steps: &[(
        &[
            "^Physics",
            "UnityEngine.Physics",
            "^Physics2D",
            "UnityEngine.Physics2D",
            "defaultPhysicsScene",
        ],
        &["Simulate"],
    )],
    clock: &[
        (&["^Time", "UnityEngine.Time"], &["captureDeltaTime", "captureFramerate"]),
        (&["PlayerLoop"], &["SetPlayerLoop"]),
    ],
};
