//! Numbers, read exactly and quickly.

const POWERS_OF_TEN: [f64; 19] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];

/// The nearest `f64` to a number with a decimal point. `NaN` and `Infinity` are numbers too.
#[inline]
pub(super) fn parse(text: &[u8]) -> Option<f64> {
    plain(text, b'.').or_else(|| str::from_utf8(text).ok()?.trim().parse().ok())
}

/// Digits with at most one decimal `mark`, where they fit in 53 bits. Both sides of the division
/// are then exact, so its result is correctly rounded.
#[inline]
pub(super) fn plain(text: &[u8], mark: u8) -> Option<f64> {
    if text.len() > POWERS_OF_TEN.len() || !text.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0_u64, None);
    for (at, &byte) in text.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => digits = digits * 10 + u64::from(digit),
            _ if byte == mark && decimals.is_none() => decimals = Some(text.len() - at - 1),
            _ => return None,
        }
    }
    (digits <= 1 << 53).then(|| digits as i64 as f64 / POWERS_OF_TEN[decimals.unwrap_or(0)])
}

/// `number`, if it is a count.
pub(crate) fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

/// The start of a value that is at fault, for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(96)]).chars().take(24).collect()
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_quick_path_agrees_with_the_standard_library(text in r"[0-9]{1,12}\.?[0-9]{0,12}") {
            assert_eq!(super::parse(text.as_bytes()), text.parse().ok());
        }
    }
}
