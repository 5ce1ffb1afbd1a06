//! Game engines' rules for rigid bodies, on plain numbers.

/// Declares a fieldless enum whose variants are spelled in kebab case in preset files.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantNames, strum::Display)]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum $name { $($body)* }
    };
}

mod bodies;
pub mod convert;

pub use bodies::{Bodies, Combine, Damping, ForceLifetime, Integration};
