//! Rendering a page, or sending the browser to another.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use vez_app::Code;

use super::context::Context;
use super::notices::notice_for;
use super::request::PageRequest;
use crate::cookies;
use crate::problem::{Problem, RETRY_AFTER, status_of};

pub(super) fn render(request: &PageRequest, status: StatusCode, context: &Context<'_>) -> Response {
    let html = match request.site.theme.render("page.html", context) {
        Ok(html) => html,
        Err(error) => {
            tracing::error!(%error, "a template failed");
            return Problem::new(
                Code::Unavailable,
                "the page cannot be shown; the server's log has the cause",
            )
            .into_response();
        }
    };
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_LANGUAGE, context.lang),
        // The rest of the policy is in the layout, where a shop that replaces it can change it.
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
    let mut response = (status, headers, Html(html)).into_response();
    if request.chose_language {
        cookies::set(&request.site, &mut response, cookies::LANGUAGE, request.language.code());
    }
    response
}

pub(super) fn error_page(request: &PageRequest, path: Option<&str>, code: Code) -> Response {
    let mut context = Context::for_error(request, path);
    if code != Code::Unavailable {
        // Only an entry's link is refused as unauthorized, after its contacts have changed.
        let is_replaced = code == Code::Unauthorized;
        context.notice =
            Some(if is_replaced { "notice-link-replaced" } else { "notice-not-found" });
        return render(request, StatusCode::NOT_FOUND, &context);
    }
    let wait = fastrand::u64(1..=4) * u64::from(RETRY_AFTER);
    (context.notice, context.refresh_seconds, context.poll_after_ms) =
        (Some("notice-unavailable"), Some(wait), Some(wait * 1_000));
    let mut response = render(request, status_of(code), &context);
    response.headers_mut().insert(header::RETRY_AFTER, RETRY_AFTER.into());
    response
}

/// Redirects to the URL in `result`. Without one, redirects to the page at `path`, with the notice
/// `done` or the reason for the refusal.
pub(super) fn finish(
    request: &PageRequest,
    path: &str,
    result: Result<Option<String>, Problem>,
    done: Option<&str>,
) -> Response {
    let notice = match result {
        Ok(Some(url)) => return redirect(&url),
        Ok(None) => done,
        // The error page would say that the place is kept, but a full store has made none.
        Err(problem)
            if problem.code == Code::Unavailable && problem.field.as_deref() != Some("store") =>
        {
            return error_page(request, Some(path), Code::Unavailable);
        }
        Err(problem) => Some(notice_for(&problem)),
    };
    redirect(&request.link(path, notice.map(|notice| ("notice", notice))))
}

pub(super) fn redirect(url: &str) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Redirect::to(url)).into_response()
}
