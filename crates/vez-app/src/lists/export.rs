//! Exporting a waitlist as a spreadsheet.

use std::collections::BTreeSet;

use futures_util::{Stream, StreamExt, stream};
use jiff::Timestamp;
use vez_config::Language;
use vez_contact::Person;
use vez_core::{Action, Command, EntryNumber, EntryStatus, EntryView, Standing};
use vez_engine::{EngineError, SaleHandle};

use crate::App;
use crate::sheets::{Export, Row};

/// Entries per read. Limits how long an export blocks its sale.
const PAGE: usize = 1_000;

impl App {
    /// Streams the file, a page at a time. With `all`, it includes ended entries.
    pub async fn export_waitlist(
        &self,
        sale: SaleHandle,
        all: bool,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, EngineError>> + use<>, EngineError> {
        let note = Command::Note { action: Action::EntriesExported, hold: None };
        let zone = sale.run(note, None, |sale, _, _| sale.overview().settings.zone()).await?;
        let export = Export::new(self.site().config.locale != Language::English, zone);
        let header = stream::iter([Ok(export.header())]);
        let pages =
            Pages { app: self.clone(), sale, export, all, after: None, written: BTreeSet::new() };
        Ok(header.chain(stream::try_unfold(pages, Pages::next)))
    }
}

struct Pages {
    app: App,
    sale: SaleHandle,
    export: Export,
    all: bool,
    after: Option<Standing>,
    /// Avoids writing an entry twice if it goes to the back during the export.
    written: BTreeSet<EntryNumber>,
}

impl Pages {
    async fn next(mut self) -> Result<Option<(Vec<u8>, Self)>, EngineError> {
        let (after, written) = (self.after, &mut self.written);
        let views: Vec<EntryView> = self
            .sale
            .read(move |sale, now| sale.entries_behind(now, after).take(PAGE).collect())
            .await?;
        let Some(last) = views.last() else { return Ok(None) };
        self.after = Some(last.standing);
        let people = self.app.people().people_of(&views).await?;
        let listed = views.iter().zip(people).filter(|(view, person)| {
            (self.all || view.status.is_live()) && *person != Person::default()
        });
        let page = self.export.rows(listed.filter_map(|(view, person)| {
            written.insert(view.number).then(|| (row(written.len(), view, person), status(view)))
        }));
        Ok(Some((page, self)))
    }
}

fn row(order: usize, view: &EntryView, person: Person) -> Row {
    let Person { account, name, email, phone, cpf, locale, consent_at, .. } = person;
    Row {
        line: order as u64,
        account,
        name,
        email,
        phone,
        cpf,
        wants: view.wants.iter().map(|label| label.id.clone()).collect(),
        mix: view.mix.iter().map(|(label, quantity)| (label.id.clone(), *quantity)).collect(),
        quantity: view.quantity,
        min_quantity: Some(view.min_quantity),
        priority: view.standing.priority(),
        locale,
        joined_at: Timestamp::from_millisecond(consent_at.unwrap_or(view.joined_at).0).ok(),
    }
}

fn status(view: &EntryView) -> &'static str {
    match view.status {
        EntryStatus::Waiting if view.unconfirmed => "unconfirmed",
        EntryStatus::Waiting => "waiting",
        EntryStatus::Offered => "offered",
        EntryStatus::Checkout => "checkout",
        EntryStatus::Seated => "seated",
        EntryStatus::Done => "done",
        EntryStatus::Left => "left",
        EntryStatus::Expired => "expired",
        EntryStatus::Closed => "closed",
    }
}
