//! Why a command could not do its job.

use crate::scenario::file::cannot;

/// Bad input or usage. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// For `error` while doing something such as "write trace.csv".
    pub fn io(doing: &str, error: &std::io::Error) -> Self {
        Self(cannot(doing, error))
    }
}

impl From<dragline::Error> for Failure {
    fn from(error: dragline::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(message)
    }
}
