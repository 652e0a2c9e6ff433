//! Importing a waitlist from a spreadsheet.

use axum::body::{Body, Bytes};
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use http_body_util::Channel;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{Semaphore, watch};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_config::Language;
use vez_core::{Application, Medium, Moment, Refusal, Settings};
use vez_engine::{Applicant, EngineError, Newcomer, Person, SaleHandle};
use vez_sheets::{Row, Setting, Sheet};

use super::{Reply, flag, ok};
use crate::access::Admin;
use crate::contacts::known_locale;
use crate::extract::{InSale, fields, read_body};
use crate::problem::{Code, Problem};
use crate::{App, Site};

/// Problems and notes listed in a report, of each. The rest are counted.
const MAX_REMARKS: usize = 1_000;

const NDJSON: &str = "application/x-ndjson";

/// Imports run one at a time, since each has its whole file in memory.
pub(super) static IMPORTING: Semaphore = Semaphore::const_new(1);

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(import_entries))
}

#[derive(Default, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// Only report what would happen.
    #[param(required = false)]
    dry_run: bool,
    /// The item of rows that name none.
    item: Option<String>,
    /// Go ahead even if units are free, so that offers go out at once.
    #[param(required = false)]
    allow_offers: bool,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub(crate) struct Report {
    /// False after a dry run or a refusal, when the counts say what would have happened.
    imported: bool,
    added: usize,
    /// Rows that are repeats, are not waiting, or have had an entry in this sale.
    skipped: usize,
    /// How many of the new entries get an offer at once.
    offers: u32,
    problem_count: usize,
    /// The first 1,000, as for `notes`.
    problems: Vec<Remark>,
    note_count: usize,
    notes: Vec<Remark>,
}

impl Report {
    pub(super) fn done(added: usize, skipped: usize) -> Self {
        Self { imported: true, added, skipped, ..Self::default() }
    }

    pub(super) fn refusing(problems: Vec<vez_sheets::Remark>) -> Problem {
        let (problem_count, problems) = first_of(problems);
        Self { problem_count, problems, ..Self::default() }.into_problem()
    }

    fn into_problem(self) -> Problem {
        Problem::new(Code::InvalidRequest, "nothing was imported; `report.problems` has the causes")
            .with_report(self)
    }
}

#[derive(Debug, Serialize, ToSchema)]
struct Remark {
    /// Null if it is about the whole file.
    line: Option<u64>,
    text: String,
}

/// A stage, how many rows it has done, and of how many.
type Progress = (&'static str, usize, usize);

/// Import a waitlist
///
/// The body is a CSV, TSV or `.xlsx` file. All its rows are added or none, and nobody twice. A refusal
/// has the `report` too. With `Accept: application/x-ndjson` the reply is always 200: lines of
/// `{stage, done, total}`, and then the report or the problem.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/entries/import", tag = "operator", params(Options), request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done, or in a dry run what would be", body = Report)))]
async fn import_entries(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let mut options = Options::default();
    for (name, value) in fields(query.unwrap_or_default().as_bytes()) {
        match name.as_str() {
            "dry_run" => options.dry_run = flag(&name, &value)?,
            "allow_offers" => options.allow_offers = flag(&name, &value)?,
            "item" => options.item = Some(value),
            _ => {
                return Err(Problem::invalid(
                    &name,
                    "unknown parameter; the choices are dry_run, item, allow_offers",
                ));
            }
        }
    }
    let turn = IMPORTING.acquire().await.expect("the semaphore is never closed");
    let file = read_body(body, vez_sheets::MAX_BYTES).await?;
    let (progress, mut news) = watch::channel(("reading", 0, 0));
    // A task of its own, so that a caller who hangs up does not leave records without entries.
    let task =
        tokio::spawn(async move { (import(&app, &sale, file, options, &progress).await, turn).0 });
    let result = async { task.await.unwrap_or_else(|_| Err(EngineError::Interrupted.into())) };
    if headers.get(header::ACCEPT).is_none_or(|accept| accept != NDJSON) {
        return ok(&result.await?);
    }
    let (mut lines, body) = Channel::<Bytes>::new(1);
    tokio::spawn(async move {
        while news.changed().await.is_ok() {
            let (stage, done, total) = *news.borrow_and_update();
            lines
                .send_data(
                    format!("{}\n", json!({ "stage": stage, "done": done, "total": total })).into(),
                )
                .await
                .ok();
        }
        let last = result.await.map_or_else(|problem| json!(problem), |report| json!(report));
        lines.send_data(format!("{last}\n").into()).await.ok();
    });
    Ok(([(header::CONTENT_TYPE, NDJSON), (header::CACHE_CONTROL, "no-store")], Body::new(body))
        .into_response())
}

async fn import(
    app: &App,
    sale: &SaleHandle,
    file: Bytes,
    options: Options,
    progress: &watch::Sender<Progress>,
) -> Result<Report, Problem> {
    let setting = setting(&app.site(), &sale.read(|sale, _| sale.settings()).await?, options.item)?;
    let sheet = tokio::task::spawn_blocking(move || vez_sheets::read(&file, &setting)).await;
    let Sheet { rows, skipped, mut problems, mut notes } =
        sheet.map_err(|_| Problem::invalid("", "the file cannot be read"))?;
    let (lines, applicants): (Vec<u64>, Vec<Applicant>) =
        rows.into_iter().map(|row| (row.line, applicant(row))).unzip();
    let import = app
        .engine()
        .plan_import(sale, &applicants, |done| {
            _ = progress.send_replace(("checking", done, lines.len()))
        })
        .await?;
    notes.extend(unreachable(sale, &applicants).await?.map(|row| vez_sheets::Remark::at(lines[row], "no channel of this sale reaches this contact, so the person will not be told of an offer")));
    drop(applicants);

    let plan = &import.plan;
    problems.extend(
        plan.problems
            .iter()
            .map(|(row, refusal)| vez_sheets::Remark::at(lines[*row], refusal.to_string())),
    );
    notes.extend(plan.known.iter().map(|&row| {
        vez_sheets::Remark::at(lines[row], "skipped: this person has or had an entry in the sale")
    }));
    let (added, offers) = (plan.added().len(), plan.offers);
    let ((problem_count, problems), (note_count, notes)) = (first_of(problems), first_of(notes));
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
        return Err(report.into_problem());
    }
    if options.dry_run {
        return Ok(report);
    }
    if offers > 0 && !options.allow_offers {
        return Err(Problem::from(Refusal::WouldOffer { offers }).with_report(report));
    }
    let stored = app
        .engine()
        .import(sale, import, options.allow_offers, |done| {
            _ = progress.send_replace(("storing", done, added))
        })
        .await? as usize;
    tracing::info!(sale = sale.id(), added = stored, "the operator imported a waitlist");
    Ok(Report { imported: true, added: stored, skipped: report.skipped + added - stored, ..report })
}

/// The rows that lack the kind of contact that the sale's channels need, if it has any.
async fn unreachable(
    sale: &SaleHandle,
    applicants: &[Applicant],
) -> Result<impl Iterator<Item = usize>, Problem> {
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

fn setting(site: &Site, sale: &Settings, default_item: Option<String>) -> Result<Setting, Problem> {
    if let Some(id) =
        default_item.as_ref().filter(|&id| !sale.items.iter().any(|item| item.id == *id))
    {
        return Err(Problem::invalid("item", format!("the sale has no item {id:?}")));
    }
    Ok(Setting {
        items: sale.items.iter().map(|item| (item.id.clone(), item.name.clone())).collect(),
        default_item,
        zone: sale.zone(),
        country: site.country(),
        day_first: site.config.locale != Language::English,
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
        newcomer: Newcomer::default(),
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
            wants,
            quantity,
            min_quantity,
            priority,
            ..Application::default()
        },
    }
}

fn first_of(mut remarks: Vec<vez_sheets::Remark>) -> (usize, Vec<Remark>) {
    remarks.sort();
    (
        remarks.len(),
        remarks
            .into_iter()
            .take(MAX_REMARKS)
            .map(|remark| Remark { line: remark.line, text: vez_config::abridged(remark.text) })
            .collect(),
    )
}
