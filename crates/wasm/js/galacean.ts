import type { Scene } from "@galacean/engine";
import { Body, type Vector } from "./body.js";
import { Driver, recordWorld, type Host, type Options, type Physics } from "./driver.js";
import { hook, misfit, requireInternals } from "./internals.js";
import type { Recorder } from "./recorder.js";
import type { Stepper } from "./stepper.js";

export type { Options, Physics };

const ENGINE = "a Scene of Galacean 1.6";

/** The parts of a scene that we use. Those with an underscore are private to the engine. */
interface SceneInternals {
  destroyed: boolean;
  engine: {
    _physicsInitialized?: boolean;
    time: { actualDeltaTime: number; maximumDeltaTime: number; timeScale: number; _update(): void };
  };
  _componentsManager: { callScriptOnLateUpdate(dt: number): void };
  physics: {
    gravity: Host["gravity"];
    _fixedTimeStep: number;
    _restTime: number;
    _colliders: { length: number; _elements: Collider[] };
    _nativePhysicsScene: { update(step: number): void };
    _update(dt: number): void;
    _addCollider(collider: Collider): void;
    _removeCollider(collider: Collider): void;
  };
}

interface Collider {
  linearDamping: number;
  angularDamping: number;
  /** Only a dynamic collider has it. */
  applyForce?: unknown;
  _nativeCollider: {
    addForce(force: Vector): void;
    addTorque(torque: Vector): void;
    setLinearDamping(damping: number): void;
    setAngularDamping(damping: number): void;
  };
}

/**
 * Makes a scene step its physics by a preset: a built-in name, or a stepper.
 *
 * ```js
 * const physics = applyPreset(scene, "cocos");
 * physics.stepper.set({ maxSubSteps: 3 });
 * physics.undo();
 * ```
 */
export function applyPreset(
  scene: Scene,
  preset: string | Stepper,
  options: Options = {},
): Physics {
  const internals = internalsOf(scene);
  const { physics, engine, _componentsManager: scripts } = internals;
  const { _fixedTimeStep: ownStep, _restTime: ownBacklog } = physics;
  const update = physics._update.bind(physics);
  let backendSteps = 0;
  const host: Host = {
    preset: "galacean",
    afterScripts: false,
    gravity: physics.gravity,
    destroyed: () => internals.destroyed,
    step(length) {
      // `onPhysicsUpdate` runs in here, and the engine gives its forces the right life.
      driver.direct = true;
      physics._fixedTimeStep = length;
      physics._restTime = 0;
      backendSteps = 0;
      update(length);
      // An undo from inside the step takes away the hook that counts.
      if (backendSteps !== 1 && driver.undos.length > 0) {
        throw misfit(ENGINE, `run ${backendSteps} steps where we asked for one`);
      }
    },
  };
  const driver = new Driver(scene, host, preset, options);
  const advance = () => driver.advance(engine.time.actualDeltaTime, engine.time.timeScale, 1);
  const track = (collider: Collider) => {
    driver.remove(collider);
    if (collider.applyForce) driver.add(new GalaceanBody(collider, driver));
  };
  let due = false;
  driver.undos.push(
    () => {
      physics._fixedTimeStep = ownStep;
      physics._restTime = ownBacklog;
    },
    hook(physics, "_update", () => () => {
      driver.followPreset();
      due = driver.afterScripts;
      if (!due) advance();
    }),
    hook(scripts, "callScriptOnLateUpdate", (original) => (dt) => {
      original(dt);
      if (due && driver.undos.length > 0) advance();
      due = false;
    }),
    hook(physics._nativePhysicsScene, "update", (original) => (length) => {
      backendSteps++;
      driver.direct = false;
      driver.convertDamping(length);
      original(length);
    }),
    hook(physics, "_addCollider", (original) => (collider) => {
      original(collider);
      track(collider);
    }),
    hook(physics, "_removeCollider", (original) => (collider) => {
      driver.remove(collider);
      original(collider);
    }),
  );
  physics._colliders._elements.slice(0, physics._colliders.length).forEach(track);
  return driver;
}

/**
 * Records a scene's frames and steps, under its own rule or the applied preset. A replay starts
 * with no backlog, so this clears it.
 */
export function record(scene: Scene): Recorder {
  const { physics, engine } = internalsOf(scene);
  const { time } = engine;
  const { maximumDeltaTime, timeScale } = time;
  const settings = { fixedTimeStep: physics._fixedTimeStep, maximumDeltaTime, timeScale };
  // Under the control's name, a change of speed replays on other engines' presets too.
  let speed = timeScale;
  return recordWorld(scene, "galacean", settings, (recorder, note) => {
    physics._restTime = 0;
    let steps = 0;
    return [
      hook(time, "_update", (original) => () => {
        note("maximumDeltaTime", time.maximumDeltaTime);
        if (time.timeScale !== speed) note("time_scale", (speed = time.timeScale));
        original();
      }),
      hook(physics._nativePhysicsScene, "update", (original) => (length) => {
        steps++;
        original(length);
      }),
      hook(physics, "_update", (original) => (dt) => {
        const length = physics._fixedTimeStep;
        note("fixedTimeStep", length);
        steps = 0;
        original(dt);
        recorder.log(time.actualDeltaTime, steps, length, physics._restTime);
      }),
    ];
  });
}

function internalsOf(scene: Scene): SceneInternals {
  if (
    (scene as unknown as Partial<SceneInternals> | undefined)?.engine?._physicsInitialized === false
  ) {
    throw new Error("this engine has no physics\n = help: pass `physics` to `WebGLEngine.create`");
  }
  requireInternals(ENGINE, scene, {
    function: [
      "physics._update",
      "physics._addCollider",
      "physics._removeCollider",
      "physics._nativePhysicsScene.update",
      "_componentsManager.callScriptOnLateUpdate",
      "engine.time._update",
    ],
    number: ["physics._restTime", "physics._fixedTimeStep", "engine.time.actualDeltaTime"],
    object: ["physics._colliders._elements"],
  });
  return scene as unknown as SceneInternals;
}

class GalaceanBody extends Body {
  readonly component: Collider;
  protected addForce: (force: Vector) => void;
  protected addTorque: (torque: Vector) => void;
  setDamping: (linear: number, angular: number) => void;

  constructor(collider: Collider, driver: Driver) {
    super();
    const native = collider._nativeCollider;
    const setLinear = native.setLinearDamping.bind(native);
    const setAngular = native.setAngularDamping.bind(native);
    this.component = collider;
    this.addForce = native.addForce.bind(native);
    this.addTorque = native.addTorque.bind(native);
    this.setDamping = (linear, angular) => {
      setLinear(linear);
      setAngular(angular);
    };
    const noteChange = (original: (damping: number) => void) => (damping: number) => {
      this.dampedFor = NaN;
      original(damping);
    };
    this.undos.push(
      hook(native, "addForce", (original) => (force) => {
        if (driver.direct) original(force);
        else this.holdForce(force.x, force.y, force.z);
      }),
      hook(native, "addTorque", (original) => (torque) => {
        if (driver.direct) original(torque);
        else this.holdTorque(torque.x, torque.y, torque.z);
      }),
      hook(native, "setLinearDamping", noteChange),
      hook(native, "setAngularDamping", noteChange),
    );
  }
}
