//! What a mail server's refusal means. When it is not clear whose fault it is, it is ours.

use vez_core::FailureKind;
use vez_dispatch::Verdict;

use super::tried::AttemptResult;

/// The command that was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Sender,
    Recipient,
    Message,
}

/// Words with which servers refuse the sender's account, at any step.
const ABOUT_OUR_ACCOUNT: [&str; 12] = [
    "relay",
    "authenticat",
    "sender",
    "sending",
    "daily",
    "limit",
    "credit",
    "suspend",
    "blocked",
    "blacklist",
    "spam",
    "not verified",
];

pub(super) fn meaning_of(step: Step, code: u32, text: &str) -> AttemptResult {
    // A reply may quote the address, and a visitor can put any word in an address.
    let words = text.split_whitespace().filter(|word| !word.contains('@'));
    let text = Vec::from_iter(words).join(" ").to_lowercase();
    let status = enhanced_status(&text);
    // In RFC 3463, x.1.7 and x.1.8 are about the sender's address.
    let is_about_mailbox = step != Step::Sender && matches!(status, Some((1, ..7 | 10) | (2, ..3)));
    let is_about_account = ABOUT_OUR_ACCOUNT.iter().any(|word| text.contains(word));
    match code {
        // Amazon SES throttles with 454. Postfix refuses to relay with 454 4.7.1.
        454 if status == Some((7, 1)) => {
            AttemptResult::misconfigured("the mail server does not relay for us")
        }
        421 | 454 => AttemptResult::new(
            Verdict::Throttled,
            "the mail server is busy, or asks for a slower pace",
        ),
        // Visitors choose the recipients, so many such failures do not mean the server is down.
        400..=499 if step == Step::Recipient => {
            let kind = if is_about_mailbox { FailureKind::BadAddress } else { FailureKind::GaveUp };
            let tried =
                AttemptResult::new(Verdict::Postponed, "the mail server has put off the recipient");
            AttemptResult { failure: kind.into(), ..tried }
        }
        400..=499 => {
            AttemptResult::new(Verdict::Failed, "the mail server cannot take the message now")
        }
        530 | 535 => AttemptResult::misconfigured("the mail server wants a login, or TLS"),
        _ if step == Step::Sender => AttemptResult::misconfigured(
            "the mail server refused the `from` address, or wants a login",
        ),
        _ if is_about_mailbox && !text.contains("sender") => bad_address(),
        _ if status == Some((4, 5)) || is_about_account => AttemptResult::misconfigured(
            "the mail server refused the account; check its quota and its right to send",
        ),
        501 | 550 | 551 | 553 if step == Step::Recipient && status.is_none() => bad_address(),
        _ => AttemptResult::refused("the mail server refused the message"),
    }
}

fn bad_address() -> AttemptResult {
    AttemptResult::rejected(FailureKind::BadAddress, "the mail server refused the recipient")
}

/// The subject and the detail of a status such as `5.1.1`.
fn enhanced_status(text: &str) -> Option<(u16, u16)> {
    text.split_whitespace().find_map(|word| {
        let (subject, detail) =
            word.strip_prefix(['4', '5'])?.strip_prefix('.')?.split_once('.')?;
        Some((subject.parse().ok()?, detail.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reply_about_the_mailbox_is_a_bad_address() {
        use Step::{Message, Recipient, Sender};
        use Verdict::{Postponed, Rejected, Throttled, Unreachable};
        for (step, code, text, verdict) in [
            (
                Recipient,
                550,
                "5.1.1 The email account that you tried to reach does not exist",
                Rejected,
            ),
            (Recipient, 550, "No such user here", Rejected),
            (Recipient, 552, "5.2.2 Mailbox over its limit", Rejected),
            (Recipient, 550, "5.4.5 Daily user sending quota exceeded", Unreachable),
            (Message, 550, "5.4.5 Daily user sending quota exceeded", Unreachable),
            (Recipient, 550, "relay not permitted", Unreachable),
            (Recipient, 550, "5.1.0 <a@b.example>: Sender address rejected", Unreachable),
            (Recipient, 554, "5.7.1 Relay access denied", Unreachable),
            (Recipient, 454, "4.7.1 Relay access denied", Unreachable),
            (Message, 554, "Message rejected: Email address is not verified", Unreachable),
            (Recipient, 550, "5.7.1 Not allowed by policy", Postponed),
            (Message, 554, "Transaction failed", Postponed),
            (Message, 454, "Throttling failure: Maximum sending rate exceeded", Throttled),
            (Sender, 454, "Throttling failure: Maximum sending rate exceeded", Throttled),
        ] {
            assert_eq!(meaning_of(step, code, text).verdict, verdict, "{code} {text}");
        }
    }
}
