// What the adapters share: all of driving an engine that does not depend on which one it is.

import type { Body, Vector } from "./body.js";
import { undoAll, type Undo } from "./internals.js";
import { Recorder } from "./recorder.js";
import { Stepper, type Control, type Frame, type Settings } from "./stepper.js";

/** What an adapter carries over besides the steps. Each is on unless it is `false`. */
export interface Options {
  /** Gives the world the preset's gravity. */
  gravity?: boolean;
  /** Reads each body's damping numbers as the preset's engine does. */
  damping?: boolean;
  /** Runs the steps on the same side of the scripts' update as the preset's engine. */
  order?: boolean;
  /** Called before each step, with its length. A force applied here acts on that step. */
  onStep?: (step: number) => void;
}

/** An engine's physics while a preset steps it. */
export interface Physics {
  /** Change settings, pause and clear the backlog here. */
  readonly stepper: Stepper;
  /** The latest frame or manual step; the next one overwrites it. */
  readonly frame: Frame | undefined;
  /** Runs the manual step of the preset's engine, and returns the number of steps that it ran. */
  step(dt: number): number;
  /** Gives a body the linear and angular damping that a new one has in the preset's engine. */
  applyDefaults(body: { linearDamping: number; angularDamping: number }): void;
  /** Gives the stepping, the gravity and the meaning of damping back to the engine. */
  undo(): void;
}

/** @internal */
export interface Host {
  /** The built-in preset that describes the engine itself. */
  readonly preset: string;
  readonly afterScripts: boolean;
  readonly gravity: Vector & { set(x: number, y: number, z: number): unknown };
  destroyed(): boolean;
  /** Runs exactly one step, with its callbacks and events. */
  step(length: number): void;
  /** Draws the bodies `alpha` of the way through the latest step, where the engine can. */
  interpolate?(length: number, alpha: number): void;
}

const OPTIONS = ["gravity", "damping", "order", "onStep"];

/** Who has hooked each engine's physics, and who advances each stepper. */
const occupants = new WeakMap<object, Driver | Recorder>();

/** @internal */
export class Driver implements Physics {
  readonly stepper: Stepper;
  frame: Frame | undefined;
  afterScripts = false;
  /** Forces go straight to the backend, since they are meant for the step that is about to run. */
  direct = false;
  readonly undos: Undo[] = [];
  readonly #world: object;
  readonly #host: Host;
  readonly #hostRules: Stepper;
  readonly #options: Options;
  readonly #bodies: Body[] = [];
  readonly #places = new Map<object, number>();
  readonly #scales = { time_scale: 1, physics_scale: 1 };
  readonly #factors = { time_scale: 1, physics_scale: 1 };
  #active = true;
  #stepping = false;
  #revision = -1;
  #forcesLastUpdate = false;
  #converts = false;
  #interpolates = false;
  #gravity: { ours: string; engine: [number, number, number] } | undefined;

  constructor(world: object, host: Host, preset: string | Stepper, options: Options) {
    const occupant = occupants.get(world);
    if (occupant instanceof Driver) {
      throw new Error("a preset steps this engine already\n = help: call its `undo()` first");
    }
    this.stepper = preset instanceof Stepper ? preset : Stepper.builtin(preset);
    if (occupants.has(this.stepper)) {
      throw new Error("this stepper steps another world already\n = help: pass its `clone()`");
    }
    const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
    if (unknown) {
      throw new Error(`unknown option \`${unknown}\`\n = help: use ${OPTIONS.join(", ")}`);
    }
    occupant?.stop();
    occupants.set(world, this).set(this.stepper, this);
    this.#world = world;
    this.#host = host;
    this.#hostRules = Stepper.builtin(host.preset);
    this.#options = options;
    this.followPreset();
  }

  /** Takes up any change of the preset's settings. */
  followPreset(): void {
    const { stepper } = this;
    if (this.#revision === stepper.revision) return;
    this.#revision = stepper.revision;
    const { gravity, damping, order } = this.#options;
    this.afterScripts =
      order === false
        ? this.#host.afterScripts
        : stepper.parameter("physics_order") === "after-scripts";
    const lifetime =
      stepper.parameter("force_lifetime") ?? this.#hostRules.parameter("force_lifetime");
    this.#forcesLastUpdate = lifetime === "update";
    this.#interpolates = stepper.parameter("interpolation") !== "none";
    this.#converts = damping !== false;
    for (const body of this.#bodies) body.dampedFor = NaN;
    const wanted = stepper.parameter("gravity");
    if (gravity === false || typeof wanted !== "object" || String(wanted) === this.#gravity?.ours) {
      return;
    }
    this.#gravity = { ours: String(wanted), engine: this.#gravity?.engine ?? this.#hostGravity() };
    this.#host.gravity.set(...wanted);
  }

  /** Runs a frame of `dt` seconds, under the engine's own two scales. */
  advance(dt: number, timeScale: number, physicsScale: number): void {
    const scales = this.#scales;
    if (timeScale !== scales.time_scale) this.#scale("time_scale", timeScale);
    if (physicsScale !== scales.physics_scale) this.#scale("physics_scale", physicsScale);
    const factor = this.#factors.time_scale * this.#factors.physics_scale;
    // A frame of no time would still run steps from a backlog.
    if (factor > 0) this.#run(this.stepper.advance(dt * factor));
  }

  step(dt: number): number {
    if (!this.#active) throw new Error("the preset was undone, so it cannot step");
    if (this.#stepping) throw new Error("cannot step by hand from inside a step");
    if (this.stepper.parameter("manual_step") === "none") {
      throw new Error("the preset's engine has no manual step");
    }
    return this.#run(this.stepper.step(dt));
  }

  applyDefaults(body: Body["component"]): void {
    const linear = this.stepper.parameter("linear_damping");
    const angular = this.stepper.parameter("angular_damping");
    if (typeof linear === "number") body.linearDamping = linear;
    if (typeof angular === "number") body.angularDamping = angular;
  }

  undo(): void {
    if (!this.#active) return;
    this.#active = false;
    occupants.delete(this.#world);
    occupants.delete(this.stepper);
    if (this.#host.destroyed()) return;
    undoAll(this.undos);
    for (const body of this.#bodies.slice()) {
      body.applyForces();
      this.remove(body.component);
    }
    // Gravity that the game has set since is the game's.
    const gravity = this.#gravity;
    if (gravity?.ours === String(this.#hostGravity())) this.#host.gravity.set(...gravity.engine);
  }

  add(body: Body): void {
    this.#places.set(body.component, this.#bodies.push(body) - 1);
  }

  remove(component: object): void {
    const place = this.#places.get(component) ?? -1;
    const body = this.#bodies[place];
    const last = body && this.#bodies.pop();
    if (!last) return;
    if (last !== body) {
      this.#bodies[place] = last;
      this.#places.set(last.component, place);
    }
    this.#places.delete(component);
    undoAll(body.undos);
    if (this.#converts)
      body.setDamping(body.component.linearDamping, body.component.angularDamping);
  }

  #hostGravity(): [number, number, number] {
    const { x, y, z } = this.#host.gravity;
    return [x, y, z];
  }

  /** A scale goes to the preset's own setting for it, or else multiplies the frames. */
  #scale(name: Exclude<Control, "paused">, scale: number): void {
    this.#scales[name] = scale;
    const routed = Number.isFinite(scale) && this.stepper.control(name, scale);
    this.#factors[name] = routed ? 1 : Math.max(scale, 0);
  }

  #run(frame: Frame): number {
    this.frame = frame;
    const { steps, step, alpha, skipped } = frame;
    if (skipped) return 0;
    this.followPreset();
    // Neither engine can run a step of no length.
    const count = step > 0 ? steps : 0;
    this.#stepping = true;
    try {
      for (let i = 0; i < count && this.#active; i++) this.#step(step);
    } finally {
      this.#stepping = this.direct = false;
    }
    if (this.#forcesLastUpdate) for (const body of this.#bodies) body.clearForces();
    if (this.#interpolates && this.#active && step > 0) this.#host.interpolate?.(step, alpha);
    return count;
  }

  #step(length: number): void {
    this.direct = true;
    this.#options.onStep?.(length);
    this.direct = false;
    for (const body of this.#bodies) {
      body.applyForces();
      if (!this.#forcesLastUpdate) body.clearForces();
    }
    if (this.#active) this.#host.step(length);
  }

  /** Adapters call this just before the backend steps, once scripts can change no more. */
  convertDamping(length: number): void {
    if (!this.#converts) return;
    for (const body of this.#bodies) {
      if (body.dampedFor === length) continue;
      body.setDamping(
        this.stepper.dampingIn(this.#hostRules, body.component.linearDamping, length),
        this.stepper.dampingIn(this.#hostRules, body.component.angularDamping, length),
      );
      body.dampedFor = length;
    }
  }
}

/**
 * Records the preset that steps `world`, or else the engine's own stepping through the hooks that
 * `watch` sets. Those report the engine's settings to `note`, which logs what differs.
 *
 * @internal
 */
export function recordWorld(
  world: object,
  preset: string,
  settings: Settings,
  watch: (recorder: Recorder, note: (name: string, value: number) => void) => Undo[],
): Recorder {
  const occupant = occupants.get(world);
  if (occupant instanceof Driver) {
    const recorder = occupant.stepper.record();
    occupant.undos.push(() => recorder.stop());
    return recorder;
  }
  occupant?.stop();
  const recorder = new Recorder();
  const known = { ...settings };
  const undos = watch(recorder, (name, value) => {
    if (Object.is(known[name], value)) return;
    known[name] = value;
    recorder.event({ set: { [name]: value } });
  });
  occupants.set(world, recorder);
  recorder.start(preset, settings, () => {
    occupants.delete(world);
    undoAll(undos);
  });
  return recorder;
}
