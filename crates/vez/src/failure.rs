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
    /// The command was right, and did not work.
    pub fn failed(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    /// The command or the configuration has to change.
    pub fn usage(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    /// The work is not finished, and a later run can take it up. `EX_TEMPFAIL` in `sysexits.h`.
    pub fn stopped(message: impl Display) -> Self {
        Self { status: STOPPED, message: message.to_string() }
    }

    pub fn report(self) -> ExitCode {
        let label = if self.status == STOPPED { "stopped" } else { "error" };
        // The status has to get out even when nobody is reading.
        writeln!(std::io::stderr(), "{label}: {}", self.message).ok();
        ExitCode::from(self.status)
    }
}
