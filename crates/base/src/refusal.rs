//! Carries an [`Error`] through a serde deserializer, whose own errors hold only a text.

use crate::Error;

const KEY: &str = "\nat: ";
const HELP: &str = "\nhelp: ";

/// Refuses a value inside `Deserialize`, so that `document` can give `error` its place.
///
/// `key` leads from that value to the part at fault, as in `body[1].name`, and may be empty.
pub fn refuse<E: serde::de::Error>(key: &str, error: &Error) -> E {
    let help = error.help().unwrap_or_default();
    E::custom(format_args!("{}{KEY}{key}{HELP}{help}", error.message()))
}

/// The key and the error that [`refuse`] was given, if `text` came from it.
#[cfg(feature = "document")]
pub(crate) fn unpack(text: &str) -> Option<(&str, Error)> {
    let (message, rest) = text.rsplit_once(KEY)?;
    let (key, help) = rest.split_once(HELP)?;
    let error = Error::new(message);
    Some((key, if help.is_empty() { error } else { error.with_help(help) }))
}
