//! Exporting and auditing a sale's journal.

use std::io::{BufReader, Write};

use futures_util::{Stream, stream};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use vez_audit::{Exporter, Language, Report, Subject};
use vez_core::{Action, Command};
use vez_engine::{EngineError, JournalReader, SaleHandle};

use crate::App;
use crate::{Code, Error};

/// One audit at a time: each uses a whole CPU core and a second copy of the sale in memory.
static AUDITS: Semaphore = Semaphore::const_new(1);

impl App {
    /// Streams the export, a page at a time.
    pub async fn export_journal(
        &self,
        sale: &SaleHandle,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, EngineError>> + use<>, EngineError> {
        // An export before the draw reveals the seed, so the journal records it. Other exports are
        // not recorded, because each note would change the final hash of a finished sale.
        if sale
            .read(|sale, _| sale.draw())
            .await
            .is_ok_and(|draw| draw.is_some_and(|draw| draw.made.is_none()))
        {
            sale.run(
                Command::Note { action: Action::JournalExported, hold: None },
                None,
                |_, _, _| (),
            )
            .await?;
        }
        Ok(stream::try_unfold(Pages::new(self, sale), |mut pages| async move {
            Ok(pages.next().await?.map(|page| (page, pages)))
        }))
    }

    pub async fn audit(
        &self,
        sale: &SaleHandle,
        subject: Option<Subject>,
        language: Language,
    ) -> Result<Report, Error> {
        let permit = AUDITS.acquire().await.expect("it is never closed");
        let failed = |error: &dyn std::error::Error| {
            Error::new(Code::Unavailable, format!("the audit failed: {error}"))
        };
        let ((export, mut feed), mut pages) =
            (std::io::pipe().map_err(|error| failed(&error))?, Pages::new(self, sale));
        let runtime = Handle::current();
        let fed = spawn_blocking(move || {
            while runtime.block_on(pages.next())?.is_some_and(|page| feed.write_all(&page).is_ok())
            {
            }
            Ok::<_, EngineError>(())
        });
        let audited = spawn_blocking(move || {
            (vez_audit::audit(BufReader::with_capacity(1 << 16, export), subject, language), permit)
                .0
        });
        fed.await.map_err(|error| failed(&error))??;
        audited.await.map_err(|error| failed(&error))?.map_err(|error| failed(&error))
    }
}

/// The lines of an export, a page at a time.
struct Pages {
    reader: JournalReader,
    header: Vec<u8>,
    /// `None` after the last page.
    exporter: Option<Exporter>,
}

impl Pages {
    fn new(app: &App, sale: &SaleHandle) -> Self {
        let (exporter, header) = Exporter::begin(sale.id(), sale.incarnation().0);
        Self { reader: app.engine().read_journal(sale), header, exporter: Some(exporter) }
    }

    async fn next(&mut self) -> Result<Option<Vec<u8>>, EngineError> {
        let Some(mut exporter) = self.exporter.take() else { return Ok(None) };
        let Some(batches) = self.reader.next().await? else { return Ok(Some(exporter.end())) };
        let mut page = std::mem::take(&mut self.header);
        let written = spawn_blocking(move || {
            for batch in batches {
                page.extend(
                    exporter
                        .batch(batch.at(), batch.events())
                        .map_err(|cause| EngineError::Halted(cause.0.into()))?,
                );
            }
            Ok::<_, EngineError>((exporter, page))
        });
        let (exporter, page) = written.await.map_err(|_| EngineError::Interrupted)??;
        self.exporter = Some(exporter);
        Ok(Some(page))
    }
}
