//! Backups: a whole store in one file, which fills an empty store of any kind.

mod copy;
mod file;

pub use copy::{Copied, Restoring, SESSIONS};
pub use file::is_backup;
