//! Moves the old journal of a room that never closes out of the store, into files.
//!
//! Each file is an export that ends with a checkpoint, and the next one begins with that batch. So
//! each can be audited alone. The store drops a batch only after its file is on the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use tokio::time::sleep;
use vez_core::{Command, FORMAT};
use vez_engine::{SaleHandle, aside};
use vez_store::{Head, Space};

use super::pages::Pages;
use crate::App;

const CHECK_EVERY: Duration = Duration::from_secs(60);

/// A backup or an export that has just begun may still be reading the archived batches.
const READERS_FINISH: Duration = Duration::from_secs(5);

const ENDING: &str = ".jsonl.gz";
const DRAFT: &str = ".partial";

type Failed = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Archive {
    pub folder: PathBuf,
    /// A journal is archived when it has grown by this many records.
    pub after: u64,
}

impl App {
    /// Runs until it is dropped. Of the nodes that share a store, one at a time does the work.
    pub async fn keep_archiving(&self, archive: &Archive) {
        let (engine, lease) = (self.engine(), self.engine().lease("archive"));
        loop {
            if !lease.is_held() {
                lease.won().await;
            }
            for sale in engine.sales().into_iter().filter(|_| engine.store().format() == FORMAT) {
                if let Err(error) = self.archive_if_due(&sale, archive).await {
                    tracing::warn!(sale = sale.id(), %error, "cannot archive the journal, so it stays in the store");
                }
            }
            sleep(CHECK_EVERY).await;
        }
    }

    async fn archive_if_due(&self, sale: &SaleHandle, archive: &Archive) -> Result<(), Failed> {
        let (Ok(settings), after) = (self.engine().settings_of(sale), archive.after) else {
            return Ok(());
        };
        if !settings.items.is_empty()
            || !sale.read(move |sale, _| sale.is_due_for_checkpoint(after)).await?
        {
            return Ok(());
        }
        let folder =
            archive.folder.join(format!("{}.{}", sale.id(), hex::encode(sale.incarnation().0)));
        let in_folder = |error: Failed| format!("{}: {error}", folder.display());
        let (app, own, path) = (self.clone(), sale.clone(), folder.clone());
        let written = tokio::spawn(aside(async move {
            remove_older(&path, Duration::from_millis(settings.retention.0))?;
            app.write_archive(&own, &path).await
        }));
        let (file, start) = written.await?.map_err(in_folder)?;
        let store = self.engine().store();
        store.set_journal_start(sale.incarnation(), start).await?;
        sleep(READERS_FINISH).await;
        store.drop_archived(sale.incarnation()).await?;
        tracing::info!(sale = sale.id(), file = %file.display(), "archived the journal");
        Ok(())
    }

    /// Returns the file, and the head after which the store must keep the journal. This blocks.
    async fn write_archive(
        &self,
        sale: &SaleHandle,
        folder: &Path,
    ) -> Result<(PathBuf, Head), Failed> {
        let draft = tempfile::Builder::new().suffix(DRAFT).tempfile_in(folder)?;
        let mut file = GzEncoder::new(draft, Compression::fast());
        require_free_space(folder)?;
        let mut pages = Pages::open(self, sale).await?;
        pages.until_checkpoint_after = Some(sale.head().await?.position);
        sale.run(Command::Checkpoint, None, |_, _, _| ()).await?;
        while let Some(page) = pages.next().await? {
            require_free_space(folder)?;
            file.write_all(&page)?;
        }
        let start = pages.before_checkpoint.ok_or("the checkpoint is not in the journal")?;
        let draft = file.finish()?;
        draft.as_file().sync_all()?;
        // After a restore, another history can begin with the same batch. So the name has a hash too.
        let name =
            format!("{:012}-{}{ENDING}", pages.start.position + 1, hex::encode(&start.hash[..8]));
        let path = folder.join(name);
        draft.persist(&path)?;
        folder.ancestors().take(2).try_for_each(|folder| File::open(folder)?.sync_all())?;
        Ok((path, start))
    }
}

/// The store may be on the same disk, and its reserve is for payments.
fn require_free_space(folder: &Path) -> Result<(), Failed> {
    match Space::of_disk(folder).is_some_and(|disk| disk.free < disk.reserve()) {
        true => Err("its disk is nearly full".into()),
        false => Ok(()),
    }
}

/// Also removes what a crash has left, and makes the folder if there is none.
fn remove_older(folder: &Path, retention: Duration) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for file in fs::read_dir(folder)? {
        let file = file?;
        let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
        let is = |ending| file.file_name().to_string_lossy().ends_with(ending);
        if (is(ENDING) && age > retention) || (is(DRAFT) && age > CHECK_EVERY) {
            fs::remove_file(file.path())?;
        }
    }
    Ok(())
}
