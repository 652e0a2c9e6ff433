//! Goes to the public address as a visitor does: the name, the certificate and any proxy.

use std::time::{Duration, SystemTime};

use reqwest::redirect::Policy;
use reqwest::tls::TlsInfo;
use reqwest::{Client, Response};
use tokio::net::TcpStream;
use url::{Host, Url};
use vez_app::Installation;
use vez_http::Probe;
use vez_notify::http::root_cause;
use x509_cert::der::Decode;

use super::report::{Finding, Subject};
use crate::failure::Failure;

const ADDRESS: Subject = Subject("address");
const TLS: Subject = Subject("TLS");
const PROXY: Subject = Subject("proxy");

const TIMEOUT: Duration = Duration::from_secs(10);

/// Each step needs the one before, so the findings end at the first that blocks the way.
pub async fn check(installation: &Installation) -> Result<Vec<Finding>, Failure> {
    let Installation { public_url, probe_key, .. } = installation;
    let url = Url::parse(&format!("{public_url}/v1/probe/{probe_key}")).map_err(Failure::failed)?;
    let client = client()?;
    let reply = match visit(&client, &url, public_url).await {
        Ok(reply) => reply,
        Err(finding) => return Ok(vec![finding]),
    };
    let (status, tls) = (reply.status(), certificate(&url, &reply));
    let Ok(probe) = reply.json::<Probe>().await else {
        let elsewhere = ADDRESS.fault(
            format!("{public_url} answers {status}, and does not lead to this Vez. The proxy was not checked."),
            "Check that the address is right, and that the proxy passes every path under it to Vez with no redirect or sign-in.",
        );
        return Ok(vec![elsewhere, tls]);
    };
    let again: Result<Probe, _> =
        async { client.get(url.clone()).send().await?.json().await }.await;
    let again = again.map_err(|error| Failure::failed(root_cause(&error)))?;
    Ok(vec![reached(&url, public_url), tls, proxy(installation, &url, &probe, &again)])
}

/// Why the server's own HTTPS address cannot be opened, if that is so.
pub async fn obstacle(url: &Url) -> Option<Finding> {
    let client = client().ok().filter(|_| url.scheme() == "https")?;
    visit(&client, url, url.as_str()).await.err()
}

fn client() -> Result<Client, Failure> {
    let builder = Client::builder().no_proxy().redirect(Policy::none()).tls_info(true);
    builder.timeout(TIMEOUT).build().map_err(Failure::failed)
}

/// `name` is what a finding calls the address.
async fn visit(client: &Client, url: &Url, name: &str) -> Result<Response, Finding> {
    connect(url).await.map_err(|cause| {
        ADDRESS.fault(
            format!("Cannot connect to {name}: {cause}. TLS and the proxy were not checked."),
            "Check that Vez and any proxy run, that the name's DNS record leads to the server, and that its firewall lets this port through.",
        )
    })?;
    client.get(url.clone()).send().await.map_err(|error| {
        let cause = root_cause(&error);
        if url.scheme() == "https" && error.is_connect() {
            return TLS.fault(
                format!("Browsers cannot open {name}: {cause}."),
                "With --domain, the name must lead to Vez and port 80 must be open: look for `certificate` in its log. With --tls-cert or a proxy, give a certificate for this name, with its whole chain.",
            );
        }
        ADDRESS.fault(
            format!("{name} gives no reply: {cause}."),
            "Check which program listens on that port, and that the proxy can reach Vez.",
        )
    })
}

async fn connect(url: &Url) -> std::io::Result<()> {
    let addresses = url.socket_addrs(|| None)?;
    tokio::time::timeout(TIMEOUT, TcpStream::connect(&addresses[..])).await?.map(drop)
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
        None => false,
    }
}

fn reached(url: &Url, public_url: &str) -> Finding {
    if is_local(url) {
        return ADDRESS.warning(
            format!("{public_url} leads to this Vez, but only from its own machine."),
            "For real buyers, start Vez with --domain. Behind a proxy, give the public address in Set-up, or as public_url.",
        );
    }
    ADDRESS.ok(format!("{public_url} leads to this Vez."))
}

fn certificate(url: &Url, reply: &Response) -> Finding {
    let presented = reply.extensions().get::<TlsInfo>().and_then(TlsInfo::peer_certificate);
    let Some(certificate) = presented.and_then(|der| x509_cert::Certificate::from_der(der).ok())
    else {
        return if is_local(url) {
            TLS.ok("None is needed on one machine.")
        } else {
            TLS.fault(
                "There is none, so passwords and buyers' details can be read on the way.",
                "Start Vez with --domain, or put it behind a proxy with HTTPS and use that address.",
            )
        };
    };
    let validity = certificate.tbs_certificate.validity;
    let (from, until) = (validity.not_before.to_system_time(), validity.not_after.to_system_time());
    let [life, left] =
        [from, SystemTime::now()].map(|start| until.duration_since(start).unwrap_or_default());
    let text = format!("The certificate is trusted, and valid until {}.", validity.not_after);
    // Vez, like most programs, renews when a third is left.
    if left < life / 4 {
        return TLS.warning(
            text,
            "It should have been renewed by now. Read the log of the program that renews it.",
        );
    }
    TLS.ok(text)
}

fn proxy(installation: &Installation, url: &Url, probe: &Probe, again: &Probe) -> Finding {
    const ONE_NETWORK: &str = "so all visitors count as one network";
    let peer = probe.peer;
    if probe.nonce == again.nonce {
        PROXY.fault(
            "A cache keeps replies that Vez marks no-store, so one visitor can get another's page.",
            "Make the proxy or CDN obey Cache-Control, or cache only /line/ and /static/.",
        )
    } else if probe.is_forwarded && probe.is_peer_trusted {
        PROXY.ok(format!(
            "The proxy at {peer} is trusted. Vez sees this machine as {}, which must not be the address of a CDN.",
            probe.client
        ))
    } else if probe.is_forwarded {
        PROXY.fault(
            format!("The proxy at {peer} is not trusted, {ONE_NETWORK}."),
            format!("Put `trusted_proxies: [\"{peer}\"]` in vez.yaml."),
        )
    } else if !installation.serves_https && (probe.is_peer_trusted || url.scheme() == "https") {
        PROXY.fault(
            format!("The proxy at {peer} does not give visitors' addresses, {ONE_NETWORK}."),
            "Make it set X-Forwarded-For. In nginx: `proxy_set_header X-Forwarded-For $remote_addr;`. If there is no proxy, remove trusted_proxies.",
        )
    } else {
        PROXY.ok("No sign of one.")
    }
}
