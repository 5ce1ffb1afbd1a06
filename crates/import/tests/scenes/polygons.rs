//! The division of a polygon into convex parts.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use substep_model::Polygon;

/// The parts are convex and anticlockwise, and their areas add up to `area`.
#[track_caller]
fn assert_divided(outline: Vec<[f64; 2]>, area: f64) {
    let polygon = Polygon::new(outline).unwrap();
    let mut sum = 0.0;
    for part in polygon.convex_parts() {
        for at in 0..part.len() {
            let [a, b, c] = [0, 1, 2].map(|step| part[(at + step) % part.len()]);
            assert!(
                (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) > -1e-9,
                "{part:?}"
            );
            sum += (a[0] * b[1] - a[1] * b[0]) / 2.0;
        }
    }
    assert!(
        (sum - area).abs() < 1e-9 * area && (polygon.area() - area).abs() < 1e-9 * area,
        "{sum}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..Default::default() })]

    #[test]
    fn a_star_is_covered(radii in prop::collection::vec(0.1..5.0_f64, 3..40), clockwise: bool) {
        let step = TAU / radii.len() as f64;
        let neighbours = radii.iter().zip(radii.iter().cycle().skip(1));
        let area = neighbours.map(|(a, b)| a * b * step.sin() / 2.0).sum();
        let step = if clockwise { -step } else { step };
        let corner = |(at, radius): (usize, &f64)| {
            let (sin, cos) = (step * at as f64).sin_cos();
            [radius * cos, radius * sin]
        };
        assert_divided(radii.iter().enumerate().map(corner).collect(), area);
    }

    /// Level designers draw such outlines, with repeated points and many in one line.
    #[test]
    fn a_skyline_is_covered(heights in prop::collection::vec(1..4_u8, 1..20), start in 0..40_usize) {
        let mut outline = vec![[heights.len() as f64, 0.0], [0.0, 0.0]];
        for (x, &height) in heights.iter().enumerate() {
            outline.extend([x, x + 1].map(|x| [x as f64, height.into()]));
        }
        let start = start % outline.len();
        outline.rotate_left(start);
        assert_divided(outline, heights.iter().copied().map(f64::from).sum());
    }
}

#[test]
fn a_convex_outline_stays_in_one_piece_and_a_line_is_refused() {
    let hexagon = vec![[2.0, 0.0], [1.0, 2.0], [-1.0, 2.0], [-2.0, 0.0], [-1.0, -2.0], [1.0, -2.0]];
    assert_eq!(Polygon::new(hexagon).unwrap().convex_parts().len(), 1);
    for line in [vec![], vec![[0.0, 0.0]], vec![[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]] {
        assert!(Polygon::new(line).unwrap_err().message().contains("does not enclose"));
    }
}

/// A spiral has ears only at its two ends.
#[test]
fn the_longest_spiral_is_covered() {
    const STEP: f64 = 0.1;
    let radius = |at: usize, width: f64| 5.0 + at as f64 * STEP + width;
    let corner = |at: usize, width: f64| {
        let (sin, cos) = (at as f64 * STEP).sin_cos();
        [radius(at, width) * cos, radius(at, width) * sin]
    };
    let side = 0..Polygon::MAX_POINTS / 2;
    let fan = |width| -> f64 {
        let triangle = |at| radius(at - 1, width) * radius(at, width) * STEP.sin() / 2.0;
        side.clone().skip(1).map(triangle).sum()
    };
    let outer = side.clone().map(|at| corner(at, 1.0));
    let inner = side.clone().rev().map(|at| corner(at, 0.0));
    assert_divided(outer.chain(inner).collect(), fan(1.0) - fan(0.0));
}
