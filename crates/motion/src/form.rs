//! The kinds of shape that the rules tell apart.

/// The kind of a collider's shape. A capsule, a cylinder and a cone lie along their own y axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Form {
    /// A sphere, or a circle in a plane.
    Ball,
    /// A box.
    Box,
    /// A capsule.
    Capsule,
    /// A cylinder.
    Cylinder,
    /// A cone, tip up.
    Cone,
    /// Any other solid: a convex hull, or several.
    Hull,
    /// Triangles that enclose nothing, as of a level or a terrain.
    Mesh,
    /// An endless plane.
    Plane,
}

impl Form {
    /// Whether it can roll.
    pub(crate) fn is_round(self) -> bool {
        matches!(self, Self::Ball | Self::Capsule | Self::Cylinder | Self::Cone)
    }

    /// Whether it has a volume that an engine can work out an inertia from.
    pub(crate) fn is_solid(self) -> bool {
        !matches!(self, Self::Mesh | Self::Plane)
    }
}
