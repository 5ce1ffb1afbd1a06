//! JSON lists with one entry a frame.

use substep_compat::Error;
use substep_model::Trace;

use super::input::Input;
use super::json::Json;
use super::number;

/// Adds one frame's entry, within the limit.
#[inline]
pub(super) fn push<T>(list: &mut Vec<T>, entry: T) -> Result<(), Error> {
    if list.len() == list.capacity() {
        grow(list)?;
    }
    list.push(entry);
    Ok(())
}

/// Grows by a quarter, since doubling would ask for up to 16 bytes a frame.
#[cold]
fn grow<T>(list: &mut Vec<T>) -> Result<(), Error> {
    let more = (list.len() / 4 + 8).min(Trace::MAX_FRAMES.saturating_sub(list.len()));
    if more == 0 {
        return Err(too_many_frames());
    }
    list.try_reserve_exact(more).map_err(|_| {
        Error::new(format!("there is no memory for more than {} frames", list.len()))
            .with_help("split the file, or keep the part that matters")
    })
}

#[cold]
pub(super) fn too_many_frames() -> Error {
    Error::new(format!("the file is over the limit of {} frames", Trace::MAX_FRAMES))
        .with_help("split it, or keep the part that matters")
}

/// The list under `key`. `entry` gives `None` for an item that is not `expected`.
pub(super) fn read<T>(
    json: &mut Json<'_>,
    key: &str,
    expected: &str,
    mut entry: impl FnMut(&mut Json<'_>) -> Result<Option<T>, Error>,
) -> Result<Vec<T>, Error> {
    if json.peek()? != b'[' {
        let help = format!("give a list with {expected} for each frame");
        return Err(json.input.error(format!("`{key}` must be a list"), help));
    }
    let mut list = Vec::new();
    json.items(|json| match entry(json)? {
        Some(entry) => push(&mut list, entry),
        None => Err(bad_entry(&json.input, key, list.len(), expected)),
    })?;
    list.shrink_to_fit();
    Ok(list)
}

pub(super) fn bad_entry(input: &Input<'_>, key: &str, frame: usize, expected: &str) -> Error {
    let key = number::excerpt(key.as_bytes());
    input.error(format!("`{key}[{frame}]` must be {expected}"), "mend that entry")
}

/// A number, also in quotes. `null` is NaN, since that is how JavaScript writes one.
#[inline]
pub(super) fn number(json: &mut Json<'_>) -> Result<Option<f64>, Error> {
    let text = json.scalar()?;
    Ok(number::parse(text).or_else(|| match text {
        b"null" => Some(f64::NAN),
        fraction => substep_compat::Value::from(str::from_utf8(fraction).ok()?).as_number(),
    }))
}

pub(super) fn numbers(json: &mut Json<'_>, key: &str) -> Result<Vec<f64>, Error> {
    read(json, key, "a number", number)
}

pub(super) fn vectors<const N: usize>(
    json: &mut Json<'_>,
    key: &str,
) -> Result<Vec<[f64; N]>, Error> {
    read(json, key, &format!("{N} numbers"), |json| {
        let (mut vector, mut count, mut sound) = ([0.0; N], 0, true);
        json.items(|json| {
            match (number(json)?, vector.get_mut(count)) {
                (Some(number), Some(part)) => *part = number,
                _ => sound = false,
            }
            count += 1;
            Ok(())
        })?;
        Ok((sound && count == N).then_some(vector))
    })
}
