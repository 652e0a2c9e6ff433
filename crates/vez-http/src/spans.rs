//! The `tracing` span of a request.

use axum::http::Request;
use tracing::{Span, debug_span, info_span};

/// Only admin requests get a span at the info level. The others are too many, so they use debug.
pub(crate) fn request_span<B>(request: &Request<B>) -> Span {
    let (method, path) = (request.method().as_str(), request.uri().path());
    if path.starts_with("/v1/admin/") {
        info_span!("request", method, path, sale = sale_in(path))
    } else {
        debug_span!("request", method, path = without_token(path), sale = sale_in(path))
    }
}

fn sale_in(path: &str) -> Option<&str> {
    let starts = ["/v1/admin/sales/", "/v1/sales/", "/v1/gate/", "/s/"];
    starts.iter().find_map(|start| path.strip_prefix(start))?.split('/').next()
}

/// Cuts the path before a link's token. Anyone with the token can act for its owner.
fn without_token(path: &str) -> &str {
    let ends = ["/w/", "/take/", "/verify/"].map(|before| Some(path.find(before)? + before.len()));
    &path[..ends.into_iter().flatten().min().unwrap_or(path.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_has_the_sale_and_no_token() {
        let paths = [
            "/w/SECRET/accept",
            "/s/drop/take/SECRET",
            "/s/drop/verify/SECRET",
            "/v1/sales/drop/place",
        ];
        assert_eq!(
            paths.map(without_token),
            ["/w/", "/s/drop/take/", "/s/drop/verify/", "/v1/sales/drop/place"]
        );
        assert_eq!(paths.map(sale_in), [None, Some("drop"), Some("drop"), Some("drop")]);
    }
}
