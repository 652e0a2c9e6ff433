//! Importing a waitlist from a spreadsheet.

use bytes::Bytes;
use tokio::sync::{Semaphore, SemaphorePermit, watch};
use utoipa::IntoParams;
use vez_contact::Person;
use vez_core::{Application, Medium, Moment, Refusal, Settings, Wish};
use vez_engine::SaleHandle;

use super::preview::shown;
use crate::App;
use crate::Error;
use crate::Site;
use crate::report::{Preview, Report, first_of};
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
    /// A dry run whose report also has the columns and the rows.
    #[param(required = false)]
    pub preview: bool,
    /// A preview's `digest`. Nothing is imported if the rows to add differ from that preview's.
    pub expect: Option<String>,
    /// What columns are, by index from 0, such as `0:name,2:email,3:none`. Default: as their headings say.
    pub columns: Option<String>,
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
            context(&self.site(), &sale.read(|sale, _| sale.settings()).await?, &options)?;
        let sheet = tokio::task::spawn_blocking(move || sheets::read(&file, &context)).await;
        let Sheet { rows, skipped, mut problems, mut notes, columns } =
            sheet.map_err(|_| Error::invalid("", "the file cannot be read"))?;
        let (lines, applicants): (Vec<u64>, Vec<Applicant>) =
            rows.into_iter().map(|row| (row.line, applicant(row))).unzip();
        let import = self
            .people()
            .plan_import(sale, &applicants, |done| {
                _ = progress.send_replace(("checking", done, lines.len()))
            })
            .await?;
        let channels = Reached::of(sale).await?;
        // With no channel for people, the shop tells them itself, so no row stands out.
        let unreached = lines.iter().zip(&applicants).filter(|(_, applicant)| {
            (channels.by_email || channels.by_phone) && !channels.reach(&applicant.person)
        });
        notes.extend(unreached.map(|(&line, _)| sheets::Remark::at(line, "no channel of this sale reaches this contact, so the person will not be told of an offer")));

        let plan = &import.plan;
        let added = || plan.added().map(|row| (lines[row], &applicants[row]));
        let (rows, digest) = if options.preview || options.expect.is_some() {
            shown(added())
        } else {
            Default::default()
        };
        let untold = added().filter(|(_, applicant)| !channels.reach(&applicant.person)).count();
        let is_unexpected = options.expect.is_some_and(|expected| expected != digest);
        let preview = options.preview.then_some(Preview { columns, rows, untold, digest });
        drop(applicants);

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
            preview,
        };
        if problem_count > 0 {
            return Err(Error::not_imported(report));
        }
        if options.dry_run || options.preview {
            return Ok(report);
        }
        if is_unexpected {
            return Err(Error::invalid(
                "expect",
                "the rows to add are no longer those of the preview",
            ));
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
            .await?;
        tracing::info!(sale = sale.id(), added = stored, "the operator imported a waitlist");
        Ok(Report {
            imported: true,
            added: stored,
            skipped: report.skipped + added - stored,
            ..report
        })
    }
}

/// The contacts that a sale's channels can send an offer to.
struct Reached {
    by_email: bool,
    by_phone: bool,
}

impl Reached {
    async fn of(sale: &SaleHandle) -> Result<Self, Error> {
        let reached = |sale: &vez_core::Sale, media: &[Medium]| {
            !sale.offer_channels(media.iter().copied().collect()).is_empty()
        };
        let read = sale.read(move |sale, _| Self {
            by_email: reached(sale, &[Medium::Email]),
            by_phone: reached(sale, &[Medium::Sms, Medium::WhatsApp]),
        });
        Ok(read.await?)
    }

    fn reach(&self, person: &Person) -> bool {
        (self.by_email && person.email.is_some()) || (self.by_phone && person.phone.is_some())
    }
}

fn context(site: &Site, sale: &Settings, options: &ImportOptions) -> Result<Context, Error> {
    let default_item = options.item.clone();
    if let Some(id) = default_item.as_ref().filter(|id| sale.item(id).is_none()) {
        return Err(Error::invalid("item", format!("the sale has no item {id:?}")));
    }
    let column = |pair: &str| match pair.split_once(':')? {
        (index, "none") => Some((index.parse().ok()?, None)),
        (index, field) => {
            Some((index.parse().ok()?, Some(serde_json::from_value(field.into()).ok()?)))
        }
    };
    let columns =
        options.columns.iter().flat_map(|text| text.split(',')).map(column).collect::<Option<_>>();
    Ok(Context {
        items: sale.items.iter().map(|item| (item.id.clone(), item.name.clone())).collect(),
        columns: columns
            .ok_or_else(|| Error::invalid("columns", "must be like 0:name,2:email,3:none"))?,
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
