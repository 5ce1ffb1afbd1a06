//! The convex hull of any points, even of those that lie in one plane or on one line.

use rapier3d::glamx::{DMat3, DVec3};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::*;

/// A flat hull is given this thickness each way, in metres, or [`THINNEST_SHARE`] of its length
/// if that is more. Rapier's polyhedra need a volume, and this one is too thin to see.
const THINNEST: f64 = 1e-4;
/// It is about a hundred times what an `f32` can tell apart.
const THINNEST_SHARE: f64 = 1e-5;

pub(super) fn hull(points: &[[f64; 3]]) -> Option<SharedShape> {
    let mut points: Vec<DVec3> = points.iter().map(|&point| point.into()).collect();
    let origin = *points.first()?;
    let mut axes = spanning_axes(&points, origin);
    let thinnest = THINNEST.max(axes[0].1 * THINNEST_SHARE);
    for (axis, reach) in &mut axes {
        if *reach < thinnest {
            *reach = thinnest;
            let across = *axis * thinnest;
            let flattened = |point: &DVec3| point - (point - origin).project_onto(*axis);
            points =
                points.iter().map(flattened).flat_map(|it| [it - across, it + across]).collect();
        }
    }
    // The search for a hull takes a thin cloud for a flat one. Stretching keeps a hull a hull, so
    // it is searched for where the cloud is about as wide as it is long.
    let [x, y, z] = axes.map(|(axis, reach)| axis * reach);
    let shrink = DMat3::from_cols(x, y, z);
    let stretch = shrink.inverse();
    let round: Vec<Vector> = points.iter().map(|it| (stretch * (it - origin)).as_vec3()).collect();
    let (corners, triangles) = try_convex_hull(&round).ok()?;
    let corners = corners.iter().map(|it| (origin + shrink * it.as_dvec3()).as_vec3());
    SharedShape::convex_mesh(corners.collect(), &triangles)
}

/// Three right-handed axes, each with how far the points reach from `origin` along it. The first
/// leads to the farthest point, and the second to the one that is farthest from the first axis.
fn spanning_axes(points: &[DVec3], origin: DVec3) -> [(DVec3, f64); 3] {
    let offsets = || points.iter().map(|point| point - origin);
    let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
    let first = offsets().fold(DVec3::ZERO, longer).normalize_or(DVec3::X);
    let aside = offsets().map(|offset| offset.reject_from(first)).fold(DVec3::ZERO, longer);
    let third = first.cross(aside).normalize_or(first.any_orthonormal_vector());
    [first, third.cross(first), third]
        .map(|axis| (axis, offsets().map(|offset| offset.dot(axis).abs()).fold(0.0, f64::max)))
}
