//! Turns between the rotations of a track.

use glam::{DQuat, DVec3};

/// The shortest turn from one rotation to another, as its axis in the world times its radians.
pub(crate) fn turn(from: [f64; 4], to: [f64; 4]) -> DVec3 {
    let turn = DQuat::from_array(to) * DQuat::from_array(from).conjugate();
    // A quaternion and its negative are one rotation, reached by the short and by the long way.
    let shortest = if turn.w < 0.0 { -turn } else { turn };
    shortest.to_scaled_axis()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_about_the_worlds_axes_whatever_the_quaternions_sign() {
        let tilted = DQuat::from_rotation_x(1.0);
        let turned = DQuat::from_rotation_y(0.25) * tilted;
        for to in [turned, -turned] {
            assert!(turn(tilted.to_array(), to.to_array()).distance(DVec3::Y * 0.25) < 1e-12);
        }
    }
}
