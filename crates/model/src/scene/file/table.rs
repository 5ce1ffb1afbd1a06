//! What the tables of a scene file share: keys that may be left out, and errors with their place.

use serde::{Deserialize, Deserializer};
use substep_base::Error;

/// Reads a key that is there. `Option` alone would take `null`, which is how JavaScript writes NaN.
pub(super) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Declares a table of a scene file, whose keys may all be left out.
macro_rules! table {
    ($(#[$attribute:meta])* $name:ident { $($key:ident: $kind:ty,)* }) => {
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $(#[$attribute])*
        pub(in crate::scene::file) struct $name {$(
            #[serde(
                deserialize_with = "crate::scene::file::table::present",
                skip_serializing_if = "Option::is_none"
            )]
            $key: Option<$kind>,
        )*}
    };
}
pub(super) use table;

/// `value`, unless it is the default, which a file leaves out.
pub(super) fn changed<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

/// An error, and the way to its place from the table that is being read.
pub(super) struct Fault {
    pub(super) key: String,
    pub(super) error: Error,
}

impl Fault {
    pub(super) fn new(key: &str, cause: impl Into<String>, help: &str) -> Self {
        Self { key: key.into(), error: Error::new(cause).with_help(help) }
    }

    /// The same fault, as seen from the table that has it under `key`.
    pub(super) fn under(self, key: &str) -> Self {
        Self { key: format!("{key}.{}", self.key), error: self.error }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { key: String::new(), error }
    }
}
