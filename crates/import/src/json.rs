//! JSON as people save it.

use serde_json::Value as Json;
use substep_base::Source;
use substep_compat::Error;

/// Each takes about 100 bytes of memory, however short it is in the file.
const MAX_VALUES: usize = 5_000_000;

pub(crate) fn parse(source: &Source) -> Result<Json, Error> {
    if memchr::memchr3_iter(b',', b'[', b'{', source.text.as_bytes()).nth(MAX_VALUES).is_some() {
        return Err(Error::new(format!("the JSON is over the limit of {MAX_VALUES} values"))
            .in_file(&source.name)
            .with_help("check that it is the right file, or cut it down"));
    }
    serde_json::from_str(&source.text).map_err(|error| syntax_error(&source.name, &error))
}

/// Names the place and quotes nothing, since settings files can hold secrets.
fn syntax_error(file: &str, error: &serde_json::Error) -> Error {
    let text = error.to_string();
    let cause = text.split(" at line ").next().unwrap_or(&text);
    let help = match error.is_eof() {
        true => "the file is empty or cut short; restore it, or save it again",
        false => "mend it there, or restore the file from version control",
    };
    Error::new(format!("this is not valid JSON: {cause}, at column {}", error.column()))
        .at_line(file, error.line().max(1))
        .with_help(help)
}
