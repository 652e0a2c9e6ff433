//! Importing a waitlist from a spreadsheet.

use bytes::Bytes;
use tokio::sync::{Semaphore, SemaphorePermit, watch};
use utoipa::IntoParams;
use vez_contact::Person;
use vez_core::{Application, Medium, Moment, Refusal, Settings, Wish};
use vez_engine::SaleHandle;

use crate::App;
use crate::Error;
use crate::Site;
use crate::report::{Report, first_of};
use crate::sheets::{self, Context, Row, Sheet};
use crate::theme::known_locale;
use crate::{Applicant, JoinDetails};

static IMPORTING: Semaphore = Semaphore::const_new(1);

/// Imports run one at a time, as each holds its file in memory. Get this before reading the file.
pub async fn import_permit() -> SemaphorePermit<'static> {
    IMPORTING.acquire().await.expect("the semaphore is never closed")
}

#[derive(Debug, Default, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportOptions {
    /// Only report what would happen.
    #[param(required = false)]
    pub dry_run: bool,
    /// The item of rows that name none.
    pub item: Option<String>,
    /// Go ahead even if units are free, so that offers go out at once.
    #[param(required = false)]
    pub allow_offers: bool,
}

/// The stage's name, the rows done, and the total rows.
pub type Progress = (&'static str, usize, usize);

impl App {
    /// Adds all of the file's rows, or none.
    pub async fn import_waitlist(
        &self,
        sale: &SaleHandle,
        file: Bytes,
        options: ImportOptions,
        progress: &watch::Sender<Progress>,
    ) -> Result<Report, Error> {
        let context =
            context(&self.site(), &sale.read(|sale, _| sale.settings()).await?, options.item)?;
        let sheet = tokio::task::spawn_blocking(move || sheets::read(&file, &context)).await;
        let Sheet { rows, skipped, mut problems, mut notes } =
            sheet.map_err(|_| Error::invalid("", "the file cannot be read"))?;
        let (lines, applicants): (Vec<u64>, Vec<Applicant>) =
            rows.into_iter().map(|row| (row.line, applicant(row))).unzip();
        let import = self
            .people()
            .plan_import(sale, &applicants, |done| {
                _ = progress.send_replace(("checking", done, lines.len()))
            })
            .await?;
        notes.extend(unreachable(sale, &applicants).await?.map(|row| sheets::Remark::at(lines[row], "no channel of this sale reaches this contact, so the person will not be told of an offer")));
        drop(applicants);

        let plan = &import.plan;
        problems.extend(
            plan.problems
                .iter()
                .map(|(row, refusal)| sheets::Remark::at(lines[*row], refusal.to_string())),
        );
        notes.extend(plan.known.iter().map(|&row| {
            sheets::Remark::at(lines[row], "skipped: this person has or had an entry in the sale")
        }));
        let (added, offers) = (plan.added().len(), plan.offers);
        let ((problem_count, problems), (note_count, notes)) =
            (first_of(problems), first_of(notes));
        let report = Report {
            imported: false,
            added,
            skipped: skipped + plan.known.len(),
            offers,
            problem_count,
            problems,
            note_count,
            notes,
        };
        if problem_count > 0 {
            return Err(Error::not_imported(report));
        }
        if options.dry_run {
            return Ok(report);
        }
        if offers > 0 && !options.allow_offers {
            return Err(Error::from(Refusal::WouldOffer { offers }).with_report(report));
        }
        let _writing = (self.writers().begin(), self.import_lease(sale).await);
        let stored = self
            .people()
            .import(sale, import, options.allow_offers, |done| {
                _ = progress.send_replace(("storing", done, added))
            })
            .await? as usize;
        tracing::info!(sale = sale.id(), added = stored, "the operator imported a waitlist");
        Ok(Report {
            imported: true,
            added: stored,
            skipped: report.skipped + added - stored,
            ..report
        })
    }
}

/// The indexes of rows that no channel can reach. Empty if no channel uses e-mail or phones.
async fn unreachable(
    sale: &SaleHandle,
    applicants: &[Applicant],
) -> Result<impl Iterator<Item = usize>, Error> {
    let reached = |sale: &vez_core::Sale, media: &[Medium]| {
        !sale.offer_channels(media.iter().copied().collect()).is_empty()
    };
    let (by_email, by_phone) = sale
        .read(move |sale, _| {
            (reached(sale, &[Medium::Email]), reached(sale, &[Medium::Sms, Medium::WhatsApp]))
        })
        .await?;
    let is_reached = move |person: &Person| {
        (by_email && person.email.is_some()) || (by_phone && person.phone.is_some())
    };
    Ok((0..applicants.len())
        .filter(move |&row| (by_email || by_phone) && !is_reached(&applicants[row].person)))
}

fn context(site: &Site, sale: &Settings, default_item: Option<String>) -> Result<Context, Error> {
    if let Some(id) =
        default_item.as_ref().filter(|&id| !sale.items.iter().any(|item| item.id == *id))
    {
        return Err(Error::invalid("item", format!("the sale has no item {id:?}")));
    }
    Ok(Context {
        items: sale.items.iter().map(|item| (item.id.clone(), item.name.clone())).collect(),
        default_item,
        zone: sale.zone(),
        country: site.config.country,
        day_first: site.writes_day_first(),
    })
}

fn applicant(row: Row) -> Applicant {
    let Row {
        account,
        name,
        email,
        phone,
        cpf,
        wants,
        mix,
        quantity,
        min_quantity,
        priority,
        locale,
        joined_at,
        line: _,
    } = row;
    let (locale, consent_at) =
        (locale.as_deref().and_then(known_locale), joined_at.map(|at| Moment(at.as_millisecond())));
    Applicant {
        join_details: JoinDetails::default(),
        person: Person {
            account,
            name,
            email,
            phone,
            cpf,
            locale,
            consent_at,
            ..Person::default()
        },
        application: Application {
            wish: if mix.is_empty() {
                Wish::AnyOf { wants, quantity, min_quantity }
            } else {
                Wish::Mix(mix)
            },
            priority,
            ..Application::default()
        },
    }
}
