//! The version of everything that Vez stores.

/// One number covers database layouts, the backup file, events, settings and people's records.
/// Raise it once for each release that stores something that the previous release cannot read.
pub type Format = u32;

/// The newest format, which this build writes as soon as every live node can read it.
pub const FORMAT: Format = 4;

/// The format of the first release. Every later release still opens it.
pub const FIRST_FORMAT: Format = 3;
