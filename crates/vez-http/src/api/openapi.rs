//! `/openapi.json`: each route's entry, and the parts that all routes share.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde_json::{Value, json};
use utoipa::OpenApi;
use vez_app::App;
use vez_app::resources::WebhookEvent;

use crate::problem::Problem;
use crate::reply::cached;

#[derive(OpenApi)]
#[openapi(components(schemas(Problem, WebhookEvent)))]
struct Shared;

pub(super) async fn serve(State(app): State<App>, document: Arc<Value>) -> Response {
    let mut document = (*document).clone();
    document["servers"] = json!([{ "url": app.site().url() }]);
    cached("public, max-age=300", &document)
}

pub(super) fn complete(routes: utoipa::openapi::OpenApi) -> Value {
    let mut document =
        serde_json::to_value(routes.merge_from(Shared::openapi())).expect("the document is JSON");
    document["info"] = json!({
        "title": "Vez",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "A waiting line with stock holds, and a waitlist with timed offers. Replies may gain fields, states and error codes; clients should ignore what they do not know.",
        "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") },
    });
    document["tags"] = json!([
        { "name": "visitors", "description": "What a visitor's app calls. Pages on `allowed_origins` may call these routes too (CORS), except the providers' webhook." },
        { "name": "shop", "description": "What your shop's own server calls." },
        { "name": "gate", "description": "What a proxy or a middleware asks before each request to your site." },
        { "name": "operator", "description": "What the dashboard calls, and your own tools can too." },
        { "name": "service", "description": "What a load balancer or a checker of passes reads." },
    ]);
    let bearer = |description: &str| json!({ "type": "http", "scheme": "bearer", "description": description });
    document["components"]["securitySchemes"] = json!({
        "place_token": bearer("The `token` in the reply to a join. It opens that place, until the place is moved to another device."),
        "entry_token": bearer("The `token` in the reply that makes or changes an entry, or the last part of its `/w/` link. It opens that entry, until its contacts change."),
        "shop_key": bearer("`VEZ_SHOP_KEY`, or a named key with the scope `shop`. It opens the shop's routes."),
        "admin_key": bearer("`VEZ_ADMIN_KEY`, which opens every route of the operator and the shop. A named key or a session's token opens the routes whose permission (`x-permission`) it has."),
    });
    for (name, schema) in vez_config::openapi_schemas() {
        document["components"]["schemas"][name] = schema;
    }
    for (path, operations) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in operations.as_object_mut().into_iter().flatten() {
            complete_operation(path, method, operation);
        }
    }
    document
}

fn complete_operation(path: &str, method: &str, operation: &mut Value) {
    let names = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> = names.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } })).collect();
    parameters.extend(operation["parameters"].as_array().cloned().unwrap_or_default());
    if method == "post" {
        parameters.push(json!({
            "name": "Idempotency-Key",
            "in": "header",
            "description": "For 24 hours, a repeat with this key in the same sale has no new effect.",
            "schema": { "type": "string", "minLength": 1, "maxLength": 255 },
        }));
    }
    operation["parameters"] = parameters.into();
    operation["responses"]["default"] = json!({
        "description": "A problem",
        "content": { "application/problem+json": { "schema": { "$ref": "#/components/schemas/Problem" } } },
    });
    match operation["x-permission"].as_str() {
        Some("shop") => operation["security"] = json!([{ "shop_key": [] }, { "admin_key": [] }]),
        Some(_) => operation["security"] = json!([{ "admin_key": [] }]),
        None => {}
    }
}
