//! How the materials of two touching shapes come to one number.

choice! {
    /// How the values of two touching materials are combined.
    pub enum Combine {
        /// Their mean.
        Average,
        /// The smaller.
        Min,
        /// Their product.
        Multiply,
        /// The larger.
        Max,
        /// The square root of their product.
        GeometricMean,
    }
}

impl Combine {
    /// The value that two touching materials have together.
    pub fn of(self, first: f64, second: f64) -> f64 {
        match self {
            Self::Average => (first + second) / 2.0,
            Self::Min => first.min(second),
            Self::Multiply => first * second,
            Self::Max => first.max(second),
            Self::GeometricMean => (first * second).sqrt(),
        }
    }
}

choice! {
    /// How two materials resist rolling and spinning. The combined value is a length: the torque
    /// that a contact can bear for each newton that presses on it.
    pub enum RollingModel {
        /// They do not.
        None,
        /// Each one's value times the other's plain friction, summed. Bullet does this since 2.84.
        CrossFriction,
        /// The product of the two rolling frictions, against spin too, as in older Bullet.
        Multiply,
    }
}

/// The frictions of one shape, before they are combined with another's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frictions {
    /// Against sliding.
    pub sliding: f32,
    /// Against rolling.
    pub rolling: f32,
    /// Against spin about the contact's normal.
    pub spinning: f32,
}

impl RollingModel {
    /// The rolling and the spinning friction of two touching shapes.
    pub fn of(self, a: &Frictions, b: &Frictions) -> [f32; 2] {
        match self {
            Self::None => [0.0; 2],
            Self::CrossFriction => {
                let rolling = a.rolling * b.sliding + b.rolling * a.sliding;
                let spinning = a.spinning * b.sliding + b.spinning * a.sliding;
                // Bullet looks at the spinning friction only where there is rolling friction.
                if rolling > 0.0 { [rolling, spinning] } else { [0.0; 2] }
            }
            Self::Multiply => [a.rolling * b.rolling; 2],
        }
    }
}
