//! What the checks found, and how it is printed.

use std::fmt::Display;

use crate::failure::Failure;
use crate::process::print;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Ok,
    /// A sale can run, but someone should look.
    Warning,
    /// Buyers would suffer.
    Fault,
}

pub struct Finding {
    subject: &'static str,
    level: Level,
    text: String,
    advice: Option<String>,
}

/// What a check is about, such as `TLS`.
#[derive(Clone, Copy)]
pub struct Subject(pub &'static str);

impl Subject {
    pub fn ok(self, text: impl Display) -> Finding {
        Finding { subject: self.0, level: Level::Ok, text: text.to_string(), advice: None }
    }

    pub fn warning(self, text: impl Display, advice: impl Display) -> Finding {
        Finding { level: Level::Warning, advice: Some(advice.to_string()), ..self.ok(text) }
    }

    pub fn fault(self, text: impl Display, advice: impl Display) -> Finding {
        Finding { level: Level::Fault, ..self.warning(text, advice) }
    }
}

#[derive(Default)]
pub struct Report {
    warnings: usize,
    faults: usize,
}

impl Report {
    /// Prints at once, because later checks may be slow. A check that could not be made is a fault.
    pub fn add(
        &mut self,
        subject: &'static str,
        findings: Result<Vec<Finding>, Failure>,
    ) -> Result<(), Failure> {
        let findings = findings.unwrap_or_else(|Failure { message, .. }| {
            let advice = "Mend any fault above, and run this again.";
            vec![Subject(subject).fault(format!("Not checked: {message}."), advice)]
        });
        for Finding { subject, level, text, advice } in findings {
            self.warnings += usize::from(level == Level::Warning);
            self.faults += usize::from(level == Level::Fault);
            let label = match level {
                Level::Ok => "ok",
                Level::Warning => "warning",
                Level::Fault => "FAULT",
            };
            print(&format!("{label:<8} {subject:<9} {}", one_line(&text)))?;
            if let Some(advice) = advice {
                print(&format!("{:18} {}", "", one_line(&advice)))?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        print(&format!("\nFaults: {}. Warnings: {}.", self.faults, self.warnings))?;
        if self.faults > 0 { Err(Failure::failed("mend the faults before a sale")) } else { Ok(()) }
    }
}

/// Some of the words are a provider's, and must not steer the terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
