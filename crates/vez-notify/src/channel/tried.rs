//! The result of one attempt.

use vez_core::{Failure, FailureKind};
use vez_dispatch::{Hints, Verdict};

use super::provider::first_chars;
use crate::http::{Answer, NoAnswer};

const MAX_DETAIL_CHARS: usize = 500;

const NO_REPLY: &str = "no reply came, so the message may or may not have arrived";

#[derive(Debug)]
pub struct AttemptResult {
    pub(crate) verdict: Verdict,
    pub(crate) hints: Box<Hints>,
    /// What the notice fails with, if this attempt is its last.
    pub(crate) failure: Failure,
    /// Whether the receiver has asked us to stop sending on this channel.
    pub(crate) disables: bool,
    /// Whether a postponed attempt counts as the channel's error.
    pub(crate) is_error: bool,
    /// Our own explanation of the result, and what to check.
    pub cause: &'static str,
    /// The provider's words. They may quote an address, so they are never logged or stored.
    pub detail: String,
}

impl AttemptResult {
    pub fn was_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub(super) fn new(verdict: Verdict, cause: &'static str) -> Self {
        let kind =
            if verdict == Verdict::Unknown { FailureKind::Unknown } else { FailureKind::GaveUp };
        Self {
            verdict,
            hints: Box::default(),
            failure: kind.into(),
            disables: false,
            is_error: false,
            cause,
            detail: String::new(),
        }
    }

    pub(super) fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    pub(super) fn rejected(kind: FailureKind, cause: &'static str) -> Self {
        Self { failure: kind.into(), ..Self::new(Verdict::Rejected, cause) }
    }

    pub(super) fn no_address() -> Self {
        Self::rejected(FailureKind::BadAddress, "the person has no address for this channel")
    }

    /// The channel's settings are wrong. It keeps its backlog, and is probed until they are fixed.
    pub(super) fn misconfigured(cause: &'static str) -> Self {
        Self::new(Verdict::Unreachable, cause)
    }

    /// This message was refused, and its address is not known to be at fault. So the fault is ours,
    /// and the message is tried again. Other messages may be fine, and keep their pace.
    pub(super) fn refused(cause: &'static str) -> Self {
        Self {
            is_error: true,
            failure: FailureKind::Rejected.into(),
            ..Self::new(Verdict::Postponed, cause)
        }
    }

    /// For a status that the provider's own codes do not explain.
    pub(super) fn by_status(answer: &Answer) -> Self {
        match Verdict::of_status(answer.status.as_u16(), &answer.hints) {
            Verdict::Accepted => Self::accepted(),
            Verdict::Throttled => {
                Self::new(Verdict::Throttled, "the receiver is busy, or asks for a slower pace")
            }
            Verdict::Failed => Self::new(Verdict::Failed, "the receiver failed"),
            Verdict::Unknown => Self::new(Verdict::Unknown, NO_REPLY),
            Verdict::Unauthorized => Self::misconfigured("the credentials were refused"),
            _ if answer.status.is_redirection() => {
                Self::new(Verdict::Failed, "redirects are not followed; give the final URL")
            }
            _ => Self::refused("the message was refused"),
        }
    }

    /// Adds what the reply said, under the provider's `code` or else its status.
    pub(super) fn with_answer(self, answer: Answer, code: Option<u32>) -> Self {
        let code = code.unwrap_or(answer.status.as_u16().into());
        Self {
            hints: Box::new(answer.hints),
            ..self.with_detail(Some(code), &format!("{} {}", answer.status, answer.body))
        }
    }

    pub(super) fn with_detail(self, code: Option<u32>, detail: &str) -> Self {
        let detail = first_chars(detail.trim(), MAX_DETAIL_CHARS).replace(char::is_control, " ");
        Self { failure: Failure { code, ..self.failure }, detail, ..self }
    }
}

impl From<NoAnswer> for AttemptResult {
    fn from(NoAnswer { verdict, cause }: NoAnswer) -> Self {
        let tried = match verdict {
            Verdict::Unreachable => Self::new(
                verdict,
                "the host cannot be reached; check the address, the network and its certificate",
            ),
            Verdict::Unknown => Self::new(verdict, NO_REPLY),
            _ => Self::misconfigured("a setting cannot be put in a request"),
        };
        tried.with_detail(None, &cause)
    }
}

/// An attempt's result. Both sides are `AttemptResult`, so that `?` can return one early.
pub(super) type SendResult = Result<AttemptResult, AttemptResult>;
