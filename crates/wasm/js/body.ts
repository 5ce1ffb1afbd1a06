import type { Undo } from "./internals.js";

/** @internal */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/**
 * A dynamic body while a preset drives it. Its forces are held here, not in the backend, so that
 * they last as long as the preset says.
 *
 * @internal
 */
export abstract class Body {
  /** The step for which the backend has the converted damping; NaN where it has the game's own. */
  dampedFor = NaN;
  readonly undos: Undo[] = [];
  readonly #force = { x: 0, y: 0, z: 0 };
  readonly #torque = { x: 0, y: 0, z: 0 };

  /** Where the game keeps its own damping numbers. */
  abstract readonly component: { linearDamping: number; angularDamping: number };
  // These reach the backend past our hooks.
  protected abstract addForce: (force: Vector) => void;
  protected abstract addTorque: (torque: Vector) => void;
  abstract setDamping: (linear: number, angular: number) => void;

  holdForce(x: number, y: number, z: number): void {
    add(this.#force, x, y, z);
  }

  holdTorque(x: number, y: number, z: number): void {
    add(this.#torque, x, y, z);
  }

  /** Gives the backend the held forces, for its next step. A zero force would wake the body. */
  applyForces(): void {
    if (isSet(this.#force)) this.addForce(this.#force);
    if (isSet(this.#torque)) this.addTorque(this.#torque);
  }

  clearForces(): void {
    clear(this.#force);
    clear(this.#torque);
  }
}

function add(sum: Vector, x: number, y: number, z: number): void {
  sum.x += x;
  sum.y += y;
  sum.z += z;
}

function clear(vector: Vector): void {
  vector.x = vector.y = vector.z = 0;
}

function isSet(vector: Vector): boolean {
  return vector.x !== 0 || vector.y !== 0 || vector.z !== 0;
}
