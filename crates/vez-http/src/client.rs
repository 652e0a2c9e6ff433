//! Where a request comes from.
use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use ipnet::IpNet;
use vez_app::App;

use crate::activity::Activity;

/// The other end of the connection.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub address: IpAddr,
    pub activity: Arc<Activity>,
}

impl Peer {
    pub fn of(parts: &Parts) -> &Self {
        parts.extensions.get().expect("the server adds it to every request")
    }
}

/// The visitor's address, as reported by trusted proxies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Client(pub IpAddr);

impl FromRequestParts<App> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self::of(parts, &app.site().config.trusted_proxies))
    }
}

impl Client {
    pub fn of(parts: &Parts, trusted: &[IpNet]) -> Self {
        Self::behind(Peer::of(parts).address, &parts.headers, trusted)
    }

    /// `None` unless a trusted proxy has sent `X-Forwarded-For`.
    pub fn from_trusted_proxy(parts: &Parts, trusted: &[IpNet]) -> Option<Self> {
        let is_trusted = |address: IpAddr| trusted.iter().any(|proxy| proxy.contains(&address));
        let has_said =
            parts.headers.contains_key("x-forwarded-for") && is_trusted(Self::of(parts, &[]).0);
        has_said.then(|| Self::of(parts, trusted))
    }

    /// Each proxy appends the address that called it. So read the list from its end, and stop at
    /// the first address that is not a trusted proxy. Anyone could have written the earlier ones.
    fn behind(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> Self {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer.to_canonical();
        while trusted.iter().any(|proxy| proxy.contains(&client))
            && let Some(hop) = hops.next()
        {
            // An unreadable hop must not leave the visitor with the proxy's trusted address.
            client = address_in(hop).map_or(Ipv6Addr::UNSPECIFIED.into(), |hop| hop.to_canonical());
        }
        Self(client)
    }
}

/// Some proxies add the port.
fn address_in(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(address: &str) -> Client {
        Client(address.parse().unwrap())
    }

    #[test]
    fn only_trusted_proxies_are_believed() {
        let trusted = ["127.0.0.1/32".parse().unwrap(), "10.0.0.0/8".parse().unwrap()];
        for (peer, lines, expected) in [
            ("192.0.2.1", &["10.0.0.5"][..], "192.0.2.1"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("::ffff:127.0.0.1", &["10.9.9.9, 192.0.2.7, 10.0.0.2"], "192.0.2.7"),
            ("127.0.0.1", &["198.51.100.1", "[2001:db8::1]:443"], "2001:db8::1"),
            ("127.0.0.1", &["10.0.0.5, unknown"], "::"),
        ] {
            let mut headers = HeaderMap::new();
            lines
                .iter()
                .for_each(|line| _ = headers.append("x-forwarded-for", line.parse().unwrap()));
            assert_eq!(Client::behind(peer.parse().unwrap(), &headers, &trusted), client(expected));
        }
    }
}
