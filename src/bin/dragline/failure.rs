//! Why a command could not do its job.

use crate::scenario::file::cannot;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input or usage. The message names the cause.
    #[error("{0}")]
    Refused(String),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Refused(message.into())
    }

    /// For `error` while doing something such as "write trace.csv".
    pub fn io(doing: &str, error: &std::io::Error) -> Self {
        Self::Refused(cannot(doing, error))
    }
}

impl From<dragline::Error> for Failure {
    fn from(error: dragline::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}
