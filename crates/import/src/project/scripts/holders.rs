//! The engines' objects that hold settings, and the ways in which scripts reach them.
//!
//! Which settings an object holds is not said here: each setting's `script` line says so.

use super::owners::Spellings;

/// One of an engine's objects.
pub(super) struct Holder {
    pub(super) spellings: Spellings,
    /// Spellings that games also use for objects of their own. They count only before a member
    /// whose name belongs to the engine alone.
    pub(super) shared_spellings: Spellings,
    /// Members that no preset's script line names. `member=setting` is a setting's other name.
    pub(super) other_members: &'static [&'static str],
    /// What the script's vectors are divided by.
    pub(super) units_per_metre: f64,
    /// `2D` or `3D`, in an engine that has both.
    pub(super) physics: Option<&'static str>,
}

const fn holder(spellings: Spellings) -> Holder {
    Holder {
        spellings,
        shared_spellings: &[],
        other_members: &[],
        units_per_metre: 1.0,
        physics: None,
    }
}

impl Holder {
    const fn of(self, physics: &'static str) -> Self {
        Self { physics: Some(physics), ..self }
    }

    const fn or_shared(self, shared_spellings: Spellings) -> Self {
        Self { shared_spellings, ..self }
    }

    const fn also(self, other_members: &'static [&'static str]) -> Self {
        Self { other_members, ..self }
    }

    /// Cocos's 2D scripts count in pixels.
    const fn in_pixels(self) -> Self {
        Self { units_per_metre: 32.0, ..self }
    }
}

const COCOS_GAME: Holder = holder(&["^game", "cc.game"]);

pub(super) const COCOS: &[Holder] = &[
    holder(&["PhysicsSystem.instance", "PhysicsSystem"]).of("3D"),
    holder(&["PhysicsSystem.instance.defaultMaterial", "PhysicsSystem.defaultMaterial"]).of("3D"),
    holder(&["PhysicsSystem2D.instance", "PhysicsSystem2D"])
        .also(&["velocityIterations", "positionIterations"])
        .of("2D")
        .in_pixels(),
    COCOS_GAME,
];

pub(super) const COCOS_2: &[Holder] = &[
    holder(&["getPhysicsManager", "director.physicsManager", "^PhysicsManager"])
        .or_shared(&["PhysicsManager"])
        .also(&["VELOCITY_ITERATIONS", "POSITION_ITERATIONS"])
        .of("2D")
        .in_pixels(),
    holder(&[
        "getPhysics3DManager",
        "director.physics3DManager",
        "^Physics3DManager",
        "cc.Physics3DManager",
    ])
    .of("3D"),
    holder(&["getPhysics3DManager.defaultMaterial"]).of("3D"),
    holder(&["getScheduler", "director.scheduler"]),
    COCOS_GAME,
];

pub(super) const UNITY: &[Holder] = &[
    holder(&["^Time", "UnityEngine.Time"]).also(&["captureFramerate", "captureDeltaTime"]),
    holder(&["^Physics", "UnityEngine.Physics"])
        .also(&["autoSimulation=simulationMode", "defaultContactOffset", "defaultSolverIterations"])
        .of("3D"),
    holder(&["^Physics2D", "UnityEngine.Physics2D"])
        .also(&["gravity", "simulationMode", "autoSimulation"])
        .of("2D"),
    holder(&["^Application", "UnityEngine.Application"]),
    holder(&["^QualitySettings", "UnityEngine.QualitySettings"]).also(&["vSyncCount"]),
];

pub(super) const GODOT: &[Holder] = &[
    holder(&["^Engine", "Godot.Engine", "Engine.get_singleton"]),
    holder(&["^OS", "Godot.OS", "OS.get_singleton"]),
    holder(&["get_tree", "GetTree", "^SceneTree"])
        .also(&["physics_interpolation_enabled=physics_interpolation"]),
];

/// The last spelling of each is its section in the project's settings.
pub(super) const UNREAL: &[Holder] = &[
    holder(&["UPhysicsSettings", "UPhysicsSettings.Get", "/Script/Engine.PhysicsSettings"]),
    holder(&["^GEngine", "/Script/Engine.Engine"]),
];

pub(super) const GALACEAN: &[Holder] = &[
    holder(&[
        "scene.physics",
        "activeScene.physics",
        "Scene.physics",
        "scenes.[].physics",
        "physicsManager",
        "^PhysicsScene",
    ])
    .or_shared(&["physics"]),
    holder(&["engine.time", "Engine.time", "WebGLEngine.time", "create.time", "^Time"]),
    holder(&["engine", "^Engine", "^WebGLEngine", "WebGLEngine.create"]),
];

pub(super) const PLAYCANVAS: &[Holder] = &[
    holder(&["app", "Application", "AppBase", "getApplication"]),
    holder(&[
        "systems.rigidbody",
        "rigidbody.system",
        "RigidBodyComponent.system",
        "RigidBodyComponentSystem",
    ]),
];
