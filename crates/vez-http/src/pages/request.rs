//! The language and query parameters of a request for a page.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::http::header;
use axum::http::request::Parts;
use vez_app::Site;
use vez_app::theme::negotiate;
use vez_config::Language;
use vez_core::Amount;

use crate::cookies;
use crate::extract::fields;

/// Limited, because every link on the page carries the invite.
const MAX_INVITE_BYTES: usize = 128;

/// What every page needs from a request, even when the sale does not exist.
pub(super) struct PageRequest {
    pub site: Arc<Site>,
    pub language: Language,
    /// Whether the visitor picked the language just now.
    pub chose_language: bool,
    pub return_to: Option<String>,
    pub invite: Option<String>,
    /// The signed account. Only present in the shop's link for a visitor who has signed in.
    pub account: Option<String>,
    pub notice: Option<String>,
    /// The quantities of a refused choice, by item id, so that the form shows them again.
    pub quantities: BTreeMap<String, u32>,
    /// What those would now cost, if a higher price was the cause.
    pub total: Option<Amount>,
}

impl PageRequest {
    pub fn new(site: Arc<Site>, parts: &Parts) -> Self {
        let (mut chosen, mut return_to, mut notice, mut total) = (None, None, None, None);
        let (mut invite, mut account, mut quantities) = (None, None, BTreeMap::new());
        for (name, value) in fields(parts.uri.query().unwrap_or_default().as_bytes()) {
            match name.as_str() {
                "lang" => chosen = negotiate(&value),
                // A visitor cannot fix a bad link, so an invalid `return_to` is ignored.
                "return_to" => return_to = site.return_to(&value).ok(),
                "notice" => notice = Some(value),
                "total" => total = value.parse().ok(),
                "invite" => invite = Some(value).filter(|code| code.len() <= MAX_INVITE_BYTES),
                "account" => account = Some(value),
                _ => quantities.extend(
                    name.strip_prefix("quantity.").map(str::to_owned).zip(value.parse().ok()),
                ),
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
            quantities,
            total,
        }
    }

    pub fn entry_link(&self, token: &str) -> String {
        self.link(&format!("/w/{token}"), None)
    }

    pub fn link(&self, path: &str, parameter: Option<(&str, &str)>) -> String {
        self.link_with(path, parameter.as_slice())
    }

    pub fn link_with(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let pairs = self.kept_parameters().chain(parameters.iter().copied());
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("{}{path}{}{query}", self.site.prefix(), if query.is_empty() { "" } else { "?" })
    }

    /// The query parameters that every link on the page keeps.
    pub fn kept_parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let values = [("return_to", &self.return_to), ("invite", &self.invite)];
        values.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)))
    }
}
