//! The kinds of value in a scene, each with its checks.

use substep_base::unknown;
use substep_compat::Error;
use substep_compat::support::Node;
use substep_model::{Impulse, Shape};

use crate::trace::number::whole;

/// Scenes are simulated in `f32`, where products of larger numbers overflow.
const LARGEST: f64 = 1e9;
/// Likewise for the inverse of a mass or a size.
const SMALLEST: f64 = 1e-9;

fn number(node: &Node<'_>) -> Result<f64, Error> {
    let number = node.number()?;
    match number.abs() <= LARGEST {
        true => Ok(number),
        false => Err(node.mismatch("between -1e9 and 1e9", "1")),
    }
}

pub(super) fn positive(node: &Node<'_>) -> Result<f64, Error> {
    match number(node)? {
        ..=0.0 => Err(node.mismatch("greater than 0", "1")),
        ..SMALLEST => Err(node.mismatch("at least 1e-9", "1")),
        number => Ok(number),
    }
}

pub(super) fn not_negative(node: &Node<'_>) -> Result<f64, Error> {
    let number = number(node)?;
    if number >= 0.0 { Ok(number) } else { Err(node.mismatch("0 or more", "0.5")) }
}

/// A list of `N` values. Whatever is wrong with it, the help shows the whole `example`.
fn several<const N: usize, T>(
    node: &Node<'_>,
    (expected, example): (&str, &str),
    read: impl Fn(&Node<'_>) -> Result<T, Error>,
) -> Result<[T; N], Error> {
    let mismatch = || node.mismatch(expected, example);
    let help = |error: Error| error.with_help(mismatch().help().unwrap_or_default());
    let items = node.list().map_err(|_| mismatch())?;
    let values: Vec<T> = items.iter().map(read).collect::<Result<_, _>>().map_err(help)?;
    values.try_into().map_err(|_| {
        let message = format!("`{}` must be {expected}, found {}", node.key, items.len());
        help(node.locate(Error::new(message)))
    })
}

pub(super) fn vector(node: &Node<'_>) -> Result<[f64; 3], Error> {
    several(node, ("three numbers", "[0, 1, 0]"), number)
}

/// One flag for each axis, or one for all.
pub(super) fn axes(node: &Node<'_>) -> Result<[bool; 3], Error> {
    let form = ("true, false or three of them", "[true, false, true]");
    node.boolean().map(|all| [all; 3]).or_else(|_| several(node, form, |item| item.boolean()))
}

/// A quaternion, or an axis and an angle.
pub(super) fn rotation(node: &Node<'_>) -> Result<[f64; 4], Error> {
    const EXAMPLE: &str = "{ axis = [0, 0, 1], degrees = 20 }";
    let Some(table) = node.as_table() else {
        let form = ("four numbers (a quaternion) or an axis and an angle", EXAMPLE);
        return unit_length(node, several(node, form, number)?);
    };
    table.allow_only(&["axis", "degrees"])?;
    let axis = table.require("axis", "[0, 0, 1]")?;
    let [x, y, z] = unit_length(&axis, vector(&axis)?)?;
    let (sin, cos) = (number(&table.require("degrees", "20")?)?.to_radians() / 2.0).sin_cos();
    Ok([x * sin, y * sin, z * sin, cos])
}

/// What is as good as of length 1 stays as it is, so that a written scene reads back equal.
fn unit_length<const N: usize>(node: &Node<'_>, parts: [f64; N]) -> Result<[f64; N], Error> {
    match parts.iter().map(|part| part * part).sum::<f64>().sqrt() {
        ..SMALLEST => Err(node
            .locate(Error::new(format!("`{}` has no direction: all of it is 0", node.key)))
            .with_help("for no rotation, leave `rotation` out")),
        length if (length - 1.0).abs() < 1e-6 => Ok(parts),
        length => Ok(parts.map(|part| part / length)),
    }
}

pub(super) fn shape(node: &Node<'_>) -> Result<Shape, Error> {
    let nodes = node.as_table().map(|table| table.nodes()).unwrap_or_default();
    let [size] = &nodes[..] else {
        return Err(node.mismatch("one `ball`, `box` or `capsule` with its size", "{ ball = 0.5 }"));
    };
    match size.key {
        "ball" => positive(size).map(Shape::Ball),
        "box" => several(size, ("three half edges", "[0.5, 0.5, 0.5]"), positive).map(Shape::Box),
        "capsule" => {
            let form = ("two numbers, a half height and a radius", "[0.5, 0.25]");
            let [half_height, radius] = several(size, form, not_negative)?;
            if radius < SMALLEST {
                let error = Error::new("a capsule's radius must be greater than 0");
                return Err(size
                    .locate(error)
                    .with_help("write `capsule = [half_height, radius]`"));
            }
            Ok(Shape::Capsule { half_height, radius })
        }
        "sphere" => Err(size.locate_key(unknown("shape", size.key, &[])).with_help("write `ball`")),
        other => Err(size.locate_key(unknown("shape", other, &["ball", "box", "capsule"]))),
    }
}

pub(super) fn impulse(node: &Node<'_>) -> Result<Impulse, Error> {
    let mismatch = || node.mismatch("a list of tables", "[{ frame = 30, impulse = [0, 5, 0] }]");
    let table = node.as_table().ok_or_else(mismatch)?;
    table.allow_only(&["frame", "impulse"])?;
    let frame = table.require("frame", "30")?;
    let index = whole(frame.number()?).ok_or_else(|| frame.mismatch("a whole number from 0", "30"));
    Ok(Impulse::new(index? as usize, vector(&table.require("impulse", "[0, 5, 0]")?)?))
}
