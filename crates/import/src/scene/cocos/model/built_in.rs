//! The meshes that come with the editor. All are centred, and round ones have 32 sides.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;
use substep_model::Mesh;

pub(super) const UUID: &str = "1263d74c-8167-4928-91a6-4e2672411f47";

const SIDES: u32 = 32;

pub(super) fn mesh(id: &str) -> Option<Mesh> {
    let point = DVec2::new;
    Some(match id {
        "a804a" => cube(),
        "2e76e" => square([[-5.0, 0.0, -5.0], [-5.0, 0.0, 5.0], [5.0, 0.0, -5.0], [5.0, 0.0, 5.0]]),
        "fc873" => square([[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]]),
        "17020" => lathe(arc(DVec2::ZERO, 0.5, -1, 1)),
        "801ec" => {
            lathe([arc(point(0.0, -0.5), 0.5, -1, 0), arc(point(0.0, 0.5), 0.5, 0, 1)].concat())
        }
        "8abdc" => {
            lathe(vec![point(0.0, -1.0), point(0.5, -1.0), point(0.5, 1.0), point(0.0, 1.0)])
        }
        "38fd2" => lathe(vec![point(0.0, -0.5), point(0.5, -0.5), point(0.0, 0.5)]),
        "40ece" => lathe(arc(point(0.4, 0.0), 0.1, 0, 4)),
        _ => return None,
    })
}

fn square(corners: [[f64; 3]; 4]) -> Mesh {
    Mesh::new(corners.into(), vec![[0, 1, 2], [2, 1, 3]])
}

fn cube() -> Mesh {
    // Each bit of a corner's index says on which side of one axis it is.
    let corners =
        (0..8).map(|index| [1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 }));
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh::new(corners.collect(), triangles.collect())
}

/// Points of a circle, between two angles that are given in quarter turns.
fn arc(centre: DVec2, radius: f64, from: i32, to: i32) -> Vec<DVec2> {
    const IN_A_QUARTER: i32 = SIDES as i32 / 4;
    let angle = |step| FRAC_PI_2 * f64::from(step) / f64::from(IN_A_QUARTER);
    let steps = from * IN_A_QUARTER..=to * IN_A_QUARTER;
    steps.map(|step| centre + radius * DVec2::from_angle(angle(step))).collect()
}

/// The surface that a profile of radii and heights sweeps about the y axis.
fn lathe(profile: Vec<DVec2>) -> Mesh {
    let mut mesh = Mesh::default();
    // The index of each ring's first vertex, and how many it has. On the axis that is one.
    let mut rings = Vec::new();
    for DVec2 { x: radius, y } in profile {
        let (radius, count) = if radius < 1e-9 { (0.0, 1) } else { (radius, SIDES) };
        rings.push((mesh.vertices.len() as u32, count));
        let angles = (0..count).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
        mesh.vertices.extend(angles.map(|(sin, cos)| [radius * sin, y, radius * cos]));
    }
    for (lower, upper) in rings.iter().zip(&rings[1..]) {
        for side in 0..SIDES {
            let edge = |(first, count): &(u32, u32)| [side, side + 1].map(|it| first + it % count);
            let ([a, b], [c, d]) = (edge(lower), edge(upper));
            mesh.triangles.extend((a != b).then_some([a, b, c]));
            mesh.triangles.extend((c != d).then_some([c, b, d]));
        }
    }
    mesh
}
