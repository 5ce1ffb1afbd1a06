//! Preset files.
#![no_main]

use substep_compat::Profile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Profile::from_toml("fuzz", &String::from_utf8_lossy(bytes)) {
        Ok(profile) => substep_fuzz::play(profile.stepper()),
        Err(error) => assert!(error.to_string().contains("--> ")),
    }
});
