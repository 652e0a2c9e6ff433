//! Parses the file's text, and finds a field's line and column.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{Error, Location, MessageFormatter, Options, Spanned, UserMessageFormatter};

use crate::Invalid;
use crate::error::Position;

/// Counts keys, values, lists and maps, with aliases expanded. No file without aliases reaches it.
const MAX_NODES: usize = 1_000_000;

const MAX_DEPTH: usize = 64;

/// The total size of all keys and values, with aliases expanded.
const MAX_TEXT_MIB: usize = 64;

/// Limits the expanded size, not the number of aliases, so hundreds of sales may share one anchor.
fn options() -> Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_aliases: MAX_NODES,
            max_merge_keys: MAX_NODES,
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: MAX_TEXT_MIB << 20,
            enforce_alias_anchor_ratio: false,
        },
    }
}

pub(crate) fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T, (Position, Invalid)> {
    let mut track = serde_path_to_error::Track::new();
    let read =
        serde_saphyr::with_deserializer_from_str_with_options(text, options(), |deserializer| {
            Option::<T>::deserialize(serde_path_to_error::Deserializer::new(
                deserializer,
                &mut track,
            ))
        });
    read.map(Option::unwrap_or_default).map_err(|error| {
        let error = error.without_snippet();
        let invalid = Invalid::from_serde(&track.path(), &message(error));
        // For errors from our own value types, the parser gives the key's position, or none.
        let is_ours = matches!(error, Error::Message { .. });
        let at = if is_ours { locate(text, &invalid.field) } else { None };
        let at = at.or_else(|| position(error.location()?));
        at.and_then(|(line, _)| no_break_space(text, line)).unwrap_or((at, invalid))
    })
}

/// Text copied from a web page may have no-break spaces, which YAML treats as letters. They are
/// invisible, so the parser's own error would be confusing.
fn no_break_space(text: &str, line: u64) -> Option<(Position, Invalid)> {
    let content = text.lines().nth(usize::try_from(line).ok()?.checked_sub(1)?)?;
    let before = content.split_once('\u{a0}')?.0;
    let cause = "this is a no-break space, which YAML does not take for a space; type it again";
    (before.trim().is_empty() || before.ends_with([':', '-']))
        .then(|| (Some((line, before.chars().count() as u64 + 1)), Invalid::new("", cause)))
}

fn message(error: &Error) -> String {
    let quoted = |words: &[&str]| words.iter().map(|word| format!("`{word}`")).collect::<String>();
    match error {
        Error::SerdeUnknownField { field, expected, .. } => {
            format!("unknown field `{field}`{}", quoted(expected))
        }
        Error::SerdeUnknownVariant { variant, expected, .. } => {
            format!("unknown variant `{variant}`{}", quoted(expected))
        }
        _ => match UserMessageFormatter.format_message(error) {
            // Match the text, since a limit exceeded inside an alias is reported only as text.
            text if text.contains("too large or complex") => format!(
                "the file is too large: with its aliases expanded it may have {MAX_NODES} keys and values, {MAX_DEPTH} levels and {MAX_TEXT_MIB} MiB of text"
            ),
            text => text.into_owned(),
        },
    }
}

/// The position of the value of `field`. If it is missing, that of its nearest parent.
pub(crate) fn locate(text: &str, field: &str) -> Position {
    let root: Spanned<Node> = serde_saphyr::from_str_with_options(text, options()).ok()?;
    let mut node = &root;
    for step in field.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        let Some(child) = node.value.0.get(step) else { break };
        node = child;
    }
    position(node.referenced)
}

fn position(location: Location) -> Position {
    (location.line() > 0).then(|| (location.line(), location.column()))
}

/// A node's children by key or index. A scalar has none.
#[derive(Default)]
struct Node(BTreeMap<String, Spanned<Node>>);

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($visit:ident($($type:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Node {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    leaves!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<Self, A::Error> {
        while let Some(element) = elements.next_element()? {
            self.0.insert(self.0.len().to_string(), element);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.0.insert(key, value);
        }
        Ok(self)
    }
}
