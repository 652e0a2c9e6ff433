//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::process::ExitCode;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    pub message: String,
}

impl Failure {
    /// The command was right, and did not work.
    pub fn failed(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    /// The command or the configuration has to change.
    pub fn usage(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    pub fn report(self) -> ExitCode {
        eprintln!("error: {}", self.message);
        ExitCode::from(self.status)
    }
}
