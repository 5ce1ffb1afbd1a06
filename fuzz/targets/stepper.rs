//! Saved steppers.
#![no_main]

use substep_compat::Stepper;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(stepper) = serde_json::from_slice::<Stepper>(bytes) {
        substep_fuzz::play(stepper);
    }
});
