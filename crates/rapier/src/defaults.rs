//! What a new body or collider starts with in an engine.

use rapier3d::prelude::*;
use substep_compat::{Bodies, Combine};

use crate::dynamics::form_of;

/// Makes builders that start from an engine's defaults. Where the preset gives stepping only, they
/// are rapier's.
///
/// ```
/// use rapier3d::prelude::*;
/// use substep_compat::Profile;
/// use substep_rapier::Driver;
///
/// let cocos = Driver::new(&Profile::builtin("cocos")?, &mut PhysicsWorld::new()).defaults();
/// assert_eq!(cocos.dynamic().build().linear_damping(), 0.1);
/// let ice = cocos.collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0)).friction(0.05).build();
/// assert_eq!(ice.friction_combine_rule(), CoefficientCombineRule::Multiply);
/// # Ok::<(), substep_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Defaults(pub(crate) Option<Bodies>);

impl Defaults {
    /// A dynamic body with the engine's default damping.
    pub fn dynamic(&self) -> RigidBodyBuilder {
        let body = RigidBodyBuilder::dynamic();
        let Some(engine) = &self.0 else { return body };
        body.linear_damping(engine.linear_damping as Real)
            .angular_damping(engine.angular_damping as Real)
    }

    /// `collider`, with the engine's default material, its ways to combine two materials, and the
    /// margin that it keeps around such a shape.
    pub fn collider(&self, collider: ColliderBuilder) -> ColliderBuilder {
        let Some(engine) = &self.0 else { return collider };
        let margin = engine.contacts.margin_of(form_of(&*collider.shape));
        let skin = collider.contact_skin.max(margin);
        collider
            .contact_skin(skin)
            .friction(engine.friction as Real)
            .restitution(engine.restitution as Real)
            .friction_combine_rule(rule(engine.friction_combine))
            .restitution_combine_rule(rule(engine.restitution_combine))
    }
}

fn rule(combine: Combine) -> CoefficientCombineRule {
    match combine {
        Combine::Min => CoefficientCombineRule::Min,
        Combine::Multiply => CoefficientCombineRule::Multiply,
        Combine::Max => CoefficientCombineRule::Max,
        Combine::GeometricMean => CoefficientCombineRule::GeometricMean,
        Combine::Average => CoefficientCombineRule::Average,
        _ => unreachable!("a test walks every way to combine, and {combine} has no arm"),
    }
}
