// A level's joints in Galacean.

import type * as Module from "@galacean/engine";
import type { Collider, Entity, HingeJoint } from "@galacean/engine";
import type { JointPlan } from "../level/types.js";
import { DEGREES_PER_RADIAN } from "../vector.js";

type Galacean = typeof Module;

/** Newtons a metre for each kilogram. Gravity stretches such a spring by a hundredth of a millimetre. */
const STIFFNESS = 1e6;

/** @internal */
export function addJoint(
  galacean: Galacean,
  plan: JointPlan,
  body: Entity,
  connected: Collider,
  lacks: (what: string) => void,
): void {
  const collider = body.getComponent(galacean.DynamicCollider);
  if (plan.type === "configurable")
    return lacks("Galacean has no configurable joint; it is left out");
  if (!collider) return lacks("Galacean has no joint on a fixed body; it is left out");
  if (plan.other !== undefined && plan.collide) {
    lacks(`joined bodies do not collide in Galacean, so not with \`${plan.other}\``);
  }
  const kinds = {
    fixed: galacean.FixedJoint,
    hinge: galacean.HingeJoint,
    point: galacean.SpringJoint,
  };
  const joint = body.addComponent(kinds[plan.type]);
  joint.anchor = new galacean.Vector3(...plan.pivot);
  joint.connectedCollider = connected;
  if (plan.other !== undefined && plan.type !== "fixed") {
    joint.automaticConnectedAnchor = false;
    joint.connectedAnchor.set(...plan.other_pivot);
  }
  if (joint instanceof galacean.HingeJoint) setHinge(galacean, plan, joint);
  if (joint instanceof galacean.SpringJoint) {
    lacks("Galacean has no point joint; a stiff spring stands in");
    Object.assign(joint, { tolerance: 0, stiffness: STIFFNESS * collider.mass });
  }
}

/** PhysX measures the other body from this one, and a scene the other way round. */
function setHinge(galacean: Galacean, { axis, limits, motor }: JointPlan, joint: HingeJoint): void {
  joint.axis.set(...axis);
  if (limits) {
    const [min, max] = [-limits[1] * DEGREES_PER_RADIAN, -limits[0] * DEGREES_PER_RADIAN];
    joint.limits = Object.assign(new galacean.JointLimits(), { min, max });
    joint.useLimits = true;
  }
  if (motor) {
    const [targetVelocity, forceLimit] = [-motor.velocity, motor.max_force];
    joint.motor = Object.assign(new galacean.JointMotor(), { targetVelocity, forceLimit });
    joint.useMotor = true;
  }
}
