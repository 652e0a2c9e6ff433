//! E-mail addresses.

use crate::text::{Malformed, is_invisible};

/// The limits of RFC 5321.
const MAX_BYTES: usize = 254;
const MAX_USER_BYTES: usize = 64;
const MAX_LABEL_BYTES: usize = 63;

/// One plain ASCII address, in lower case. Quoted and commented forms are refused: nobody types
/// them, and they are how a second recipient gets into a header.
pub fn email(text: &str) -> Result<String, Malformed> {
    let address = text.replace(is_invisible, "").trim().to_ascii_lowercase();
    let is_atom = |atom: &str| {
        !atom.is_empty()
            && atom
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+/=?^_`{|}~-".contains(&byte))
    };
    let is_label = |label: &str| {
        (1..=MAX_LABEL_BYTES).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_top_level =
        |(_, last): (&str, &str)| last.len() >= 2 && last.starts_with(char::is_alphabetic);
    let is_valid = address.split_once('@').is_some_and(|(user, host)| {
        user.len() <= MAX_USER_BYTES
            && user.split('.').all(is_atom)
            && host.split('.').all(is_label)
            && host.rsplit_once('.').is_some_and(is_top_level)
    });
    (is_valid && address.len() <= MAX_BYTES)
        .then_some(address)
        .ok_or(Malformed("must be one address such as ana@loja.example, without accents"))
}

/// Gives one form to all spellings that big providers deliver to the same inbox. It removes a
/// `+tag`, and for Gmail also the dots.
pub fn mailbox(email: &str) -> String {
    let (user, host) = email.split_once('@').unwrap_or((email, ""));
    let user = user.split_once('+').map_or(user, |(user, _)| user);
    match host {
        "gmail.com" | "googlemail.com" => format!("{}@gmail.com", user.replace('.', "")),
        _ => format!("{user}@{host}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_one_plain_address() {
        assert_eq!(
            email("\u{202a} Ze.D'Avila+x@Example.com.br\u{a0}").as_deref(),
            Ok("ze.d'avila+x@example.com.br")
        );
        for wrong in [
            "ana(at)example.com",
            "a@b",
            "a@b.com,c@d.com",
            "a@b.com\r\nBcc: c@d.com",
            "Ana <a@b.com>",
            "a..b@c.com",
            "@b.com",
            "a@127.0.0.1",
            "joão@b.com",
            "a@b.com.",
        ] {
            assert!(email(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn spellings_of_one_inbox_are_one_mailbox() {
        assert_eq!(
            ["a.na+1@googlemail.com", "a.na+2@b.com"].map(mailbox),
            ["ana@gmail.com", "a.na@b.com"]
        );
    }
}
