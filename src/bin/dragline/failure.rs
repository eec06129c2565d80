//! Why a command could not do its job.

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input or usage. The message names the cause.
    #[error("{0}")]
    Refused(String),
    /// Whatever was reading the output has stopped, as `head` does.
    #[error("the output was closed")]
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Refused(message.into())
    }

    /// For `error` while doing something such as "write trace.csv".
    pub fn io(doing: &str, error: &std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        let text = error.to_string();
        Self::new(format!(
            "cannot {doing}: {}",
            text.split(" (os error").next().unwrap_or_default()
        ))
    }
}

impl From<dragline::Error> for Failure {
    fn from(error: dragline::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}
