//! Phone numbers.

use crate::{Malformed, is_invisible};

/// Where a number without a country code is taken to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Country {
    Brazil,
    /// Every number must bring its own.
    Unknown,
}

/// A number in E.164, such as `+5531987654321`.
pub fn phone(text: &str, country: Country) -> Result<String, Malformed> {
    let is_layout = |c: char| {
        c.is_whitespace()
            || is_invisible(c)
            || matches!(c, '(' | ')' | '.' | '-' | '\u{2010}'..='\u{2015}')
    };
    let text = text.replace(is_layout, "");
    let digits = text.strip_prefix('+').unwrap_or(&text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Malformed("must be one number, with only digits, spaces and + ( ) -"));
    }
    match (text.starts_with('+'), digits.strip_prefix("55"), digits.len()) {
        (true, Some(national), _) => brazilian(national),
        (true, None, 8..=15) if !digits.starts_with('0') => Ok(text),
        (true, None, _) => Err(Malformed("must have a country code and 8 to 15 digits in all")),
        _ if country == Country::Unknown => {
            Err(Malformed("must start with + and its country code"))
        }
        // 55 is also an area code, so only the length tells which it is.
        (false, Some(national), 12 | 13) => brazilian(national),
        _ => brazilian(digits),
    }
}

fn brazilian(dialled: &str) -> Result<String, Malformed> {
    // A long-distance call starts with 0, and often a carrier's two digits.
    let national = match (dialled.starts_with('0'), dialled.len()) {
        (true, 11 | 12) => &dialled[1..],
        (true, 13 | 14) => &dialled[3..],
        _ => dialled,
    };
    let wrong = Malformed(
        "must be a Brazilian number with its area code, or start with + and its country code",
    );
    let (area, number) =
        national.split_at_checked(2).filter(|(area, _)| is_area_code(area)).ok_or(wrong)?;
    match (number.len(), number.bytes().next()) {
        (9, Some(b'9')) | (8, Some(b'2'..=b'5')) => Ok(format!("+55{area}{number}")),
        // A mobile from before they all gained a ninth digit.
        (8, Some(b'6'..=b'9')) => Ok(format!("+55{area}9{number}")),
        _ => Err(wrong),
    }
}

fn is_area_code(digits: &str) -> bool {
    matches!(
        digits.parse(),
        Ok(
            11..=19
            | 21
            | 22
            | 24
            | 27
            | 28
            | 31..=35
            | 37
            | 38
            | 41..=49
            | 51
            | 53..=55
            | 61..=69
            | 71
            | 73..=75
            | 77
            | 79
            | 81..=89
            | 91..=99_u8,
        )
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ways_of_writing_one_mobile_are_one_number() {
        for text in [
            "(31) 98765-4321",
            "31 8765-4321",
            "553187654321",
            "0 15 31 98765-4321",
            "031987654321",
            "\u{202a}+55 31 98765\u{2011}4321\u{202c}",
        ] {
            assert_eq!(phone(text, Country::Brazil).as_deref(), Ok("+5531987654321"), "{text}");
        }
    }

    #[test]
    fn landlines_area_55_and_other_countries_keep_their_digits() {
        for (text, number) in [
            ("(31) 3765-4321", "+553137654321"),
            ("55998760003", "+5555998760003"),
            ("+351 912 345 678", "+351912345678"),
        ] {
            assert_eq!(phone(text, Country::Brazil).as_deref(), Ok(number));
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for wrong in [
            "98765-4321",
            "(20) 98765-4321",
            "5,53199E+12",
            "",
            "+",
            "+12",
            "31 98765-4321 / 31 3765-4321",
            "31 8765-43210",
        ] {
            assert!(phone(wrong, Country::Brazil).is_err(), "{wrong}");
        }
        assert!(phone("(31) 98765-4321", Country::Unknown).is_err());
    }
}
