//! The plain HTTP port of a server that speaks HTTPS.

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use vez_app::App;

use crate::Tls;

const NO_CERTIFICATE: &str = "Vez is getting its certificate. If this lasts, its log has the cause.\n\
    O Vez está obtendo o certificado. Se demorar, o log mostra a causa.\n\
    Vez está obteniendo su certificado. Si tarda, el registro muestra la causa.\n";

/// Sends every request to the same path under `public_url`. `answer` gives the reply to an ACME
/// challenge's token.
pub fn redirect_router<F>(
    app: App,
    tls: Tls,
    answer: impl Fn(String) -> F + Clone + Send + Sync + 'static,
) -> Router
where
    F: Future<Output = Option<String>> + Send + 'static,
{
    let challenge = move |Path(token): Path<String>| {
        let answer = answer(token);
        async { answer.await.ok_or(StatusCode::NOT_FOUND) }
    };
    let redirect = move |uri: Uri| {
        let path =
            uri.path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
        std::future::ready(match tls.has_certificate() {
            true => Redirect::permanent(&format!("{}{}", app.site().url(), path.unwrap_or("/")))
                .into_response(),
            false => (StatusCode::SERVICE_UNAVAILABLE, NO_CERTIFICATE).into_response(),
        })
    };
    Router::new().route("/.well-known/acme-challenge/{token}", get(challenge)).fallback(redirect)
}
