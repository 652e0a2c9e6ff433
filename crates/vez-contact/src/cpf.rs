//! Brazil's taxpayer number.

use crate::text::{Malformed, is_spacing};

/// Returns a valid CPF's 11 digits. One repeated digit passes the checksum, but is never issued.
pub fn cpf(text: &str) -> Result<String, Malformed> {
    let cpf = text.replace(is_spacing, "");
    let digits: Vec<u32> =
        cpf.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>().unwrap_or_default();
    let checks = |at: usize| {
        digits[..at].iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum::<u32>() * 10
            % 11
            % 10
            == digits[at]
    };
    let is_valid = digits.len() == 11
        && checks(9)
        && checks(10)
        && digits.iter().any(|&digit| digit != digits[0]);
    is_valid.then_some(cpf).ok_or(Malformed("must have 11 digits, with the right check digits"))
}

/// Formats a result of [`cpf`] as `123.456.789-09`.
pub fn cpf_with_punctuation(cpf: &str) -> String {
    let marked = cpf.chars().zip(["", "", "", ".", "", "", ".", "", "", "-", ""]);
    marked.map(|(digit, mark)| format!("{mark}{digit}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpf_needs_its_check_digits() {
        assert_eq!(cpf("123.456.789-09").as_deref(), Ok("12345678909"));
        assert_eq!(cpf_with_punctuation(&cpf("52998224725").unwrap()), "529.982.247-25");
        assert_eq!(cpf(" 123.456.789\u{2011}09\u{200e}\u{a0}").as_deref(), Ok("12345678909"));
        for wrong in [
            "123.456.789-08",
            "123.456.789-19",
            "111.111.111-11",
            "1234567890",
            "1,23457E+10",
            "",
            "123456789090",
        ] {
            assert!(cpf(wrong).is_err(), "{wrong}");
        }
    }
}
