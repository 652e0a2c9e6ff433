//! The cookies that pages set, and that pages and the gate read.

use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use vez_app::Site;
use vez_engine::SaleHandle;

/// A random id, set before the join. It proves that cookies work, and makes joins idempotent.
pub(crate) const BROWSER: &str = "vez.browser";

pub(crate) const LANGUAGE: &str = "vez.lang";

pub(crate) const STAFF: &str = "vez.staff";

/// Longer than any line lasts.
const SECONDS: u32 = 30 * 24 * 60 * 60;

pub(crate) fn place(sale: &SaleHandle) -> String {
    format!("vez_{}", sale.id())
}

pub(crate) fn entry(sale: &SaleHandle) -> String {
    format!("vez.entry.{}", sale.id())
}

pub(crate) fn account(sale: &SaleHandle) -> String {
    format!("vez.account.{}", sale.id())
}

/// The values of the cookies called `name`. Reads bytes, as a shop's cookie may not be ASCII.
pub(crate) fn named<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> {
    let pairs = headers
        .get_all(header::COOKIE)
        .iter()
        .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.filter_map(move |pair| {
        str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('=')
    })
}

pub(crate) fn set(site: &Site, response: &mut Response, name: &str, value: &str) {
    write(site, response, name, value, SECONDS);
}

pub(crate) fn clear(site: &Site, response: &mut Response, name: &str) {
    write(site, response, name, "", 0);
}

/// `SameSite=Lax` keeps the cookie out of other sites' forms.
fn write(site: &Site, response: &mut Response, name: &str, value: &str, seconds: u32) {
    let secure = if site.is_secure() { "; Secure" } else { "" };
    let domain = site
        .config
        .cookie_domain
        .as_ref()
        .map(|domain| format!("; Domain={domain}"))
        .unwrap_or_default();
    let cookie = format!(
        "{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}{domain}"
    );
    response.headers_mut().append(
        header::SET_COOKIE,
        HeaderValue::try_from(cookie).expect("ids and tokens are plain ASCII"),
    );
}
