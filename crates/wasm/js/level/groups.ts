import type { ColliderPlan } from "./types.js";

/**
 * Sorts colliders into classes whose members meet the same others. An engine with fewer bits than a
 * scene's groups, or with layers in their place, then needs one for each class.
 *
 * @internal
 */
export class Classes {
  /** One member of each class. The first class is the largest. */
  readonly members: ColliderPlan[];
  readonly #numbers = new Map<string, number>();

  constructor(colliders: ColliderPlan[]) {
    const kinds = [...new Map(colliders.map((one) => [keyOf(one), one])).values()];
    const partners = new Map(
      kinds.map((one) => [keyOf(one), kinds.map((other) => +meet(one, other)).join("")]),
    );
    const classes = new Map<string | undefined, ColliderPlan[]>();
    for (const collider of colliders) {
      const key = partners.get(keyOf(collider));
      if (!classes.get(key)?.push(collider)) classes.set(key, [collider]);
    }
    const bySize = [...classes.values()].sort((a, b) => b.length - a.length);
    this.members = bySize.map(([first]) => first!);
    bySize.forEach((all, number) => all.forEach((one) => this.#numbers.set(keyOf(one), number)));
  }

  /** Whether all colliders meet each other, as they do in an engine that is told nothing. */
  get allMeet(): boolean {
    return this.members.every((one) => this.members.every((other) => meet(one, other)));
  }

  of(collider: ColliderPlan): number {
    return this.#numbers.get(keyOf(collider)) ?? 0;
  }

  meet(first: number, second: number): boolean {
    return meet(this.members[first]!, this.members[second]!);
  }
}

function keyOf({ group, mask }: ColliderPlan): string {
  return `${group} ${mask}`;
}

function meet(a: ColliderPlan, b: ColliderPlan): boolean {
  return (a.group & b.mask) !== 0 && (b.group & a.mask) !== 0;
}
