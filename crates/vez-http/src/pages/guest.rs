//! What a browser's request says about its visitor, and the cookies and links that carry it on.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use axum::response::Response;
use vez_config::Language;
use vez_core::{EntryNumber, Holder};
use vez_engine::SaleHandle;

use super::show::error_page;
use super::wording::negotiate;
use crate::cors::is_foreign;
use crate::extract::{Parameter, fields};
use crate::networks::Client;
use crate::problem::Code;
use crate::tokens::Ticket;
use crate::{App, Site, cookies};

/// It is carried in every link of the page.
const MAX_INVITE_BYTES: usize = 128;

/// A browser sends every sale's cookie with each request, and proxies refuse long headers. A longer
/// address is still carried in the page's links.
const MAX_KEPT_RETURN_TO_BYTES: usize = 300;

/// Someone at a sale's page.
pub(super) struct Guest {
    pub app: App,
    pub sale: SaleHandle,
    pub ticket: Option<Ticket>,
    /// The last entry that this browser made.
    pub entry: Option<EntryNumber>,
    pub browser: Option<String>,
    /// The shop's token for this visitor, as its link last gave it.
    pub account: Option<String>,
    pub client: Client,
    pub reader: Reader,
    /// Whether another site made the browser send this request.
    pub is_cross_site: bool,
}

/// What a page needs of a request, even when there is no such sale.
pub(super) struct Reader {
    pub site: Arc<Site>,
    pub language: Language,
    /// Whether the visitor picked the language just now.
    pub chose_language: bool,
    pub return_to: Option<String>,
    pub invite: Option<String>,
    /// Only in the link by which the shop sends someone who has signed in.
    pub account: Option<String>,
    pub notice: Option<String>,
}

impl FromRequestParts<App> for Guest {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let reader = Reader::new(app.site(), parts);
        let name = Parameter::<0>::from_request_parts(parts, app).await.ok();
        let named =
            app.engine().find(|engine| engine.sales_named(&name.as_ref()?.0).into_iter().next());
        let sale = named.await.map_err(|_| error_page(&reader, None, Code::Unavailable))?;
        let sale = sale.ok_or_else(|| error_page(&reader, None, Code::NotFound))?;
        let (headers, tokens) = (&parts.headers, app.tokens());
        let ticket = cookies::named(headers, &cookies::place(&sale))
            .find_map(|token| tokens.read_place_token(sale.incarnation(), token));
        let link = cookies::named(headers, &cookies::entry(&sale)).find_map(|token| {
            tokens.read_entry_token(token).filter(|link| link.sale == sale.incarnation())
        });
        let account = cookies::named(headers, &cookies::account(&sale)).next().map(str::to_owned);
        Ok(Self {
            app: app.clone(),
            sale: sale.held_by(ticket.as_ref().map(|ticket| ticket.holder)),
            ticket,
            entry: link.map(|link| link.entry),
            browser: cookies::named(headers, cookies::BROWSER)
                .find(|id| id.len() == 32)
                .map(str::to_owned),
            account,
            client: Client::of(parts, &reader.site.config.trusted_proxies),
            is_cross_site: is_foreign(headers, &reader.site),
            reader,
        })
    }
}

impl Guest {
    /// Where the visitor came from: as the link says, or else as it said when they joined.
    pub fn return_to(&self) -> Option<&str> {
        self.reader.return_to.as_deref().or_else(|| self.ticket.as_ref()?.return_to.as_deref())
    }

    /// Gives the browser this place, and sends it to the page.
    pub fn hand(&self, holder: Holder, notice: Option<&str>) -> Response {
        let kept = self.return_to().filter(|url| url.len() <= MAX_KEPT_RETURN_TO_BYTES);
        let ticket = Ticket { holder, return_to: kept.map(str::to_owned) };
        let token = self.app.tokens().place_token(self.sale.incarnation(), &ticket);
        let mut response = super::actions::to_page(self, notice);
        self.reader.site.set_cookie(&mut response, &cookies::place(&self.sale), &token);
        response
    }

    /// The address of the sale's page with `suffix` added.
    pub fn link(&self, suffix: &str, parameter: Option<(&str, &str)>) -> String {
        self.reader.link(&(self.path() + suffix), parameter)
    }

    pub fn path(&self) -> String {
        format!("/s/{}", self.sale.id())
    }
}

impl Reader {
    pub fn new(site: Arc<Site>, parts: &Parts) -> Self {
        let (mut chosen, mut return_to, mut notice) = (None, None, None);
        let (mut invite, mut account) = (None, None);
        for (name, value) in fields(parts.uri.query().unwrap_or_default().as_bytes()) {
            match name.as_str() {
                "lang" => chosen = negotiate(&value),
                // A visitor can do nothing about a bad link, so it is followed without its return.
                "return_to" => return_to = site.return_to(&value).ok(),
                "notice" => notice = Some(value),
                "invite" => invite = Some(value).filter(|code| code.len() <= MAX_INVITE_BYTES),
                "account" => account = Some(value),
                _ => {}
            }
        }
        let accepted =
            parts.headers.get(header::ACCEPT_LANGUAGE).and_then(|accepted| accepted.to_str().ok());
        let known = || {
            cookies::named(&parts.headers, cookies::LANGUAGE).chain(accepted).find_map(negotiate)
        };
        let language = chosen.or_else(known).unwrap_or(site.config.locale);
        Self {
            site,
            language,
            chose_language: chosen.is_some(),
            return_to,
            invite,
            account,
            notice,
        }
    }

    pub fn entry_link(&self, token: &str) -> String {
        self.link(&format!("/w/{token}"), None)
    }

    pub fn link(&self, path: &str, parameter: Option<(&str, &str)>) -> String {
        let pairs = self.carried().chain(parameter);
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("{}{path}{}{query}", self.site.prefix(), if query.is_empty() { "" } else { "?" })
    }

    /// What every link of the page hands on.
    pub fn carried(&self) -> impl Iterator<Item = (&str, &str)> {
        let values = [("return_to", &self.return_to), ("invite", &self.invite)];
        values.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)))
    }
}
