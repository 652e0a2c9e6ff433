//! The sample shop's own pages, which have nothing to do with Vez.

use std::convert::Infallible;
use std::sync::LazyLock;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::Value;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    for (name, text) in [
        ("layout.html", include_str!("../pages/layout.html")),
        ("home.html", include_str!("../pages/home.html")),
        ("checkout.html", include_str!("../pages/checkout.html")),
        ("give-up.html", include_str!("../pages/give-up.html")),
        ("pix.html", include_str!("../pages/pix.html")),
        ("inbox.html", include_str!("../pages/inbox.html")),
        ("result.html", include_str!("../pages/result.html")),
    ] {
        templates.add_template(name, text).expect("the shop's templates are valid");
    }
    templates
});

static TEXTS: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../pages/texts.json")).expect("the shop's texts are JSON")
});

pub(crate) fn files() -> Router {
    let file = |media_type: &'static str, text: &'static str| {
        get(async move || ([(header::CONTENT_TYPE, media_type)], text))
    };
    Router::new()
        .route("/shop/shop.css", file("text/css", include_str!("../pages/shop.css")))
        .route("/shop/inbox.js", file("text/javascript", include_str!("../pages/inbox.js")))
        .route("/shop/logo.svg", file("image/svg+xml", include_str!("../pages/logo.svg")))
        .route("/shop/aurora.svg", file("image/svg+xml", include_str!("../pages/aurora.svg")))
        .route("/shop/brisa.svg", file("image/svg+xml", include_str!("../pages/brisa.svg")))
        .route("/shop/eclipse.svg", file("image/svg+xml", include_str!("../pages/eclipse.svg")))
}

/// Renders in the language that was picked on the line's page, or else the browser's.
pub(crate) struct Pages {
    language: &'static str,
}

impl<S: Sync> FromRequestParts<S> for Pages {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let header = |name: header::HeaderName| {
            parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
        };
        let picked = header(header::COOKIE)
            .split("; ")
            .filter_map(|cookie| cookie.strip_prefix("vez.lang="));
        let mut tags = picked.chain(header(header::ACCEPT_LANGUAGE).split(','));
        let language = tags.find_map(|tag| {
            ["pt-BR", "en", "es"].into_iter().find(|ours| tag.trim().starts_with(&ours[..2]))
        });
        Ok(Self { language: language.unwrap_or("pt-BR") })
    }
}

impl Pages {
    pub fn render(&self, name: &str, mut context: Value) -> Response {
        (context["lang"], context["text"]) = (self.language.into(), TEXTS[self.language].clone());
        let html =
            TEMPLATES.get_template(name).and_then(|template| template.render(Serde(&context)));
        ([(header::CACHE_CONTROL, "no-store")], Html(html.expect("the shop's templates render")))
            .into_response()
    }
}
