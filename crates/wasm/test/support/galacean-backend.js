// A physics backend for Galacean, in place of its PhysX package. Bodies move as free bodies do in
// PhysX, which galacean.test.js checks on recordings of it. They report contacts, but pass through.

const AXES = ["x", "y", "z"];
const zero = () => ({ x: 0, y: 0, z: 0 });

/** Lets `object` accept the engine's calls that it has no use for. */
function lenient(object) {
  const ignored = (key) => typeof key === "string" && /^(set|destroy|remove)/.test(key);
  return new Proxy(object, {
    get: (target, key) => (key in target || !ignored(key) ? target[key] : () => {}),
  });
}

function assign(to, from) {
  for (const axis of AXES) to[axis] = from[axis];
}

class Collider {
  position = zero();
  shapes = [];

  constructor(position) {
    assign(this.position, position);
  }

  addShape(shape) {
    this.shapes.push(shape);
  }

  setWorldTransform(position) {
    assign(this.position, position);
  }

  step() {}
}

class DynamicCollider extends Collider {
  mass = 1;
  useGravity = true;
  linear = { velocity: zero(), push: zero(), damping: 0 };
  /** Radians, for a moment of inertia of 1. */
  angular = { velocity: zero(), push: zero(), damping: 0.05 };

  setMassAndUpdateInertia(mass) {
    this.mass = mass;
  }

  setUseGravity(useGravity) {
    this.useGravity = useGravity;
  }

  setLinearDamping(damping) {
    this.linear.damping = damping;
  }

  setAngularDamping(damping) {
    this.angular.damping = damping;
  }

  setLinearVelocity(velocity) {
    assign(this.linear.velocity, velocity);
  }

  getLinearVelocity(out) {
    return out.copyFrom(this.linear.velocity);
  }

  getAngularVelocity(out) {
    return out.copyFrom(this.angular.velocity).scale(180 / Math.PI);
  }

  getWorldTransform(position, rotation) {
    position.copyFrom(this.position);
    rotation.identity();
  }

  addForce(force) {
    for (const axis of AXES) this.linear.push[axis] += force[axis] / this.mass;
  }

  addTorque(torque) {
    for (const axis of AXES) this.angular.push[axis] += torque[axis];
  }

  step(length, gravity) {
    for (const axis of AXES) {
      if (this.useGravity) this.linear.push[axis] += gravity[axis];
      for (const { velocity, push, damping } of [this.linear, this.angular]) {
        velocity[axis] = (velocity[axis] + push[axis] * length) * Math.max(1 - damping * length, 0);
        push[axis] = 0;
      }
      this.position[axis] += this.linear.velocity[axis] * length;
    }
  }
}

class Scene {
  gravity = { x: 0, y: -9.81, z: 0 };
  colliders = new Set();
  touching = new Set();

  constructor(onContactEnter, onContactStay) {
    Object.assign(this, { onContactEnter, onContactStay });
  }

  setGravity(gravity) {
    assign(this.gravity, gravity);
  }

  addCollider(collider) {
    this.colliders.add(collider);
  }

  removeCollider(collider) {
    this.colliders.delete(collider);
  }

  update(length) {
    const before = this.touching;
    this.touching = new Set();
    for (const a of this.colliders) {
      for (const b of this.colliders) {
        const [shape0Id, shape1Id] = [a.shapes[0].id, b.shapes[0].id];
        const apart = Math.hypot(...AXES.map((axis) => a.position[axis] - b.position[axis]));
        if (shape0Id >= shape1Id || apart > 1) continue;
        const pair = `${shape0Id} ${shape1Id}`;
        this.touching.add(pair);
        (before.has(pair) ? this.onContactStay : this.onContactEnter)({ shape0Id, shape1Id });
      }
    }
    for (const collider of this.colliders) collider.step(length, this.gravity);
  }
}

export default {
  async initialize() {},
  createPhysicsManager: () => ({}),
  createPhysicsScene: (_manager, enter, _exit, stay) => lenient(new Scene(enter, stay)),
  createStaticCollider: (position) => lenient(new Collider(position)),
  createDynamicCollider: (position) => lenient(new DynamicCollider(position)),
  createPhysicsMaterial: () => lenient({}),
  createSphereColliderShape: (id) => lenient({ id }),
  createBoxColliderShape: (id) => lenient({ id }),
};
