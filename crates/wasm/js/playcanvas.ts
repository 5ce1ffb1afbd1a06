import type { AppBase } from "playcanvas";
import { Body, type Vector } from "./body.js";
import { Driver, recordWorld, type Host, type Options, type Physics } from "./driver.js";
import { hook, misfit, requireInternals, type Undo } from "./internals.js";
import type { Recorder } from "./recorder.js";
import type { Stepper } from "./stepper.js";

export type { Options, Physics };

const ENGINE = "an application of PlayCanvas 2.24";
const CENTRE: Vector = { x: 0, y: 0, z: 0 };
/** Nearer to 1, Bullet's f32 arithmetic could take it for a whole step. */
const MAX_ALPHA = 0.999999;

/** The parts of the rigid body system that we use. Those with an underscore are private to it. */
interface System {
  gravity: Host["gravity"];
  timeScale: number;
  fixedTimeStep: number;
  maxSubSteps: number;
  _dynamic: Component[];
  _world: {
    _useTickCallback?: boolean;
    step(dt: number, maxSubSteps: number, fixedTimeStep: number): void;
  } | null;
  step(dt: number): void;
  onUpdate(dt: number): void;
  onContactsBegin(): void;
  enableSimulation(component: Component): void;
  disableSimulation(component: Component): void;
}

interface Component {
  type: string;
  linearDamping: number;
  angularDamping: number;
  linearFactor: Vector;
  _body: NativeBody | null;
}

interface NativeBody {
  applyForce(force: Vector, offset: Vector): void;
  applyTorque(torque: Vector): void;
  setDamping(linear: number, angular: number): void;
}

interface Listeners {
  _callbacks: Map<string, { callback: unknown; scope: unknown }[]>;
}

/**
 * Makes an application step its physics by a preset: a built-in name, or a stepper.
 *
 * ```js
 * const physics = applyPreset(app, "cocos");
 * physics.stepper.set({ maxSubSteps: 3 });
 * physics.undo();
 * ```
 */
export function applyPreset(
  app: AppBase,
  preset: string | Stepper,
  options: Options = {},
): Physics {
  const system = systemOf(app);
  const ownStep = system.step.bind(system);
  /** With a cap of 0, Bullet runs one step of `dt` and clears its own backlog. */
  const simulate = (dt: number, cap: number, length: number) => {
    const { maxSubSteps, fixedTimeStep } = system;
    system.maxSubSteps = cap;
    system.fixedTimeStep = length;
    try {
      ownStep(dt);
    } finally {
      system.maxSubSteps = maxSubSteps;
      system.fixedTimeStep = fixedTimeStep;
    }
  };
  /** Bullet holds time from the last interpolation, or from before we came. */
  let holdsTime = true;
  const clearHeldTime = () => {
    if (holdsTime) clearBacklog(system);
    holdsTime = false;
  };
  const host: Host = {
    preset: "playcanvas",
    afterScripts: true,
    gravity: system.gravity,
    destroyed: () => !app.root,
    step(length) {
      holdsTime = false;
      driver.convertDamping(length);
      simulate(length, 0, length);
    },
    interpolate(length, alpha) {
      // An Ammo without the callback fires contact events on every call, not on every step.
      if (!system._world?._useTickCallback) return;
      clearHeldTime();
      holdsTime = true;
      simulate(Math.min(alpha, MAX_ALPHA) * length, 1, length);
    },
  };
  const driver = new Driver(app, host, preset, options);
  const track = (component: Component) => {
    const body = component._body;
    if (body && component.type === "dynamic")
      driver.add(new PlayCanvasBody(component, body, driver));
  };
  // `app.update(dt)` by itself, as servers call it, has no raw frame time and no scale.
  const tick = { state: "none" as "none" | "due" | "done", dt: NaN, scale: NaN };
  const listener = app.on("frameupdate", (ms: number) => {
    driver.followPreset();
    tick.dt = Math.max(ms / 1000, 0);
    tick.scale = app.timeScale;
    tick.state = driver.afterScripts ? "due" : "done";
    if (tick.state === "done") driver.advance(tick.dt, tick.scale, system.timeScale);
  });
  driver.undos.push(
    clearHeldTime,
    () => listener.off(),
    hookUpdate(app, system, () => (dt) => {
      const { state } = tick;
      tick.state = "none";
      if (state === "due") driver.advance(tick.dt, tick.scale, system.timeScale);
      if (state === "none") driver.advance(dt, 1, system.timeScale);
    }),
    hook(system, "step", () => (dt) => void driver.step(dt)),
    hook(system, "enableSimulation", (original) => (component) => {
      const known = system._dynamic.length;
      original(component);
      if (system._dynamic.length > known) track(component);
    }),
    hook(system, "disableSimulation", (original) => (component) => {
      driver.remove(component);
      original(component);
    }),
  );
  system._dynamic.forEach(track);
  return driver;
}

/**
 * Records an application's frames and steps, under its own rule or the applied preset. A replay
 * starts with no backlog, so this clears it.
 */
export function record(app: AppBase): Recorder {
  const system = systemOf(app);
  const systemSettings = () => ({
    "rigidbody.fixedTimeStep": system.fixedTimeStep,
    "rigidbody.maxSubSteps": system.maxSubSteps,
  });
  const settings = { "app.maxDeltaTime": app.maxDeltaTime, ...systemSettings() };
  // Under the controls' names, changes of speed replay on other engines' presets too.
  const speeds = { time_scale: 1, physics_scale: 1 };
  return recordWorld(app, "playcanvas", settings, (recorder, note) => {
    const noteSpeed = (name: keyof typeof speeds, speed: number) => {
      if (speed !== speeds[name]) note(name, (speeds[name] = speed));
    };
    const noteSystem = () => Object.entries(systemSettings()).forEach((entry) => note(...entry));
    const counted = () => (system._world?._useTickCallback ? steps : undefined);
    const noteFrame = (maxDeltaTime: number, timeScale: number) => {
      note("app.maxDeltaTime", maxDeltaTime);
      noteSpeed("time_scale", timeScale);
    };
    /** The duration that the engine's clock gave the frame that is running. */
    let ticked: number | undefined;
    let cleared = false;
    let automatic = false;
    let steps = 0;
    let length = 0;
    // Not at once: a contact event, from inside Bullet, may have started the recording.
    const clearOnce = () => {
      if (!cleared) clearBacklog(system);
      cleared = true;
    };
    const listener = app.on("frameupdate", (ms: number) => {
      clearOnce();
      ticked = Math.max(ms / 1000, 0);
      noteFrame(app.maxDeltaTime, app.timeScale);
    });
    return [
      () => listener.off(),
      hook(system, "onContactsBegin", (original) => () => {
        steps++;
        original();
      }),
      hook(system, "step", (original) => (delta) => {
        clearOnce();
        noteSystem();
        steps = 0;
        length = Math.fround(system.maxSubSteps === 0 ? delta : system.fixedTimeStep);
        original(delta);
        if (automatic) return;
        const ran = counted();
        recorder.event(ran === undefined ? { step: delta } : { step: delta, ran });
      }),
      hookUpdate(app, system, (original) => (delta) => {
        const dt = ticked ?? delta;
        // `app.update(dt)` by itself passes neither the clamp nor the scale.
        if (ticked === undefined) noteFrame(Infinity, 1);
        ticked = undefined;
        noteSpeed("physics_scale", system.timeScale);
        steps = 0;
        automatic = true;
        try {
          original(delta);
        } finally {
          automatic = false;
        }
        recorder.log(dt, counted(), length);
      }),
    ];
  });
}

function systemOf(app: AppBase): System {
  requireInternals(ENGINE, app, {
    function: ["step", "onUpdate", "onContactsBegin", "enableSimulation", "disableSimulation"].map(
      (method) => `systems.rigidbody.${method}`,
    ),
    number: ["timeScale", "fixedTimeStep", "maxSubSteps"].map((key) => `systems.rigidbody.${key}`),
    object: ["systems.rigidbody._dynamic", "systems._callbacks"],
  });
  const system = app.systems.rigidbody as unknown as System;
  // The engine makes its world in `app.start()`.
  if (system._world === null && !("Ammo" in globalThis)) {
    throw new Error("this application has no physics\n = help: load Ammo first");
  }
  if (system._world !== null) {
    requireInternals(ENGINE, system, { function: ["_world.step"], number: [], object: [] });
    if (!updateListener(app, system)) throw misfit(ENGINE, "no `update` listener for physics");
  }
  return system;
}

function updateListener(app: AppBase, system: System): { callback: unknown } | undefined {
  const listeners = (app.systems as unknown as Listeners)._callbacks.get("update");
  return listeners?.find(({ scope, callback }) => scope === system && callback === system.onUpdate);
}

/** Hooks the automatic update. Its listener is changed in place, to keep its turn in the frame. */
function hookUpdate(
  app: AppBase,
  system: System,
  replace: (original: System["onUpdate"]) => System["onUpdate"],
): Undo {
  const rebinding = <T>(change: () => T): T => {
    const listener = updateListener(app, system);
    const result = change();
    // eslint-disable-next-line @typescript-eslint/unbound-method -- the listener has its own scope
    if (listener) listener.callback = system.onUpdate;
    return result;
  };
  const undo = rebinding(() => hook(system, "onUpdate", replace));
  return () => rebinding(undo);
}

/** It clears the forces that Bullet holds too. */
function clearBacklog(system: System): void {
  system._world?.step(0, 0, system.fixedTimeStep);
}

class PlayCanvasBody extends Body {
  readonly component: Component;
  protected addForce: (force: Vector) => void;
  protected addTorque: (torque: Vector) => void;
  setDamping: (linear: number, angular: number) => void;

  constructor(component: Component, native: NativeBody, driver: Driver) {
    super();
    const applyForce = native.applyForce.bind(native);
    this.component = component;
    this.addForce = (force) => applyForce(force, CENTRE);
    this.addTorque = native.applyTorque.bind(native);
    this.setDamping = native.setDamping.bind(native);
    this.undos.push(
      hook(native, "applyForce", (original) => (force, at) => {
        if (driver.direct) return original(force, at);
        this.holdForce(force.x, force.y, force.z);
        // Bullet takes the moment of the force that is left after the linear factor.
        const { linearFactor } = component;
        const x = force.x * linearFactor.x;
        const y = force.y * linearFactor.y;
        const z = force.z * linearFactor.z;
        this.holdTorque(at.y * z - at.z * y, at.z * x - at.x * z, at.x * y - at.y * x);
      }),
      hook(native, "applyTorque", (original) => (torque) => {
        if (driver.direct) original(torque);
        else this.holdTorque(torque.x, torque.y, torque.z);
      }),
      hook(native, "setDamping", (original) => (linear, angular) => {
        this.dampedFor = NaN;
        original(linear, angular);
      }),
    );
  }
}
