//! Exporting and auditing a sale's journal.

use std::io::{BufReader, Write};

use futures_util::{Stream, stream};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use vez_audit::{Language, Report, Subject};
use vez_engine::{EngineError, SaleHandle};

use super::pages::Pages;
use crate::App;
use crate::{Code, Error};

/// One audit at a time: each uses a whole CPU core and a second copy of the sale in memory.
static AUDITS: Semaphore = Semaphore::const_new(1);

impl App {
    /// Streams the export, a page at a time. It has the secret behind the sale's draws, so it is
    /// refused while one is still to come. That is checked after each page is read, since the
    /// operator may plan a draw during the export.
    pub async fn export_journal(
        &self,
        sale: &SaleHandle,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Error>> + use<>, Error> {
        self.require_no_draw_to_come(sale).await?;
        let start = (self.clone(), sale.clone(), Pages::open(self, sale).await?);
        Ok(stream::try_unfold(start, |(app, sale, mut pages)| async move {
            let page = pages.next().await?;
            app.require_no_draw_to_come(&sale).await?;
            Ok(page.map(|page| (page, (app, sale, pages))))
        }))
    }

    async fn require_no_draw_to_come(&self, sale: &SaleHandle) -> Result<(), Error> {
        let awaits_draw = match sale.read(|sale, _| sale.awaits_draw()).await {
            // A halted sale cannot say, so its last settings decide.
            Err(EngineError::Halted(_)) => self.engine().settings_of(sale).is_ok_and(|settings| {
                let lobby_ends = settings.lobby_opens_at.and(settings.opens_at);
                lobby_ends.max(settings.waitlist.draw_at) > Some(self.engine().now())
            }),
            result => result?,
        };
        if awaits_draw {
            return Err(Error::new(
                Code::DrawPending,
                "the journal has the secret of a draw that is still to come; export it after the draw",
            ));
        }
        Ok(())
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
            (std::io::pipe().map_err(|error| failed(&error))?, Pages::open(self, sale).await?);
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
