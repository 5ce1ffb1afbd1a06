// What loading a level takes in either engine.

import type { Driver } from "../driver.js";
import type { DynamicBody, Options, Vector } from "../physics.js";
import { Stepper } from "../stepper.js";
import { readLevel } from "./read.js";
import type { BodyPlan, JointPlan, Level, LoadedScene } from "./types.js";
import type { LoadOptions, Plan, Triple } from "./types.js";

/** Builds a level in one engine. @internal */
export interface Builder<Entity> {
  readonly root: Entity;
  addBody(body: BodyPlan): Built<Entity>;
  addJoint(joint: JointPlan, body: Entity, other: Entity | undefined): void;
}

/** @internal */
export interface Built<Entity> {
  entity: Entity;
  /** The component of a dynamic body. */
  dynamic?: DynamicBody | undefined;
  /** Moves the entity by `shift` and turns it by the rotation vector `turn`, in the world's axes. */
  move(shift: Vector, turn: Vector): void;
  /** What the engine needs done for it in each frame. */
  update?: (() => void) | undefined;
  destroyed(): boolean;
}

/** What a builder is given. @internal */
export interface Loading {
  readonly plan: Plan;
  readonly driver: Driver;
  readonly draw: boolean;
  /** Notes what the engine has nothing for, of a body or else of the whole level. */
  readonly lacks: (body: string | undefined, what: string) => void;
}

/** @internal */
export function load<Entity>(
  level: Level,
  { draw = false, ...options }: LoadOptions,
  drive: (stepper: Stepper, options: Options) => Driver,
  makeBuilder: (loading: Loading) => Builder<Entity>,
): LoadedScene<Entity> {
  const plan = readLevel(level);
  const stepper = Stepper.fromToml(plan.preset, "the level's preset").set(plan.settings);
  if (plan.planar || !stepper.hasBodyRules) {
    throw new Error(
      "the level is in 2D, or its preset has no rules for bodies\n" +
        " = help: such a preset gives stepping only; build the bodies yourself, and call `applyPreset`",
    );
  }
  const driver = drive(stepper, { ...options, bodies: true });
  const missing = new Set(plan.leftOut.map((what) => `the export left out ${what}`));
  const lacks: Loading["lacks"] = (body, what) => {
    missing.add(body ? `\`${body}\`: ${what}` : what);
  };
  const builder = makeBuilder({ plan, driver, draw, lacks });
  // A body may have any name, such as `constructor`.
  const entities = Object.create(null) as Record<string, Entity>;
  const scripts: Script[] = [];
  for (const body of plan.bodies) {
    const built = builder.addBody(body);
    entities[body.name] = built.entity;
    if (body.asleep) lacks(body.name, "it starts awake");
    if (built.dynamic) {
      // The contact pass would undo what the engine's sweep has found.
      driver.configure(built.dynamic, { canSleep: body.can_sleep, ownContacts: body.ccd });
    }
    const script = new Script(body, built, driver);
    if (script.isNeeded) scripts.push(script);
  }
  for (const joint of plan.joints) {
    const other = joint.other === undefined ? undefined : entities[joint.other];
    builder.addJoint(joint, entities[joint.body]!, other);
  }
  let frame = 0;
  driver.script = (dt) => {
    if (dt !== undefined) for (const script of scripts) script.update(frame, dt);
    frame++;
  };
  if (missing.size > 0) console.warn(["substep: in this level,", ...missing].join("\n  "));
  return { entities, root: builder.root, physics: driver, missing: [...missing] };
}

/** What a scene says that a body's script does in each frame, such as a constant force. */
class Script {
  readonly #body: BodyPlan;
  readonly #built: Built<unknown>;
  readonly #driver: Driver;
  readonly #impulses = new Map<number, Triple[]>();
  readonly #linear = { x: 0, y: 0, z: 0 };
  readonly #angular = { x: 0, y: 0, z: 0 };
  readonly #moves: boolean;
  readonly #pushes: boolean;

  constructor(body: BodyPlan, built: Built<unknown>, driver: Driver) {
    const isSet = (...vectors: Triple[]) => vectors.flat().some((part) => part !== 0);
    this.#body = body;
    this.#built = built;
    this.#driver = driver;
    this.#moves = body.type === "kinematic" && isSet(body.velocity, body.angular_velocity);
    this.#pushes = isSet(body.force, body.force_per_second, body.torque);
    for (const { frame, impulse } of body.impulses) {
      if (!this.#impulses.get(frame)?.push(impulse)) this.#impulses.set(frame, [impulse]);
    }
  }

  get isNeeded(): boolean {
    return this.#moves || this.#pushes || this.#impulses.size > 0 || !!this.#built.update;
  }

  update(frame: number, dt: number): void {
    const body = this.#body;
    const built = this.#built;
    const linear = this.#linear;
    const angular = this.#angular;
    if (built.destroyed()) return;
    if (this.#moves) {
      built.move(
        mix(linear, NONE, body.velocity, dt),
        mix(angular, NONE, body.angular_velocity, dt),
      );
    }
    built.update?.();
    if (!built.dynamic) return;
    if (this.#pushes) {
      mix(linear, body.force, body.force_per_second, dt);
      this.#driver.push(built.dynamic, linear, mix(angular, body.torque, NONE, 0));
    }
    const due = this.#impulses.get(frame);
    if (!due) return;
    for (const [x, y, z] of due) this.#driver.applyImpulse(built.dynamic, { x, y, z });
  }
}

const NONE: Triple = [0, 0, 0];

/** `base + rate * dt`, written to `out`. */
function mix(out: Vector, base: Triple, rate: Triple, dt: number): Vector {
  out.x = base[0] + rate[0] * dt;
  out.y = base[1] + rate[1] * dt;
  out.z = base[2] + rate[2] * dt;
  return out;
}
