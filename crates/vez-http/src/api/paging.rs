//! Lists that come a page at a time.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Serialize;
use utoipa::{IntoParams, ToSchema};
use vez_app::App;

use crate::extract::fields;
use crate::problem::Problem;

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1_000;

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// The most rows in one page.
    #[param(required = false, minimum = 1, maximum = 1000, default = 100)]
    pub limit: usize,
    /// The `next` of the page before.
    pub after: Option<String>,
}

impl FromRequestParts<App> for Paging {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Problem> {
        Self::read(fields(parts.uri.query().unwrap_or_default().as_bytes()))
    }
}

impl Paging {
    pub fn read(parameters: impl IntoIterator<Item = (String, String)>) -> Result<Self, Problem> {
        let mut paging = Self { limit: DEFAULT_LIMIT, after: None };
        for (name, value) in parameters.into_iter().filter(|(_, value)| !value.is_empty()) {
            match name.as_str() {
                "after" => paging.after = Some(value),
                "limit" => {
                    let limit = value.parse().ok().filter(|limit| (1..=MAX_LIMIT).contains(limit));
                    paging.limit = limit.ok_or_else(|| {
                        Problem::invalid("limit", format!("must be from 1 to {MAX_LIMIT}"))
                    })?;
                }
                _ => {
                    return Err(Problem::invalid(
                        &name,
                        "unknown parameter; the choices are limit, after",
                    ));
                }
            }
        }
        Ok(paging)
    }

    pub fn after<T>(&self, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Problem> {
        let cursor = self.after.as_deref().map(read);
        cursor
            .map(|cursor| {
                cursor.ok_or_else(|| {
                    Problem::invalid("after", "must be the `next` of an earlier page of this list")
                })
            })
            .transpose()
    }

    /// Cuts `rows`, read with one extra, to a page. Returns the page's last row if more follow.
    pub fn cut<'a, T>(&self, rows: &'a mut Vec<T>) -> Option<&'a T> {
        let has_more = rows.len() > self.limit;
        rows.truncate(self.limit);
        rows.last().filter(|_| has_more)
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Page<T> {
    pub data: Vec<T>,
    /// Send it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}
