//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

pub const STOPPED: u8 = 75;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    pub message: String,
}

impl Failure {
    /// The command was valid, but it failed.
    pub fn failed(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    /// The command or the configuration has to change.
    pub fn usage(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    /// The work is not finished, and a later run can resume it. `EX_TEMPFAIL` in `sysexits.h`.
    pub fn stopped(message: impl Display) -> Self {
        Self { status: STOPPED, message: message.to_string() }
    }

    pub fn report(self) -> ExitCode {
        let label = if self.status == STOPPED { "stopped" } else { "error" };
        // Ignore a write error, so that the exit status is returned even if stderr is closed.
        writeln!(std::io::stderr(), "{label}: {}", self.message).ok();
        ExitCode::from(self.status)
    }
}
