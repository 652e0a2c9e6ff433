//! The `--store` flag, and `vez backup` and `vez restore`.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use vez_store::{Copied, Store, StoreError};

use crate::failure::Failure;
use crate::process::{self, print};

#[derive(clap::Args)]
pub struct StoreFlag {
    /// Where the sales are kept: sqlite:PATH, postgres://…, redis://… or rediss://…
    #[arg(
        long,
        env = "VEZ_STORE",
        hide_env_values = true,
        value_name = "URL",
        default_value = "sqlite:vez-data/vez.db"
    )]
    store: String,
}

impl StoreFlag {
    pub async fn open(&self) -> Result<Store, Failure> {
        Store::open(&self.store).await.map_err(not_opened)
    }
}

fn not_opened(error: StoreError) -> Failure {
    match error {
        StoreError::BadUrl(cause) => Failure::usage(format!("--store: {cause}")),
        _ => Failure::failed(error),
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The backup. It has people's details and the signing secret, so keep it as safe as the store
    file: PathBuf,
    #[command(flatten)]
    store: StoreFlag,
}

/// The file appears whole or not at all, and only its owner can read it.
pub fn backup(Args { file, store }: Args) -> Result<(), Failure> {
    process::block_on(async {
        let store = Store::open_to_read(&store.store).await.map_err(not_opened)?;
        let cannot_write = |error: std::io::Error| {
            Failure::failed(format!("cannot write {}: {}", file.display(), error.kind()))
        };
        require_replaceable(&file)?;
        let folder =
            file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft =
            BufWriter::new(tempfile::NamedTempFile::new_in(folder).map_err(cannot_write)?);
        let copied = store.back_up(&mut draft).await.map_err(Failure::failed)?;
        let draft = draft.into_inner().map_err(|error| cannot_write(error.into_error()))?;
        draft.as_file().sync_all().map_err(cannot_write)?;
        draft.persist(&file).map_err(|error| cannot_write(error.error))?;
        File::open(folder).and_then(|folder| folder.sync_all()).map_err(cannot_write)?;
        print(&format!("Backed up {} to {}.", summary(&copied), file.display()))?;
        report_troubles(&copied, "is in it only as far as its journal is whole")
    })
}

fn report_troubles(copied: &Copied, what: &str) -> Result<(), Failure> {
    let troubles = Vec::from_iter(
        copied.troubled.iter().map(|(sale, reason)| format!("{sale} {what}: {reason}")),
    );
    if troubles.is_empty() { Ok(()) } else { Err(Failure::failed(troubles.join("; "))) }
}

/// Keeps a mistyped path from overwriting the database or a device with a backup.
fn require_replaceable(file: &Path) -> Result<(), Failure> {
    let is_backup = || file.is_file() && File::open(file).is_ok_and(vez_store::is_backup);
    if file.exists() && !is_backup() {
        return Err(Failure::usage(format!(
            "{} exists and is not a backup; choose another name",
            file.display()
        )));
    }
    Ok(())
}

pub fn restore(Args { file, store }: Args) -> Result<(), Failure> {
    process::block_on(async {
        let backup = File::open(&file)
            .map_err(|error| Failure::failed(format!("cannot read {}: {error}", file.display())))?;
        let restored = vez_engine::restore(&store.open().await?, BufReader::new(backup)).await;
        let copied = restored.map_err(|error| {
            Failure::failed(format!("cannot restore {}: {error}", file.display()))
        })?;
        print(&format!(
            "Restored {}.\nEach sale is paused and makes no holds. Check its stock against the shop's orders, and then resume it.",
            summary(&copied)
        ))?;
        report_troubles(&copied, "is halted")
    })
}

fn summary(copied: &Copied) -> String {
    let count = |count: usize, one: &str, many: &str| {
        format!("{count} {}", if count == 1 { one } else { many })
    };
    format!(
        "{} ({}) and {}",
        count(copied.sales, "sale", "sales"),
        count(copied.batches, "batch", "batches"),
        count(copied.people, "person's record", "people's records")
    )
}
