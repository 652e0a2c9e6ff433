//! Passwords, hashed with Argon2id. Its default costs are those that OWASP advises.

use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use vez_engine::EngineError;

use crate::Error;

const MIN_CHARS: usize = 12;
const MAX_CHARS: usize = 200;

/// A hash takes 19 MiB and a core, so a flood of guesses gets only one core.
static HASHING: Semaphore = Semaphore::const_new(1);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub(super) async fn hash(password: String) -> Result<String, Error> {
    if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
        let cause = format!("must have from {MIN_CHARS} to {MAX_CHARS} characters");
        return Err(Error::invalid("password", cause));
    }
    in_turn(move || hashed(&password)).await
}

/// Without a hash it takes as long, so that the time does not show who has an account.
pub(super) async fn matches(password: String, hash: Option<String>) -> Result<bool, Error> {
    in_turn(move || match hash.as_deref().map(PasswordHash::new) {
        Some(Ok(hash)) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        _ => std::hint::black_box(hashed(&password)).is_empty(),
    })
    .await
}

fn hashed(password: &str) -> String {
    Argon2::default().hash_password(password.as_bytes()).expect("the costs are valid").to_string()
}

async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    let turn = tokio::time::timeout(LONGEST_WAIT, HASHING.acquire()).await;
    let turn = turn.map_err(|_| EngineError::Busy)?;
    Ok(tokio::task::spawn_blocking(move || (work(), turn).0)
        .await
        .map_err(|_| EngineError::Busy)?)
}
