//! How values appear in the readable JSON of an export.

use serde::{Serialize, Serializer};

pub(crate) fn hex<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&hex::encode(bytes))
}

/// Declares functions that put a variant's one value under a name, as in
/// `{"type": "line", "place": 7}`.
macro_rules! named_values {
    ($($name:ident),*) => {$(
        pub(crate) fn $name<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map([(stringify!($name), value)])
        }
    )*};
}

named_values!(place, entry, channel, rate);
