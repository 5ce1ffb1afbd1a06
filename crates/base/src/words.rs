//! Counts and users' text, as they go into a message.

/// "1 step", "2 steps".
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with nothing in it that would end a line or command a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
