//! A body that touches nothing, which a preset must match in every frame.

use glam::DVec3;
use substep_model::Track;

use super::measures::Measure;
use super::mismatch::Mismatch;
use crate::rotation::turn;

/// How far a body may be from its recording: in metres, metres a second, radians, and radians a
/// second.
const POSITION_TOLERANCE: f64 = 0.002;
const VELOCITY_TOLERANCE: f64 = 0.001;
const ROTATION_TOLERANCE: f64 = 0.01;
const SPIN_TOLERANCE: f64 = 0.01;
/// A further share of the value, since engines and rapier count in `f32`.
const RELATIVE_TOLERANCE: f64 = 1e-5;

/// Compares every list that was recorded.
pub(super) fn compare(recorded: &Track, replayed: &Track) -> Vec<Mismatch> {
    let shown = replayed.shown.as_ref().unwrap_or(&replayed.position);
    let mut found = Vec::new();
    for (key, theirs, ours, tolerance) in [
        ("position", &recorded.position[..], &replayed.position, POSITION_TOLERANCE),
        ("velocity", &recorded.velocity, &replayed.velocity, VELOCITY_TOLERANCE),
        ("shown", recorded.shown.as_deref().unwrap_or_default(), shown, POSITION_TOLERANCE),
        (
            "angular_velocity",
            &recorded.angular_velocity,
            &replayed.angular_velocity,
            SPIN_TOLERANCE,
        ),
    ] {
        for (axis, letter) in ['x', 'y', 'z'].into_iter().enumerate() {
            let close =
                |[a, b]: [f64; 2]| (a - b).abs() <= tolerance + a.abs() * RELATIVE_TOLERANCE;
            let pairs = theirs.iter().zip(ours).map(|(a, b)| [a[axis], b[axis]]);
            found.extend(pairs.enumerate().find(|(_, pair)| !close(*pair)).map(|(frame, pair)| {
                Mismatch::new(frame, format!("{}.{key}.{letter}", recorded.name), pair)
            }));
        }
    }
    found.extend(rotation(recorded, replayed));
    found
}

/// Compares only what is seen: the position and the rotation.
pub(super) fn compare_poses(recorded: &Track, replayed: &Track) -> Vec<Mismatch> {
    let pairs = recorded.position.iter().zip(&replayed.position).enumerate();
    let mut strays = pairs.filter_map(|(frame, (&theirs, &ours))| {
        let (theirs, ours) = (DVec3::from(theirs), DVec3::from(ours));
        let gap = theirs.distance(ours);
        let close = gap <= POSITION_TOLERANCE + theirs.length() * RELATIVE_TOLERANCE;
        (!close).then(|| Mismatch::of_measure(frame, &recorded.name, Measure::Stray, [0.0, gap]))
    });
    strays.next().into_iter().chain(rotation(recorded, replayed)).collect()
}

fn rotation(recorded: &Track, replayed: &Track) -> Option<Mismatch> {
    let pairs = recorded.rotation.iter().zip(&replayed.rotation);
    let mut angles = pairs.map(|(theirs, ours)| turn(*theirs, *ours).length()).enumerate();
    let (frame, angle) = angles.find(|(_, angle)| angle.is_nan() || *angle > ROTATION_TOLERANCE)?;
    Some(Mismatch::of_measure(frame, &recorded.name, Measure::Rotation, [0.0, angle]))
}
