//! Decides whether a request may go on to the shop. A proxy or middleware asks for each request.

use std::net::IpAddr;

use vez_core::{Actor, GateAccess, Number, Span};
use vez_engine::SaleHandle;

use crate::App;
use crate::Error;
use crate::KeyDigest;
use crate::{Site, with_query};

/// A working day.
const STAFF_TOKEN_LASTS: Span = Span::hours(12);

/// What the gate needs to know of the request that a proxy asks about.
pub trait GateRequest: Sync {
    /// The path and query.
    fn uri(&self) -> Option<&str>;
    /// The whole URL, if the visitor can be sent back to it.
    fn return_to(&self) -> Option<String>;
    /// The visitor's address, if a trusted proxy gave it. Never the proxy's own address.
    fn address(&self, site: &Site) -> Option<IpAddr>;
    fn staff_key(&self) -> Option<&str>;
    fn staff_tokens(&self) -> impl Iterator<Item = &str>;
    fn place_tokens(&self, sale: &SaleHandle) -> Vec<&str>;
    fn entry_tokens(&self, sale: &SaleHandle) -> Vec<&str>;
}

#[derive(Debug)]
pub enum GateVerdict {
    /// The request passes without a check: a bypass rule matched, or the gate fails open.
    Bypassed,
    Passes {
        sale: SaleHandle,
        place: Option<Number>,
        entrance: GateAccess,
    },
    /// The visitor must wait on the page at this URL.
    Waits(String),
}

impl App {
    /// A request with no token is refused without asking the sale, so a crowd costs little.
    pub async fn gate(&self, name: &str, request: &impl GateRequest) -> Result<GateVerdict, Error> {
        let site = self.site();
        if self.bypasses(&site, request) {
            return Ok(GateVerdict::Bypassed);
        }
        let named = self
            .engine()
            .find(|engine| Some(engine.sales_named(name)).filter(|sales| !sales.is_empty()));
        let sales = named.await.ok().flatten().unwrap_or_default();
        if sales.is_empty() && site.config.gate.fails_open && self.engine().may_miss_an_alias() {
            return Ok(GateVerdict::Bypassed);
        }
        let meant = sales.first().ok_or_else(|| Error::not_found("sale"))?;
        for sale in &sales {
            match self.entrance(sale, request).await {
                // In an earlier sale with the same alias, only a visitor with a hold may pass.
                Ok(Some((place, entrance)))
                    if entrance.hold.is_some() || sale.id() == meant.id() =>
                {
                    return Ok(GateVerdict::Passes { sale: sale.clone(), place, entrance });
                }
                // On a fault, use the waiting page. It explains and retries, unlike a proxy error.
                _ => {}
            }
        }
        // A busy sale does not count as down: that is when the shop needs the gate most.
        if site.config.gate.fails_open && self.engine().is_down(meant) {
            return Ok(GateVerdict::Bypassed);
        }
        let page = format!("{}/s/{}", site.url(), meant.id());
        let back = request.return_to().and_then(|url| site.return_to(&url).ok());
        Ok(GateVerdict::Waits(
            back.and_then(|url| with_query(&page, [("return_to", url.as_str())])).unwrap_or(page),
        ))
    }

    async fn entrance(
        &self,
        sale: &SaleHandle,
        request: &impl GateRequest,
    ) -> Result<Option<(Option<Number>, GateAccess)>, Error> {
        let tokens = self.tokens();
        let place_token = request
            .place_tokens(sale)
            .into_iter()
            .find_map(|token| tokens.read_place_token(sale.incarnation(), token));
        if let Some(place_token) = place_token
            && let Some(entrance) =
                sale.clone().acting_as(Actor::Visitor).pass_gate(place_token.holder).await?
        {
            return Ok(Some((Some(place_token.holder.number), entrance)));
        }
        let link = request
            .entry_tokens(sale)
            .into_iter()
            .find_map(|token| tokens.read_entry_token_in(sale.incarnation(), token));
        let Some(link) = link else { return Ok(None) };
        let entrance = sale
            .read_for_gate(move |sale, now| {
                sale.require_link(link.entry, link.version).ok()?;
                sale.entrance_of_entry(now, link.entry)
            })
            .await?;
        Ok(entrance.map(|entrance| (None, entrance)))
    }

    fn bypasses(&self, site: &Site, request: &impl GateRequest) -> bool {
        let gate = &site.config.gate;
        let path = request.uri().and_then(plain_path);
        let by_path = path.is_some_and(|path| {
            gate.bypass_paths.iter().any(|rule| {
                rule.strip_suffix('*').map_or(path == rule, |start| path.starts_with(start))
            })
        });
        let by_network = !gate.bypass_networks.is_empty() && {
            request.address(site).is_some_and(|address| {
                gate.bypass_networks.iter().any(|network| network.contains(&address))
            })
        };
        let as_staff = gate.staff_key.as_deref().is_some_and(|key| {
            request.staff_key().is_some_and(|given| KeyDigest::of(given) == KeyDigest::of(key))
                || request
                    .staff_tokens()
                    .any(|token| self.tokens().is_staff_token(key, token, self.engine().now()))
        });
        by_path || by_network || as_staff
    }

    /// A token for the staff's cookie, if `key` is the staff key.
    pub fn staff_token(&self, key: &str) -> Option<String> {
        let site = self.site();
        let key = site
            .config
            .gate
            .staff_key
            .as_deref()
            .filter(|own| KeyDigest::of(own) == KeyDigest::of(key))?;
        Some(self.tokens().staff_token(key, self.engine().now() + STAFF_TOKEN_LASTS))
    }
}

/// `None` if a server could read the path as another, such as `/static/..;/buy` as `/buy`.
fn plain_path(uri: &str) -> Option<&str> {
    let path = uri.split('?').next()?;
    let lower = path.to_ascii_lowercase();
    let is_odd = ["..", "//", "\\", ";", "#", "%2e", "%2f", "%5c", "%3b", "%25", "%00"]
        .iter()
        .any(|odd| lower.contains(odd));
    (!is_odd).then_some(path)
}
