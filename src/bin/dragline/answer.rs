//! How a command turned out, and its exit code.

use crate::failure::Failure;
use crate::terminal;

/// How a command that ran to its end turned out; each is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Yes = 0,
    No = 1,
    BadInput = 2,
}

impl Answer {
    pub fn yes_if(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// Reports a failure, if there was one.
pub fn exit_code(result: Result<Answer, Failure>) -> u8 {
    match result {
        Ok(answer) => answer as u8,
        Err(failure) => {
            terminal::error(&failure.to_string());
            Answer::BadInput as u8
        }
    }
}
