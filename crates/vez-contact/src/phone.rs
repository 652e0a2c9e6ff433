//! Phone numbers. The numbering plans are those of Google's libphonenumber.

use std::collections::BTreeSet;
use std::str::FromStr;

use phonenumber::country::Id;
use phonenumber::metadata::DATABASE;
use phonenumber::{Mode, PhoneNumber, Type};

use crate::text::{Malformed, is_spacing};

const BRAZIL_CODE: u16 = 55;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Country(Id);

impl Country {
    pub const BRAZIL: Self = Self(Id::BR);

    /// Such as `BR`.
    pub fn code(&self) -> &str {
        self.0.as_ref()
    }

    /// Whether this country writes dates with the month first, so that `02/11` is in February.
    pub fn writes_month_first(self) -> bool {
        use Id::{AS, FM, GU, MH, MP, PH, PR, PW, US, VI};
        matches!(self.0, US | AS | GU | MP | PR | VI | FM | MH | PH | PW)
    }

    /// Whether a result of [`phone`] is one of this country's. Some countries share a code.
    pub fn has(self, phone: &str) -> bool {
        phonenumber::parse(None, phone).is_ok_and(|number| number.country().id() == Some(self.0))
    }
}

impl FromStr for Country {
    type Err = Malformed;

    fn from_str(code: &str) -> Result<Self, Malformed> {
        let wrong = Malformed("must be a country's two-letter code, such as BR, PT or GB");
        let id = code.to_ascii_uppercase().parse::<Id>().ok();
        id.filter(|id| DATABASE.by_id(id.as_ref()).is_some()).map(Self).ok_or(wrong)
    }
}

/// A number in E.164, such as `+5531987654321`. Without a `country`, it must start with `+`.
///
/// A wrong guess would send someone's link to a stranger. So a number without `+` is accepted only
/// if exactly one way to read it gives a phone that can exist.
pub fn phone(text: &str, country: Option<Country>) -> Result<String, Malformed> {
    let is_layout = |c: char| is_spacing(c) || matches!(c, '(' | ')');
    let text = text.replace(is_layout, "");
    let digits = text.strip_prefix('+').unwrap_or(&text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Malformed("must be one number, with only digits, spaces and + ( ) -"));
    }
    match country {
        _ if text.starts_with('+') => international(digits),
        Some(country) => dialled_in(country, digits),
        None => Err(Malformed("must start with + and its country code")),
    }
}

/// The digits by which a phone is compared with others: those of [`phone`], or else as typed.
pub(crate) fn compared_digits(text: &str, country: Option<Country>) -> String {
    // Most stored numbers are Brazilian mobiles that were read before, and reading one is slow.
    let number = match text.as_bytes() {
        [b'+', b'5', b'5', b'1'..=b'9', b'1'..=b'9', b'9', rest @ ..]
            if rest.len() == 8 && rest.iter().all(u8::is_ascii_digit) =>
        {
            None
        }
        _ => phone(text, country).ok(),
    };
    number.as_deref().unwrap_or(text).replace(|c: char| !c.is_ascii_digit(), "")
}

/// Keeps a number from outside Brazil as typed, because our numbering plans may be out of date.
/// Only a national prefix is dropped, such as the 0 in `+44 (0)7911 123456`.
fn international(digits: &str) -> Result<String, Malformed> {
    let (typed, wrong) =
        (format!("+{digits}"), Malformed("must have a country code and 8 to 15 digits in all"));
    let number = parse(None, &typed).ok_or(wrong)?;
    let code = number.code().value();
    match (code, typed.starts_with(&format!("+{code}0"))) {
        (BRAZIL_CODE, _) | (_, true) if is_personal(&number) => Ok(written(&number)),
        (BRAZIL_CODE, _) => Err(not_of(Country::BRAZIL)),
        _ if (8..=15).contains(&digits.len()) || number.is_valid() && written(&number) == typed => {
            Ok(typed)
        }
        _ => Err(wrong),
    }
}

fn dialled_in(country: Country, digits: &str) -> Result<String, Malformed> {
    let code = DATABASE.by_id(country.0.as_ref()).expect("a country has a plan").country_code();
    let is_domestic = |number: &PhoneNumber| number.code().value() == code;
    let as_dialled = parse(Some(country.0), digits);
    let readings = match digits.strip_prefix("00") {
        // In most countries 00 means +. From Brazil, a carrier's code follows it.
        Some(rest) => {
            vec![as_dialled.filter(|number| !is_domestic(number)), parse(None, &format!("+{rest}"))]
        }
        // A leading 55 may be Brazil's code without its +, or the area code 55.
        None => vec![
            as_dialled,
            parse(None, &format!("+{digits}")).filter(is_domestic),
            parse(None, &format!("+{code}{digits}")),
        ],
    };
    let mut numbers = BTreeSet::from_iter(
        readings.iter().flatten().filter(|number| is_personal(number)).map(written),
    );
    numbers.pop_first().filter(|_| numbers.is_empty()).ok_or(not_of(country))
}

/// Adds the ninth digit to an old 8-digit Brazilian mobile number. Many lists still have those.
fn parse(country: Option<Id>, text: &str) -> Option<PhoneNumber> {
    let number = phonenumber::parse(country, text).ok()?;
    let national = number.national().to_string();
    match national.as_bytes() {
        [_, _, b'6'..=b'9', ..] if national.len() == 10 && number.code().value() == BRAZIL_CODE => {
            phonenumber::parse(None, format!("+{BRAZIL_CODE}{}9{}", &national[..2], &national[2..]))
                .ok()
        }
        _ => Some(number),
    }
}

/// Whether the number is a valid mobile or landline. The library gives no type to a valid number
/// that starts with 0, such as an Italian landline.
fn is_personal(number: &PhoneNumber) -> bool {
    let has_type = || {
        matches!(
            number.number_type(&DATABASE),
            Type::Mobile | Type::FixedLine | Type::FixedLineOrMobile
        )
    };
    number.is_valid() && (number.national().zeros() > 0 || has_type())
}

fn written(number: &PhoneNumber) -> String {
    number.format().mode(Mode::E164).to_string()
}

fn not_of(country: Country) -> Malformed {
    Malformed(match country {
        Country::BRAZIL => {
            "must be a Brazilian number with its area code, or start with + and its country code"
        }
        _ => "must be a whole number of the shop's country, or start with + and its country code",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mobile_that_is_not_read_again_has_the_digits_that_reading_gives() {
        for text in (0..1_000).map(|start| format!("+55{start:03}87654321")) {
            let read = phone(&text, None).unwrap_or_else(|_| text.clone());
            assert_eq!(compared_digits(&text, None), read[1..]);
        }
    }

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
            assert_eq!(
                phone(text, Some(Country::BRAZIL)).as_deref(),
                Ok("+5531987654321"),
                "{text}"
            );
        }
    }

    #[test]
    fn landlines_area_55_and_other_countries_keep_their_digits() {
        for (text, number) in [
            ("(31) 3765-4321", "+553137654321"),
            ("55998760003", "+5555998760003"),
            ("+351 912 345 678", "+351912345678"),
        ] {
            assert_eq!(phone(text, Some(Country::BRAZIL)).as_deref(), Ok(number));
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
            assert!(phone(wrong, Some(Country::BRAZIL)).is_err(), "{wrong}");
        }
        assert!(phone("(31) 98765-4321", None).is_err());
    }

    #[test]
    fn a_foreign_number_is_never_taken_for_a_brazilian_one() {
        for (text, number) in [
            ("00351 912 345 678", "+351912345678"),
            ("0044 7911 123456", "+447911123456"),
            ("+44 (0)7911 123456", "+447911123456"),
            ("00 21 351 912 345 678", "+351912345678"),
            ("0055 31 98765-4321", "+5531987654321"),
            ("+7 812 123-45-67", "+78121234567"),
            ("+39 06 6988 4857", "+390669884857"),
        ] {
            assert_eq!(phone(text, Some(Country::BRAZIL)).as_deref(), Ok(number), "{text}");
        }
    }

    #[test]
    fn each_country_reads_its_own_numbers() {
        for (country, text, number) in [
            ("pt", "912 345 678", "+351912345678"),
            ("PT", "351912345678", "+351912345678"),
            ("GB", "07400 123456", "+447400123456"),
            ("IT", "06 6988 4857", "+390669884857"),
            ("US", "(201) 555-0123", "+12015550123"),
            ("ES", "0055 31 98765-4321", "+5531987654321"),
        ] {
            assert_eq!(phone(text, country.parse().ok()).as_deref(), Ok(number), "{text}");
        }
        assert!(phone("(31) 98765-4321", "PT".parse().ok()).is_err());
    }

    #[test]
    fn any_digits_in_any_country_give_an_error_or_a_number_that_reads_as_itself() {
        let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for country in DATABASE.iter().filter_map(|plan| plan.id().parse::<Country>().ok()) {
            for start in ["", "0", "00", "1", "+"].repeat(8) {
                let digits: String = (0..rng.usize(..16)).map(|_| rng.digit(10)).collect();
                if let Ok(number) = phone(&format!("{start}{digits}"), Some(country)) {
                    assert_eq!(phone(&number, None), Ok(number), "{start}{digits} in {country:?}");
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 500, "{accepted}");
    }
}
