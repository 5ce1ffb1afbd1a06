//! The rounding functions that `core` lacks.

/// From here up every `f64` is a whole number.
const ALL_WHOLE: f64 = (1u64 << 52) as f64;

#[inline]
pub(crate) fn floor(x: f64) -> f64 {
    if x.abs() < ALL_WHOLE {
        let truncated = x as i64 as f64;
        if truncated > x { truncated - 1.0 } else { truncated }
    } else {
        x
    }
}

#[inline]
pub(crate) fn ceil(x: f64) -> f64 {
    -floor(-x)
}

/// The nearest whole number, ties to even.
#[inline]
pub(crate) fn round(x: f64) -> f64 {
    if x.abs() < ALL_WHOLE {
        // No fraction fits into so large a sum, so the addition itself does the rounding.
        let shift = ALL_WHOLE.copysign(x);
        (x + shift) - shift
    } else {
        x
    }
}

/// Unlike `f64::clamp`, this accepts crossed bounds: the lower one is tested first.
#[inline]
pub(crate) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    if x < low {
        low
    } else if x > high {
        high
    } else {
        x
    }
}

/// The nearest `f32`. Rounding the `f64` result of one `+ - * /` on two such values gives exactly
/// what the `f32` operation gives.
#[inline]
pub(crate) fn single(x: f64) -> f64 {
    f64::from(x as f32)
}

#[cfg(test)]
mod tests {
    extern crate std;

    #[test]
    fn rounding_agrees_with_std() {
        for x in [0.0, 0.5, 1.5, 2.5, 0.49999999999999994, 7.0, 1e-300, 4.5e15, 9.1e15, 1e300] {
            for x in [x, -x] {
                assert_eq!(super::floor(x), f64::floor(x), "{x}");
                assert_eq!(super::ceil(x), f64::ceil(x), "{x}");
                assert_eq!(super::round(x), f64::round_ties_even(x), "{x}");
            }
        }
    }
}
