//! What a browser's request says about its visitor, and the cookies and links that carry it on.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use vez_config::Language;
use vez_core::EntryNumber;
use vez_engine::SaleHandle;

use super::show::error_page;
use super::wording::negotiate;
use crate::extract::{InSale, fields};
use crate::tokens::Ticket;
use crate::{App, Site};

/// Random, and set before the join: it shows that cookies work, and makes a repeated join the same.
pub(super) const BROWSER_COOKIE: &str = "vez.browser";

pub(super) const LANGUAGE_COOKIE: &str = "vez.lang";

/// Longer than any line lasts.
const COOKIE_SECONDS: u32 = 30 * 24 * 60 * 60;

/// Someone at a sale's page.
pub(super) struct Guest {
    pub app: App,
    pub sale: SaleHandle,
    pub ticket: Option<Ticket>,
    /// The last entry that this browser made.
    pub entry: Option<EntryNumber>,
    pub browser: Option<String>,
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
    pub notice: Option<String>,
}

impl FromRequestParts<App> for Guest {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let reader = Reader::new(app.site(), parts);
        let InSale(sale) = InSale::from_request_parts(parts, app)
            .await
            .map_err(|problem| error_page(&reader, None, problem.code))?;
        let name = place_cookie(&sale);
        let ticket = cookies(&parts.headers, &name)
            .find_map(|token| app.tokens().read_place_token(sale.incarnation(), token));
        let link = cookies(&parts.headers, &entry_cookie(&sale)).find_map(|token| {
            app.tokens().read_entry_token(token).filter(|link| link.sale == sale.incarnation())
        });
        let entry = link.map(|link| link.entry);
        let browser =
            cookies(&parts.headers, BROWSER_COOKIE).find(|id| id.len() == 32).map(str::to_owned);
        let is_cross_site =
            parts.headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
        Ok(Self { app: app.clone(), sale, ticket, entry, browser, reader, is_cross_site })
    }
}

impl Guest {
    /// Where the visitor came from: as the link says, or else as it said when they joined.
    pub fn return_to(&self) -> Option<&str> {
        self.reader.return_to.as_deref().or_else(|| self.ticket.as_ref()?.return_to.as_deref())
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
        for (name, value) in fields(parts.uri.query().unwrap_or_default().as_bytes()) {
            match name.as_str() {
                "lang" => chosen = negotiate(&value),
                // A visitor can do nothing about a bad link, so it is followed without its return.
                "return_to" => return_to = site.return_to(&value).ok(),
                "notice" => notice = Some(value),
                _ => {}
            }
        }
        let accepted =
            parts.headers.get(header::ACCEPT_LANGUAGE).and_then(|accepted| accepted.to_str().ok());
        let known = || cookies(&parts.headers, LANGUAGE_COOKIE).chain(accepted).find_map(negotiate);
        let language = chosen.or_else(known).unwrap_or(site.config.locale);
        Self { site, language, chose_language: chosen.is_some(), return_to, notice }
    }

    pub fn entry_link(&self, token: &str) -> String {
        self.link(&format!("/w/{token}"), None)
    }

    pub fn link(&self, path: &str, parameter: Option<(&str, &str)>) -> String {
        let pairs =
            self.return_to.as_deref().map(|url| ("return_to", url)).into_iter().chain(parameter);
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("{}{path}{}{query}", self.site.prefix(), if query.is_empty() { "" } else { "?" })
    }

    /// `SameSite=Lax` keeps the cookie out of other sites' forms.
    pub fn set_cookie(&self, response: &mut Response, name: &str, value: &str) {
        let secure = if self.site.is_secure() { "; Secure" } else { "" };
        let domain = self
            .site
            .config
            .cookie_domain
            .as_ref()
            .map(|domain| format!("; Domain={domain}"))
            .unwrap_or_default();
        let cookie = format!(
            "{name}={value}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}{domain}"
        );
        response.headers_mut().append(
            header::SET_COOKIE,
            HeaderValue::try_from(cookie).expect("ids and tokens are plain ASCII"),
        );
    }
}

pub(super) fn place_cookie(sale: &SaleHandle) -> String {
    format!("vez_{}", sale.id())
}

pub(super) fn entry_cookie(sale: &SaleHandle) -> String {
    format!("vez.entry.{}", sale.id())
}

/// Read as bytes, since one of the shop's own cookies may not be ASCII.
fn cookies<'a>(headers: &'a HeaderMap, name: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = headers
        .get_all(header::COOKIE)
        .iter()
        .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.filter_map(move |pair| {
        str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('=')
    })
}
