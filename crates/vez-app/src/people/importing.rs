//! Makes the entries of an import, a part at a time, so that the sale goes on meanwhile.

use std::time::Duration;

use vez_core::limits::IMPORT_PART;
use vez_core::{Application, Command, FORMAT, ImportPart, ImportPlan, Moment, PersonId};
use vez_engine::{EngineError, SaleHandle};
use vez_store::NewPerson;

use super::entries::{Applicant, ids};
use super::records::People;

/// How often to ask whether the sale has added the last entry.
const ASK_EVERY: Duration = Duration::from_millis(20);

/// An import that has been checked against the sale, but has written nothing yet.
#[derive(Debug)]
pub struct Import {
    pub plan: ImportPlan,
    records: Vec<NewPerson>,
    applications: Vec<Application>,
}

impl People<'_> {
    /// `progress` receives the number of applicants looked up so far.
    pub async fn plan_import(
        &self,
        sale: &SaleHandle,
        applicants: &[Applicant],
        progress: impl Fn(usize),
    ) -> Result<Import, EngineError> {
        let mut fresh: Vec<[u8; 16]> = applicants.iter().map(|_| self.new_id()).collect();
        fresh.sort_unstable();
        let (mut plan, mut records, mut applications) =
            (ImportPlan::default(), Vec::new(), Vec::new());
        for (applicants, fresh) in applicants.chunks(IMPORT_PART).zip(fresh.chunks(IMPORT_PART)) {
            let new: Vec<_> = applicants
                .iter()
                .zip(fresh)
                .map(|(applicant, &id)| self.new_record(id, &applicant.person))
                .collect();
            let people = self
                .store
                .group_ids(new.iter().map(|new| (new.id, new.keys.clone())).collect())
                .await?;
            let no_shows =
                self.store.no_shows(new.iter().map(|new| new.keys.clone()).collect()).await?;
            let part = Vec::from_iter(applicants.iter().zip(people).zip(no_shows).map(
                |((applicant, people), no_shows)| Application {
                    people: ids(people),
                    reach: applicant.person.reach(),
                    no_shows: no_shows.into_iter().map(Moment).collect(),
                    ..applicant.application.clone()
                },
            ));
            let planned =
                sale.read(move |sale, _| sale.plan_import(&mut plan, &part).map(|_| (plan, part)));
            let (longer, part) = planned.await??;
            plan = longer;
            applications.extend(part);
            records.extend(new);
            progress(records.len());
        }
        Ok(Import { plan, records, applications })
    }

    /// Adds all the entries or none, and returns how many. `progress` receives the number of
    /// records written so far.
    pub async fn import(
        &self,
        sale: &SaleHandle,
        Import { plan, records, applications }: Import,
        may_offer: bool,
        progress: impl Fn(usize) + Sync,
    ) -> Result<usize, EngineError> {
        let (mut added, mut new) = (plan.added().peekable(), (Vec::new(), Vec::new()));
        for (row, pair) in records.into_iter().zip(applications).enumerate() {
            new.extend(added.next_if_eq(&row).map(|_| pair));
        }
        let (records, applications): (Vec<NewPerson>, Vec<Application>) = new;
        let written = Vec::from_iter(records.iter().map(|record| record.id));
        let people = self.store.add_in_bulk(sale.incarnation(), records, progress).await?;
        let applications = applications
            .into_iter()
            .zip(people)
            .map(|(application, people)| Application { people: ids(people), ..application });
        let staged = self.stage(sale, applications, may_offer).await;
        if staged.as_ref().is_err_and(|error| !error.changed_nothing()) {
            return staged.map(|()| 0);
        }
        while sale.read(|sale, _| sale.is_importing()).await? {
            tokio::time::sleep(ASK_EVERY).await;
        }
        let unused = self.erase_unused(sale, &written).await?;
        staged.map(|()| written.len() - unused)
    }

    async fn stage(
        &self,
        sale: &SaleHandle,
        mut applications: impl ExactSizeIterator<Item = Application>,
        may_offer: bool,
    ) -> Result<(), EngineError> {
        // A node of an older release can read only an import in one step.
        let size = if self.store.format() == FORMAT { IMPORT_PART } else { usize::MAX };
        let mut part = ImportPart { index: 0, is_last: false };
        while !part.is_last {
            let rows = Vec::from_iter(applications.by_ref().take(size));
            part.is_last = applications.len() == 0;
            let command = Command::Import { applications: rows, part, may_offer };
            sale.run(command, None, |_, _, _| ()).await?;
            part.index += 1;
        }
        Ok(())
    }

    /// Erases the records that got no entry, as when their person has entered meanwhile. Returns
    /// how many there were.
    async fn erase_unused(
        &self,
        sale: &SaleHandle,
        ids: &[[u8; 16]],
    ) -> Result<usize, EngineError> {
        let mut count = 0;
        for mut ids in ids.chunks(IMPORT_PART).map(<[_]>::to_vec) {
            let unused = sale.read(move |sale, _| {
                ids.retain(|&id| !sale.has_entry_of(PersonId(id)));
                ids
            });
            let unused = unused.await?;
            count += unused.len();
            if !unused.is_empty() {
                self.store.erase_people(unused).await?;
            }
        }
        Ok(count)
    }
}
