//! Where each engine's projects keep their own scripts, and how those name the settings.

use super::constant::loosely;
use super::lexer::Language;

/// The settings that one of the engine's objects holds.
pub(super) struct Rule {
    /// How a chain of names that gives the object ends. With `^`, it is the whole chain.
    owners: &'static [&'static str],
    /// Each is a setting's name, whose last part is the member's; or `member=setting`.
    members: &'static [&'static str],
    /// What the script's vectors are divided by.
    pub(super) units_per_metre: f64,
    /// Which physics it belongs to, if the preset describes another.
    pub(super) foreign: Option<&'static str>,
}

const fn rule(owners: &'static [&'static str], members: &'static [&'static str]) -> Rule {
    Rule { owners, members, units_per_metre: 1.0, foreign: None }
}

impl Rule {
    const fn of(self, physics: &'static str) -> Self {
        Self { foreign: Some(physics), ..self }
    }

    /// Each member, with its setting.
    pub(super) fn members(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.members.iter().map(|entry| {
            entry.split_once('=').unwrap_or((entry.rsplit('.').next().unwrap_or(entry), entry))
        })
    }

    /// The setting behind a member whose name is spelled [`loosely`].
    pub(super) fn setting_of(&self, member: &str) -> Option<&'static str> {
        let first = member.bytes().next()?;
        let mut alike = self.members().filter(|m| m.0.as_bytes()[0].eq_ignore_ascii_case(&first));
        alike.find(|(known, _)| loosely(known) == member).map(|(_, setting)| setting)
    }

    /// `global` says that the script does not itself declare the first name of `path`.
    pub(super) fn is_owner(&self, path: &[&str], global: bool) -> bool {
        self.owners.iter().any(|owner| {
            let mut names = path.iter().rev();
            let mut parts = owner.trim_start_matches('^').rsplit('.');
            parts.all(|part| names.next().is_some_and(|name| name.trim_start_matches('_') == part))
                && (!owner.starts_with('^') || global && names.next().is_none())
        })
    }
}

const COCOS_3D: Rule = rule(
    &["PhysicsSystem.instance", "PhysicsSystem"],
    &[
        "fixedTimeStep",
        "maxSubSteps",
        "autoSimulation",
        "enable",
        "gravity",
        "allowSleep",
        "sleepThreshold",
    ],
);
const COCOS_MATERIAL: Rule = rule(
    &["PhysicsSystem.instance.defaultMaterial", "PhysicsSystem.defaultMaterial"],
    &["defaultMaterial.friction", "defaultMaterial.restitution"],
);
const COCOS_2D: Rule = Rule {
    units_per_metre: 32.0,
    ..rule(
        &["PhysicsSystem2D.instance", "PhysicsSystem2D"],
        &["fixedTimeStep", "maxSubSteps", "autoSimulation", "enable", "gravity"],
    )
};
const COCOS_GAME: Rule = rule(&["^game", "cc.game"], &["frameRate"]);
const COCOS_2_4: &[Rule] = &[
    rule(
        &["getPhysicsManager", "director.physicsManager", "PhysicsManager"],
        &["enabledAccumulator", "FIXED_TIME_STEP", "MAX_ACCUMULATOR"],
    ),
    // Games have classes of their own that are called `PhysicsManager`.
    rule(
        &["getPhysicsManager", "director.physicsManager", "^PhysicsManager"],
        &["enabled", "gravity"],
    ),
    rule(&["getScheduler", "director.scheduler"], &["timeScale"]),
    rule(
        &["getPhysics3DManager", "^Physics3DManager"],
        &["enabled", "gravity", "deltaTime", "maxSubStep", "useFixedTime"],
    )
    .of("3D"),
    COCOS_GAME,
];
const UNITY: &[Rule] = &[
    rule(
        &["^Time", "UnityEngine.Time"],
        &[
            "fixedDeltaTime",
            "maximumDeltaTime",
            "timeScale",
            "captureFramerate",
            "captureDeltaTime",
        ],
    ),
    rule(
        &["^Physics", "UnityEngine.Physics"],
        &["gravity", "simulationMode", "autoSimulation=simulationMode"],
    ),
    rule(
        &["^Physics2D", "UnityEngine.Physics2D"],
        &["gravity", "simulationMode", "autoSimulation"],
    )
    .of("2D"),
    rule(&["^Application", "UnityEngine.Application"], &["targetFrameRate"]),
];
const GODOT: &[Rule] = &[
    rule(
        &["^Engine", "Godot.Engine", "Engine.get_singleton"],
        &[
            "physics_ticks_per_second",
            "iterations_per_second=physics_ticks_per_second",
            "max_physics_steps_per_frame",
            "physics_jitter_fix",
            "time_scale",
            "max_fps",
            "target_fps",
        ],
    ),
    rule(&["^OS", "Godot.OS", "OS.get_singleton"], &["delta_smoothing"]),
    rule(
        &["get_tree", "GetTree", "^SceneTree"],
        &["physics_interpolation", "physics_interpolation_enabled=physics_interpolation"],
    ),
];
const UNREAL: &[Rule] = &[
    rule(
        &["UPhysicsSettings", "UPhysicsSettings.Get"],
        &[
            "MaxPhysicsDeltaTime",
            "MinPhysicsDeltaTime",
            "bSubstepping",
            "MaxSubstepDeltaTime",
            "MaxSubsteps",
            "bTickPhysicsAsync",
            "AsyncFixedTimeStepSize",
        ],
    ),
    rule(&["^GEngine"], &["bUseFixedFrameRate", "FixedFrameRate"]),
];
const GALACEAN: &[Rule] = &[
    rule(&["physics", "physicsManager", "^PhysicsScene"], &["fixedTimeStep"]),
    rule(
        &[
            "scene.physics",
            "activeScene.physics",
            "Scene.physics",
            "scenes.[].physics",
            "physicsManager",
            "^PhysicsScene",
        ],
        &["gravity"],
    ),
    rule(
        &["engine.time", "Engine.time", "WebGLEngine.time", "create.time", "^Time"],
        &["maximumDeltaTime", "timeScale"],
    ),
    rule(&["engine", "^Engine", "^WebGLEngine", "WebGLEngine.create"], &["targetFrameRate"]),
];
const PLAYCANVAS: &[Rule] = &[
    rule(
        &["app", "Application", "AppBase", "getApplication"],
        &["app.maxDeltaTime", "app.timeScale"],
    ),
    rule(
        &["systems.rigidbody", "^RigidBodyComponentSystem"],
        &["rigidbody.timeScale", "rigidbody.fixedTimeStep", "rigidbody.maxSubSteps", "gravity"],
    ),
];

const JAVASCRIPT: &[Language] = &[Language::JavaScript];
const THIRD_PARTY: [&str; 4] = ["thirdparty", "3rdparty", "thirdpartyassets", "vendor"];

#[derive(Clone, Copy)]
pub(in crate::project) struct Dialect {
    pub(super) languages: &'static [Language],
    /// The folders, from the root, that hold the project's own scripts.
    pub(super) folders: &'static [&'static str],
    /// Folders within those that hold dependencies or tools, spelled [`loosely`].
    dependencies: &'static [&'static str],
    /// Folders that hold a build's output, unless they are within `src`.
    pub(super) outputs: &'static [&'static str],
    pub(super) rules: &'static [Rule],
    /// Changing a vector in place reaches the physics world.
    pub(super) vectors_are_live: bool,
    /// The scripts are a build's bundles.
    pub(super) minified: bool,
}

impl Dialect {
    const WEB: Self = Self {
        languages: JAVASCRIPT,
        folders: &[""],
        dependencies: &["jspmpackages", "webmodules"],
        outputs: &["dist", "build", "out", "coverage", "temp", "tmp", "miniprogramnpm"],
        rules: &[],
        vectors_are_live: true,
        minified: false,
    };
    const COCOS: Self =
        Self { folders: &["assets"], outputs: &[], vectors_are_live: false, ..Self::WEB };
    pub(in crate::project) const GALACEAN: Self = Self { rules: GALACEAN, ..Self::WEB };
    pub(in crate::project) const PLAYCANVAS: Self = Self { rules: PLAYCANVAS, ..Self::WEB };
    pub(in crate::project) const UNITY: Self = Self {
        languages: &[Language::CSharp],
        dependencies: &[
            "plugins",
            "editor",
            "standard assets",
            "textmesh pro",
            "samples",
            "packages",
        ],
        rules: UNITY,
        ..Self::COCOS
    };
    pub(in crate::project) const GODOT: Self = Self {
        languages: &[Language::GdScript, Language::CSharp, Language::Cpp],
        folders: &[""],
        dependencies: &["addons", "godotcpp", "scripttemplates"],
        outputs: &["obj"],
        rules: GODOT,
        ..Self::COCOS
    };
    pub(in crate::project) const UNREAL: Self =
        Self { languages: &[Language::Cpp], folders: &["Source"], rules: UNREAL, ..Self::COCOS };

    /// Cocos Creator 3.x, for a game that is 2D if `flat`.
    pub(in crate::project) fn cocos(flat: bool) -> Self {
        const FLAT: &[Rule] = &[COCOS_2D, COCOS_3D.of("3D"), COCOS_GAME];
        const SOLID: &[Rule] = &[COCOS_3D, COCOS_MATERIAL, COCOS_2D.of("2D"), COCOS_GAME];
        Self { rules: if flat { FLAT } else { SOLID }, ..Self::COCOS }
    }

    pub(in crate::project) fn cocos_built(flat: bool) -> Self {
        Self::cocos(flat).built()
    }

    pub(in crate::project) fn cocos2(built: bool) -> Self {
        let dialect = Self { rules: COCOS_2_4, ..Self::COCOS };
        if built { dialect.built() } else { dialect }
    }

    fn built(self) -> Self {
        Self { folders: &["assets", "subpackages", "remote"], minified: true, ..self }
    }

    pub(super) fn is_dependency(&self, folder: &str) -> bool {
        THIRD_PARTY.contains(&folder.replace(' ', "").as_str())
            || self.dependencies.contains(&folder)
    }
}
