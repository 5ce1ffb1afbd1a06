//! Where a node is in the world.

use std::array::from_fn;

type Vector = [f64; 3];
/// x, y, z, w.
pub(super) type Quaternion = [f64; 4];

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) position: Vector,
    pub(super) rotation: Quaternion,
    /// The node's own axes in the world, with their scale.
    axes: [Vector; 3],
}

impl Pose {
    pub(super) const WORLD: Self = Self {
        position: [0.0; 3],
        rotation: [0.0, 0.0, 0.0, 1.0],
        axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    };

    /// The pose of a child with these local values.
    pub(super) fn child(&self, position: Vector, rotation: Quaternion, scale: Vector) -> Self {
        let length = rotation.iter().map(|part| part * part).sum::<f64>().sqrt();
        let rotation =
            if length > 0.0 { rotation.map(|part| part / length) } else { Self::WORLD.rotation };
        let moved = self.to_world(position);
        let axis = |at: usize| {
            self.to_world(rotate(rotation, Self::WORLD.axes[at].map(|it| it * scale[at])))
        };
        Self {
            position: from_fn(|at| self.position[at] + moved[at]),
            rotation: multiply(self.rotation, rotation),
            axes: from_fn(axis),
        }
    }

    /// The lengths of its axes.
    pub(super) fn scale(&self) -> Vector {
        self.axes.map(|axis| axis.iter().map(|part| part * part).sum::<f64>().sqrt())
    }

    /// A point of the node in the frame of its body, which turns with it and is not scaled.
    pub(super) fn to_body(self, point: Vector) -> Vector {
        let [x, y, z, w] = self.rotation;
        rotate([-x, -y, -z, w], self.to_world(point))
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position.into_iter().chain(self.scale()).chain(self.rotation).all(f64::is_finite)
    }

    fn to_world(self, vector: Vector) -> Vector {
        from_fn(|part| (0..3).fold(0.0, |sum, axis| sum + self.axes[axis][part] * vector[axis]))
    }
}

pub(super) fn rotate([x, y, z, w]: Quaternion, vector: Vector) -> Vector {
    let cross = |[a, b, c]: Vector| [y * c - z * b, z * a - x * c, x * b - y * a];
    let (once, twice) = (cross(vector), cross(cross(vector)));
    from_fn(|at| vector[at] + 2.0 * (w * once[at] + twice[at]))
}

fn multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

/// The engine's Euler angles, in degrees: about y, then the turned z, then the turned x.
pub(super) fn from_euler(angles: Vector) -> Quaternion {
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.map(|angle| (angle.to_radians() / 2.0).sin_cos());
    multiply(multiply([0.0, sy, 0.0, cy], [0.0, 0.0, sz, cz]), [sx, 0.0, 0.0, cx])
}
