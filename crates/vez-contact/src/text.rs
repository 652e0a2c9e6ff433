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

/// Invisible characters that are often copied with a contact from a phone, a chat or a web page.
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{2800}' | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{ffa0}'
    )
}

/// Spaces, dashes and invisible characters, which people put between a number's digits.
pub(crate) fn is_spacing(letter: char) -> bool {
    letter.is_whitespace()
        || is_invisible(letter)
        || matches!(letter, '.' | '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}
