//! The key that encrypts the secrets which are entered in the dashboard. It is never in the store.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use vez_app::Vault;

use crate::failure::Failure;
use crate::keys::generate;

const VARIABLE: &str = "VEZ_SECRET_KEY";
/// Whoever has a backup can try keys at any speed.
const MIN_LENGTH: usize = 32;

/// The key from the environment, if it is there.
pub fn given() -> Result<Option<Vault>, Failure> {
    let key = std::env::var_os(VARIABLE).map(|key| key.to_string_lossy().into_owned());
    key.map(|key| vault(&key, VARIABLE)).transpose()
}

/// Where a SQLite store's key is, unless the environment gives one.
pub fn file_for(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(".key");
    name.into()
}

/// The key beside a SQLite store. With `may_make`, a missing one is made. A shared store has none.
pub fn beside(database: Option<&Path>, may_make: bool) -> Result<Vault, Failure> {
    let Some(path) = database.map(file_for) else { return Ok(Vault::default()) };
    let key = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && may_make => make(&path),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vault::default()),
        read => read,
    };
    let name = path.display().to_string();
    vault(&key.map_err(|error| Failure::failed(format!("cannot use {name}: {error}")))?, &name)
}

/// The file appears whole or not at all, and only its owner can read it.
fn make(path: &Path) -> std::io::Result<String> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (key, mut file) = (generate(), tempfile::NamedTempFile::new_in(folder)?);
    writeln!(file, "{key}")?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    std::fs::File::open(folder)?.sync_all()?;
    Ok(key)
}

fn vault(key: &str, source: &str) -> Result<Vault, Failure> {
    if key.trim().len() < MIN_LENGTH {
        return Err(Failure::usage(format!(
            "{source} has under {MIN_LENGTH} characters, so it can be guessed; use a longer key, such as from `openssl rand -hex 24`"
        )));
    }
    Ok(Vault::new(key.trim()))
}
