//! A visit to a sale's page: reading its cookies, and building its links and responses.

use std::net::IpAddr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use vez_app::{App, Code, EntryLink, PlaceToken};
use vez_core::{Actor, Attention, EntryNumber, EntryStatus, Holder};
use vez_engine::{EngineError, SaleHandle, random_bytes};

use super::context::{Context, Signed};
use super::render::{error_page, finish, redirect, render};
use super::request::PageRequest;
use super::scene::{OwnEntry, PageState, Scene};
use crate::client::Client;
use crate::cookies;
use crate::cors::is_cross_site;
use crate::extract::Parameter;
use crate::problem::Problem;

/// A browser sends every sale's cookie with each request, and proxies refuse long headers. A longer
/// `return_to` is left out of the cookie, but is still carried in the page's links.
const MAX_KEPT_RETURN_TO_BYTES: usize = 300;

/// The page's script sends this header while its tab is in the background.
const HIDDEN: &str = "vez-hidden";

pub(super) struct SaleVisit {
    pub app: App,
    pub sale: SaleHandle,
    pub place_token: Option<PlaceToken>,
    /// The last entry that this browser made.
    pub entry: Option<EntryLink>,
    pub browser: Option<String>,
    /// The signed account from the shop's latest link.
    pub account: Option<String>,
    pub client: IpAddr,
    pub request: PageRequest,
    /// Whether another site made the browser send this request.
    pub is_cross_site: bool,
}

impl FromRequestParts<App> for SaleVisit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let request = PageRequest::new(app.site(), parts);
        let name = Parameter::<0>::from_request_parts(parts, app).await.ok();
        let named =
            app.engine().find(|engine| engine.sales_named(&name.as_ref()?.0).into_iter().next());
        let sale = named.await.map_err(|_| error_page(&request, None, Code::Unavailable))?;
        let sale = sale.ok_or_else(|| error_page(&request, None, Code::NotFound))?;
        let (headers, tokens) = (&parts.headers, app.tokens());
        let place_token = cookies::named(headers, &cookies::place(&sale))
            .find_map(|token| tokens.read_place_token(sale.incarnation(), token));
        let link = cookies::named(headers, &cookies::entry(&sale))
            .find_map(|token| tokens.read_entry_token_in(sale.incarnation(), token));
        let account = cookies::named(headers, &cookies::account(&sale)).next().map(str::to_owned);
        let attention =
            if headers.contains_key(HIDDEN) { Attention::Hidden } else { Attention::Looking };
        Ok(Self {
            app: app.clone(),
            sale: sale
                .acting_as(Actor::Visitor)
                .watched_with(attention)
                .held_by(place_token.as_ref().map(|place_token| place_token.holder)),
            place_token,
            entry: link,
            browser: cookies::named(headers, cookies::BROWSER)
                .find(|id| id.len() == 32)
                .map(str::to_owned),
            account,
            client: Client::of(parts, &request.site.config.trusted_proxies).0,
            is_cross_site: is_cross_site(headers, &request.site),
            request,
        })
    }
}

impl SaleVisit {
    /// Where the visitor came from: from the URL, or else from their place's token.
    pub fn return_to(&self) -> Option<&str> {
        self.request
            .return_to
            .as_deref()
            .or_else(|| self.place_token.as_ref()?.return_to.as_deref())
    }

    /// Sets the cookie for this place, and redirects to the sale's page.
    pub fn give_place(&self, holder: Holder, notice: Option<&str>) -> Response {
        let kept = self.return_to().filter(|url| url.len() <= MAX_KEPT_RETURN_TO_BYTES);
        let place_token = PlaceToken { holder, return_to: kept.map(str::to_owned) };
        let token = self.app.tokens().place_token(self.sale.incarnation(), &place_token);
        let mut response = to_page(self, notice);
        cookies::set(&self.request.site, &mut response, &cookies::place(&self.sale), &token);
        response
    }

    /// The address of the sale's page with `suffix` added.
    pub fn link(&self, suffix: &str, parameter: Option<(&str, &str)>) -> String {
        self.request.link(&(self.path() + suffix), parameter)
    }

    pub fn path(&self) -> String {
        format!("/s/{}", self.sale.id())
    }
}

pub(super) async fn back_to_page(visit: SaleVisit) -> Response {
    to_page(&visit, None)
}

pub(super) fn to_page(visit: &SaleVisit, notice: Option<&str>) -> Response {
    redirect(&visit.link("", notice.map(|notice| ("notice", notice))))
}

pub(super) fn redirect_after(
    visit: &SaleVisit,
    result: Result<Option<String>, Problem>,
) -> Response {
    finish(&visit.request, &visit.path(), result, None)
}

pub(super) async fn page_state(visit: &SaleVisit) -> Result<PageState, Problem> {
    let polled = match &visit.place_token {
        Some(place_token) => Some(visit.sale.poll(place_token.holder).await),
        None => None,
    };
    let has_moved = matches!(polled, Some(Err(EngineError::Refused(_))));
    let (sale, place, now) = match polled.filter(|_| !has_moved).transpose()? {
        Some((place, now)) => (place.sale.clone(), Some(place), now),
        None => visit.sale.read_limited(|sale, now| (sale.overview(), None, now)).await?,
    };
    let is_in_line = place.as_ref().is_some_and(|place| place.status.is_live());
    let from_place = place.as_ref().and_then(|place| place.entry);
    let own_entry = if is_in_line { None } else { own_entry(visit, from_place).await? };
    let mut state = PageState { has_moved, ..PageState::new(sale, place, own_entry, now) };
    if state.scene == Scene::PartyForm {
        state.usual_wait = visit.sale.read_limited(|sale, now| sale.usual_quote(now)).await?;
    }
    Ok(state)
}

/// The entry that the browser's place became, or else the one in its cookie.
async fn own_entry(
    visit: &SaleVisit,
    from_place: Option<EntryNumber>,
) -> Result<Option<OwnEntry>, Problem> {
    let cookie = visit.entry;
    let Some(number) = from_place.or(cookie.map(|link| link.entry)) else { return Ok(None) };
    let Some(entry) = visit.sale.read_limited(move |sale, now| sale.entry(now, number)).await?
    else {
        return Ok(None);
    };
    let link = EntryLink::to(&visit.sale, &entry);
    let may_open =
        from_place.is_some() || cookie.is_some_and(|cookie| cookie.version == link.version);
    // Where e-mail addresses tell people apart, the next person may use the same device.
    let has_bought_all =
        entry.status == EntryStatus::Done && entry.room == 0 && !entry.sale.settings.identity.email;
    let is_live = entry.status.is_live();
    Ok((may_open && (is_live || has_bought_all)).then_some(OwnEntry { link, is_live }))
}

pub(super) fn respond(visit: &SaleVisit, status: StatusCode, context: &Context<'_>) -> Response {
    let mut response = render(&visit.request, status, context);
    if visit.browser.is_none() {
        cookies::set(
            &visit.request.site,
            &mut response,
            cookies::BROWSER,
            &hex::encode(random_bytes::<16>()),
        );
    }
    response
}

/// Renders a scene outside the line, at the page's path plus `suffix`. `complete` adds what only
/// that scene has. The page goes on polling, so that it can announce a turn.
pub(super) async fn side_page(
    visit: &SaleVisit,
    scene: Scene,
    suffix: &str,
    complete: impl FnOnce(&mut Context<'_>),
) -> Response {
    let (request, path) = (&visit.request, visit.path());
    let mut state = match page_state(visit).await {
        Ok(state) => PageState { scene, ..state },
        Err(problem) => return error_page(request, Some(&format!("{path}{suffix}")), problem.code),
    };
    state.place.take_if(|place| !place.status.is_live());
    let mut context = Context::new(request, &path, &state, visit.return_to(), Signed::default());
    context.set_path(request, &format!("{path}{suffix}"));
    (context.refresh_seconds, context.countdown) = (None, None);
    complete(&mut context);
    // The URL may contain a token.
    ([(header::REFERRER_POLICY, "strict-origin")], respond(visit, StatusCode::OK, &context))
        .into_response()
}
