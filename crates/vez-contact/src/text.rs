//! Names, and what all typed details have in common.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer than any real name, but too short to send a useful spam message in a name.
const MAX_NAME_CHARS: usize = 200;

/// What is wrong with a detail. It never repeats the detail, so it is safe to log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub &'static str);

/// A person's name, with single spaces.
pub fn name(text: &str) -> Result<String, Malformed> {
    if text.trim().contains(char::is_control) || text.chars().count() > MAX_NAME_CHARS {
        return Err(Malformed("must be at most 200 characters long, on one line"));
    }
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect())
}

/// Turns `ação` into `acao`, and `nº` into `no`.
pub fn without_accents(text: &str) -> String {
    text.nfkd().filter(|&letter| !is_combining_mark(letter)).collect()
}

/// Invisible characters that are often copied with a contact from a phone or a chat.
pub(crate) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
