//! The `--store` flag, and `vez backup` and `vez restore`.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use vez_store::{Copied, Store, StoreError};

use crate::failure::Failure;
use crate::process::{self, print};
use crate::secret_key;
use vez_app::setup::Setup;

const DRAFT_SUFFIX: &str = ".partial";

#[derive(clap::Args)]
pub struct StoreFlag {
    /// Where the sales are kept: sqlite:PATH, postgres://…, redis://… or rediss://… (TLS). A
    /// relative path starts from the working folder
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

    pub async fn open_to_read(&self) -> Result<Store, Failure> {
        Store::open_to_read(&self.store).await.map_err(not_opened)
    }

    /// The database's file, if the store is SQLite.
    pub fn file(&self) -> Option<PathBuf> {
        Store::file_of(&self.store)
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
        let (database, store) = (store.file(), store.open_to_read().await?);
        let cannot_write = |error: std::io::Error| {
            Failure::failed(format!("cannot write {}: {}", file.display(), error.kind()))
        };
        require_replaceable(&file)?;
        let folder =
            file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        remove_abandoned_drafts(folder);
        let stop = process::stop_signal()?;
        let mut draft = BufWriter::new(new_draft(&file, folder).map_err(cannot_write)?);
        let copied = tokio::select! {
            copied = store.back_up(&mut draft) => copied.map_err(Failure::failed)?,
            () = stop => return Err(Failure::failed("the backup was stopped, and no file was kept")),
        };
        let draft = draft.into_inner().map_err(|error| cannot_write(error.into_error()))?;
        draft.as_file().sync_all().map_err(cannot_write)?;
        draft.persist(&file).map_err(|error| cannot_write(error.error))?;
        File::open(folder).and_then(|folder| folder.sync_all()).map_err(cannot_write)?;
        print(&format!("Backed up {} to {}.", summary(&copied), file.display()))?;
        if Setup::has_secrets(&store).await.map_err(Failure::failed)? {
            let file = database
                .map(|database| secret_key::file_for(&database))
                .filter(|file| file.exists());
            let key =
                file.map_or_else(|| "VEZ_SECRET_KEY".to_owned(), |file| file.display().to_string());
            print(&format!(
                "The secrets of its channels and payment methods open only with {key}. Keep a copy of that, apart from the backup."
            ))?;
        }
        report_troubles(&copied, "is in it only as far as its journal is whole")
    })
}

/// The draft has people's details, so it has a name that the operator can see and understand. It is
/// locked while it is written, and removed when it is dropped.
fn new_draft(file: &Path, folder: &Path) -> std::io::Result<NamedTempFile> {
    let prefix = format!("{}.", file.file_name().unwrap_or_default().display());
    let draft =
        tempfile::Builder::new().prefix(&prefix).suffix(DRAFT_SUFFIX).tempfile_in(folder)?;
    draft.as_file().lock()?;
    Ok(draft)
}

/// Removes what backups that were killed have left. Hidden `.tmp` files are drafts too.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let random =
            name.strip_suffix(DRAFT_SUFFIX).and_then(|rest| Some(rest.rsplit_once('.')?.1));
        let is_random =
            |part: &str| part.len() == 6 && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_draft = random.or(name.strip_prefix(".tmp")).is_some_and(is_random)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        let is_abandoned = |file: File| file.try_lock().is_ok() && vez_store::is_backup(&file);
        if is_draft
            && File::open(entry.path()).is_ok_and(is_abandoned)
            && std::fs::remove_file(entry.path()).is_ok()
        {
            print(&format!(
                "Removed {}, which an unfinished backup had left.",
                entry.path().display()
            ))
            .ok();
        }
    }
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
