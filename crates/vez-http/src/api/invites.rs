//! The operator's routes for a presale's invites.

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_core::{Command, IdentitySettings, Invite};
use vez_engine::{EngineError, Person, SaleHandle, random_bytes};
use vez_sheets::{Invitation, Remark};

use super::import::{IMPORTING, Report};
use super::{Reply, SHOP, json, ok};
use crate::App;
use crate::access::Admin;
use crate::extract::{InSale, Payload, read_body};
use crate::problem::Problem;

const MAX_CODES_AT_ONCE: u32 = 100_000;

/// Without 0, 1, I and O, which are misread. Twelve of these are 60 bits.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(make_invites)).routes(routes!(import_invites))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CodesRequest {
    /// Default: 1.
    count: Option<u32>,
    /// How many places each code can have at once, purchases included. Default: 1.
    uses: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Codes {
    codes: Vec<String>,
}

/// Make invite codes
///
/// Vez keeps only their hashes, so it cannot show them again but to a repeat with the same key.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites", tag = "operator", request_body = Option<CodesRequest>, responses((status = 201, description = "The new codes", body = Codes)))]
async fn make_invites(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(request, repeat): Payload<CodesRequest>,
) -> Reply {
    let (count, uses) = (request.count.unwrap_or(1), request.uses.unwrap_or(1));
    if !(1..=MAX_CODES_AT_ONCE).contains(&count) {
        return Err(Problem::invalid("count", format!("must be from 1 to {MAX_CODES_AT_ONCE}")));
    }
    if uses == 0 {
        return Err(Problem::invalid("uses", "must be at least 1"));
    }
    let key = repeat.key(&app, &format!("{SHOP} invites"));
    let batch = key.map_or_else(random_bytes, |key| key.key);
    let code = |index| {
        let letters = app
            .tokens()
            .invite_bytes(sale.incarnation(), &batch, index)
            .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        Vec::from_iter(letters.chunks(4).map(String::from_iter)).join("-")
    };
    let codes: Vec<String> = (0..count).map(code).collect();
    let invites =
        codes.iter().map(|code| Invite { id: app.tokens().invite_id(code), uses: Some(uses) });
    sale.run(Command::SetInvites { invites: invites.collect() }, key, |_, _, _| ()).await?;
    Ok(json(StatusCode::CREATED, &Codes { codes }))
}

/// Import invite codes, or people
///
/// The body is a CSV, TSV or `.xlsx` file with the column `code` and optionally `uses`, or with any of
/// `cpf`, `email` and `account`. All its rows are taken or none. A known code gets its new `uses`, so 0
/// withdraws it. In the report, `added` counts what is new or changed, and `skipped` the rest.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites/import", tag = "operator", request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done", body = Report)))]
async fn import_invites(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    body: Body,
) -> Reply {
    let _turn = IMPORTING.acquire().await.expect("the semaphore is never closed");
    let (file, asked) =
        (read_body(body, vez_sheets::MAX_BYTES).await?, app.engine().settings_of(&sale)?.identity);
    let rows = tokio::task::spawn_blocking(move || vez_sheets::read_invites(&file)).await;
    let rows = rows.map_err(|_| EngineError::Interrupted)?.map_err(Report::refusing)?;
    let invites = invites_of(&app, &sale, asked, rows).await?;
    let given = invites.len();
    let added =
        sale.run(Command::SetInvites { invites }, None, |_, _, outcome| outcome.count()).await?;
    ok(&Report::done(added as usize, given - added as usize))
}

/// A detail that the sale does not ask for could let nobody in, so it is not kept.
async fn invites_of(
    app: &App,
    sale: &SaleHandle,
    asked: IdentitySettings,
    rows: Vec<Invitation>,
) -> Result<Vec<Invite>, Problem> {
    let (mut invites, mut people, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for Invitation { line, code, uses, cpf, email, account } in rows {
        let person = Person {
            cpf: cpf.filter(|_| asked.cpf),
            email: email.filter(|_| asked.email),
            account: account.filter(|_| asked.account),
            ..Person::default()
        };
        match code {
            Some(code) => invites
                .push(Invite { id: app.tokens().invite_id(&code), uses: Some(uses.unwrap_or(1)) }),
            None if person == Person::default() => problems.push(Remark::at(
                line,
                "the row has no code, nor a detail that the sale's `identity` asks for",
            )),
            None if uses.is_some() => problems
                .push(Remark::at(line, "`uses` is only for codes; `per_person` limits a person")),
            None => people.push(person),
        }
    }
    if !problems.is_empty() {
        return Err(Report::refusing(problems));
    }
    let mut registered = app.engine().register(sale, &people).await?;
    registered.sort_unstable();
    registered.dedup();
    invites.extend(registered.into_iter().map(|id| Invite { id, uses: None }));
    Ok(invites)
}
