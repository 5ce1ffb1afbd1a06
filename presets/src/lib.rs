//! The built-in preset files of substep. Load them through `substep-compat`.
//!
//! They are a crate so that they survive `cargo package` and `cargo install --git`.
#![no_std]

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $name, ".toml")))),*]
    };
}

/// Each preset's name and text.
pub static ALL: &[(&str, &str)] = presets![
    "cocos",
    "cocos-2d",
    "cocos-2.4",
    "galacean",
    "galacean-rfc",
    "unity",
    "unity-capped",
    "playcanvas",
    "godot",
    "bevy",
    "phaser-arcade",
    "babylon",
    "cannon-es",
    "unreal",
    "steady"
];
