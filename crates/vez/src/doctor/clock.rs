//! Compares the clocks of the node, the store and this machine.

use std::ops::Range;
use std::process::Command;

use jiff::Timestamp;
use vez_app::Installation;

use super::report::{Finding, Subject};

const CLOCK: Subject = Subject("clock");

/// With more, a sale opens noticeably early or late.
const WARNING_MS: i64 = 2_000;

/// With more, the codes of a second factor stop working.
const FAULT_MS: i64 = 30_000;

const SYNCHRONIZE: &str =
    "Turn on time synchronization on each machine: `timedatectl set-ntp true`.";

/// The node read its clock at some moment of `while_asking`, which is by this machine's clock.
pub fn check(installation: &Installation, while_asking: Range<Timestamp>) -> Vec<Finding> {
    let (node, store) = (installation.node_time.0.0, installation.store_time.0.0);
    let here = node.max(while_asking.start.as_millisecond()).min(while_asking.end.as_millisecond());
    let differences = [("this machine's", here), ("the database's", store)];
    let mut findings = Vec::from_iter(
        differences.into_iter().filter_map(|(whose, time)| difference(whose, node - time)),
    );
    if findings.is_empty() {
        findings.push(match is_synchronized() {
            Some(true) => CLOCK.ok("The clocks agree, and this machine's follows a time server."),
            Some(false) => {
                CLOCK.warning("This machine's clock follows no time server.", SYNCHRONIZE)
            }
            None => CLOCK.ok(format!(
                "The clocks agree. No time server was checked, so compare with your phone: {:.0}.",
                while_asking.end
            )),
        });
    }
    findings
}

fn difference(whose: &str, ahead_ms: i64) -> Option<Finding> {
    let direction = if ahead_ms > 0 { "ahead of" } else { "behind" };
    let text = format!("The server's clock is {} s {direction} {whose}.", ahead_ms.abs() / 1_000);
    match ahead_ms.abs() {
        ..WARNING_MS => None,
        WARNING_MS..FAULT_MS => Some(CLOCK.warning(text, SYNCHRONIZE)),
        _ => Some(CLOCK.fault(text, SYNCHRONIZE)),
    }
}

/// `None` on a system without systemd.
fn is_synchronized() -> Option<bool> {
    let asked = ["show", "--property=NTPSynchronized", "--value"];
    let output = Command::new("timedatectl").args(asked).output().ok()?;
    output.status.success().then(|| output.stdout.trim_ascii() == b"yes")
}
