use core::fmt;

/// Why a [`Config`](crate::Config) was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub(crate) parameter: &'static str,
    pub(crate) requirement: &'static str,
}

impl ConfigError {
    /// The field at fault.
    pub fn parameter(&self) -> &'static str {
        self.parameter
    }

    /// What the field must be, as the end of a sentence: "a finite number".
    pub fn requirement(&self) -> &'static str {
        self.requirement
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` must be {}", self.parameter, self.requirement)
    }
}

impl core::error::Error for ConfigError {}
