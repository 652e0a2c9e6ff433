//! Whether a request may go on to the shop. A proxy or a middleware asks before each one.

use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use vez_core::{Entrance, Number};
use vez_engine::SaleHandle;

use crate::access::{KeyDigest, bearer};
use crate::networks::Client;
use crate::problem::Problem;
use crate::site::with_query;
use crate::{App, Site, cookies};

pub(crate) enum Verdict {
    /// By a bypass rule, or because the gate fails open.
    Unasked,
    Passes {
        sale: SaleHandle,
        place: Option<Number>,
        entrance: Entrance,
    },
    /// With the address of the page to wait on.
    Waits(String),
}

impl App {
    /// Whoever has no token is turned away without a word to the sale, so a crowd costs little.
    pub(crate) async fn gate(&self, name: &str, parts: &Parts) -> Result<Verdict, Problem> {
        let site = self.site();
        if self.bypasses(&site, parts) {
            return Ok(Verdict::Unasked);
        }
        let named = self
            .engine()
            .find(|engine| Some(engine.sales_named(name)).filter(|sales| !sales.is_empty()));
        let sales = named.await.ok().flatten().unwrap_or_default();
        if sales.is_empty() && site.config.gate.fails_open && self.engine().may_miss_an_alias() {
            return Ok(Verdict::Unasked);
        }
        let meant = sales.first().ok_or_else(|| Problem::not_found("sale"))?;
        for sale in &sales {
            match self.entrance(sale, &parts.headers).await {
                // Of an alias's sale before, only a checkout is let finish.
                Ok(Some((place, entrance)))
                    if entrance.hold.is_some() || sale.id() == meant.id() =>
                {
                    return Ok(Verdict::Passes { sale: sale.clone(), place, entrance });
                }
                // The page explains a fault and tries again, which a proxy's error would not.
                _ => {}
            }
        }
        // Being busy is no fault: that is when the shop needs the gate most.
        if site.config.gate.fails_open && self.engine().is_down(meant) {
            return Ok(Verdict::Unasked);
        }
        let page = format!("{}/s/{}", site.url(), meant.id());
        let back = asked_for(&parts.headers).and_then(|url| site.return_to(&url).ok());
        Ok(Verdict::Waits(
            back.and_then(|url| with_query(&page, [("return_to", url.as_str())])).unwrap_or(page),
        ))
    }

    async fn entrance(
        &self,
        sale: &SaleHandle,
        headers: &HeaderMap,
    ) -> Result<Option<(Option<Number>, Entrance)>, Problem> {
        let (tokens, place_cookie, entry_cookie) =
            (self.tokens(), cookies::place(sale), cookies::entry(sale));
        let shown = |cookie| bearer(headers).into_iter().chain(cookies::named(headers, cookie));
        let ticket = shown(&place_cookie)
            .find_map(|token| tokens.read_place_token(sale.incarnation(), token));
        if let Some(ticket) = ticket
            && let Some(entrance) = sale.pass_gate(ticket.holder).await?
        {
            return Ok(Some((Some(ticket.holder.number), entrance)));
        }
        let link = shown(&entry_cookie).find_map(|token| {
            tokens.read_entry_token(token).filter(|link| link.sale == sale.incarnation())
        });
        let Some(link) = link else { return Ok(None) };
        let entrance =
            sale.read_for_gate(move |sale, now| sale.entrance_of_entry(now, link.entry)).await?;
        Ok(entrance.map(|entrance| (None, entrance)))
    }

    fn bypasses(&self, site: &Site, parts: &Parts) -> bool {
        let (gate, headers) = (&site.config.gate, &parts.headers);
        let path = text(headers, "x-forwarded-uri").and_then(plain_path);
        let by_path = path.is_some_and(|path| {
            gate.bypass_paths.iter().any(|rule| {
                rule.strip_suffix('*').map_or(path == rule, |start| path.starts_with(start))
            })
        });
        // Otherwise the address is the proxy's own, which may well be in such a network.
        let by_network = !gate.bypass_networks.is_empty() && {
            let client = Client::vouched_for(parts, &site.config.trusted_proxies);
            client.is_some_and(|Client(address)| {
                gate.bypass_networks.iter().any(|network| network.contains(&address))
            })
        };
        let as_staff = gate.staff_key.as_deref().is_some_and(|key| {
            text(headers, "vez-staff-key")
                .is_some_and(|shown| KeyDigest::of(shown) == KeyDigest::of(key))
                || cookies::named(headers, cookies::STAFF)
                    .any(|token| self.tokens().is_staff_token(key, token, self.engine().now()))
        });
        by_path || by_network || as_staff
    }
}

/// The URL that the visitor asked the proxy for, if they can be sent back to it.
fn asked_for(headers: &HeaderMap) -> Option<String> {
    let first = |name| Some(text(headers, name)?.split(',').next()?.trim());
    let is_a_read = first("x-forwarded-method")
        .is_none_or(|method| method == Method::GET || method == Method::HEAD);
    let uri = text(headers, "x-forwarded-uri").filter(|uri| is_a_read && uri.starts_with('/'))?;
    Some(match first("x-forwarded-host") {
        Some(host) => format!("{}://{host}{uri}", first("x-forwarded-proto").unwrap_or("http")),
        None => uri.to_owned(),
    })
}

/// The path, unless some server could read it as another: `/static/..;/buy` must not pass as static.
fn plain_path(uri: &str) -> Option<&str> {
    let path = uri.split('?').next()?;
    let lower = path.to_ascii_lowercase();
    let is_odd = ["..", "//", "\\", ";", "#", "%2e", "%2f", "%5c", "%3b", "%25", "%00"]
        .iter()
        .any(|odd| lower.contains(odd));
    (!is_odd).then_some(path)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    str::from_utf8(headers.get(name)?.as_bytes()).ok()
}
