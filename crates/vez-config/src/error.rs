//! Errors that say where the mistake is, and what was probably meant.

use std::fmt;
use std::path::PathBuf;

/// How similar two words must be, from 0 to 1, to suggest one in place of the other.
const ALIKE: f64 = 0.8;

/// In bytes. An error often quotes the input, which could be megabytes.
const MAX_TEXT: usize = 1_000;

/// Cuts the middle out of a long text; the cause may be at either end.
pub fn abridged(text: String) -> String {
    if text.len() <= MAX_TEXT {
        return text;
    }
    let (start, end) = (
        text.floor_char_boundary(MAX_TEXT / 3),
        text.ceil_char_boundary(text.len() - MAX_TEXT / 3),
    );
    format!("{}…{}", &text[..start], &text[end..])
}

/// A field that is wrong, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// Such as `sales.tenis.items[0].stock`; empty for the document as a whole.
    pub field: String,
    pub cause: String,
}

impl Invalid {
    pub fn new(field: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { field: abridged(field.into()), cause: abridged(cause.into()) }
    }

    /// Builds the error from a deserializer's message about the field at `path`.
    pub fn from_serde(path: &serde_path_to_error::Path, message: &str) -> Self {
        let field = path.to_string();
        let field = field.trim_end_matches('?').trim_matches('.');
        // These messages quote the word that was found, and then the allowed words.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let found = quoted.next().unwrap_or_default();
        if message.starts_with("missing field") {
            return Self::new(found, "is required").within(field);
        }
        // Inside `{ }`, YAML ends a value at a comma, so `price: 899,90` has a key `90`.
        if message.starts_with("unknown field") && found.len() <= 2 && found.parse::<u8>().is_ok() {
            return Self::new(
                field,
                "is read as a key of its own; write a price with a point, as in 899.90",
            );
        }
        if message.starts_with("unknown field") {
            return Self::new(field, unknown("key", found, &quoted.collect::<Vec<_>>()));
        }
        if message.starts_with("unknown variant") {
            return Self::new(field, unknown("value", found, &quoted.collect::<Vec<_>>()));
        }
        Self::new(
            field,
            message.replace(
                "expected u32",
                "expected a whole number that is neither negative nor in the billions",
            ),
        )
    }

    /// The same error, with `parent` added to the start of its field's path.
    pub fn within(self, parent: &str) -> Self {
        let dot = if parent.is_empty() || self.field.is_empty() || self.field.starts_with('[') {
            ""
        } else {
            "."
        };
        Self { field: format!("{parent}{dot}{}", self.field), cause: self.cause }
    }
}

pub(crate) fn unknown(kind: &str, found: &str, known: &[&str]) -> String {
    let found = abridged(found.to_owned());
    let likeness = |word: &str| strsim::jaro_winkler(&found.to_lowercase(), &word.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= ALIKE => {
            format!("unknown {kind} `{found}`; did you mean `{nearest}`?")
        }
        Some(_) => format!("unknown {kind} `{found}`; the choices are {}", known.join(", ")),
        None => format!("unknown {kind} `{found}`; none is expected here"),
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.field.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", self.field, self.cause)
    }
}

impl std::error::Error for Invalid {}

/// A configuration file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub file: PathBuf,
    /// Line and column, from 1.
    pub at: Option<(u64, u64)>,
    pub invalid: Invalid,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.at.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        write!(formatter, "{}{at}: {}", self.file.display(), self.invalid)
    }
}

impl std::error::Error for ConfigError {}

/// Line and column, from 1.
pub(crate) type Position = Option<(u64, u64)>;
