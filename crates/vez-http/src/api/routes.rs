//! The list of routes. Each is added with its permission, or as public: there is no third way.

use std::sync::Arc;

use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::Method;
use axum::http::request::Parts;
use axum::middleware::{Next, from_extractor_with_state, from_fn_with_state};
use axum::response::Response;
use serde_json::json;
use tracing::Instrument;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};
use vez_app::App;
use vez_app::team::{Caller, Permission};
use vez_core::Actor;
use vez_engine::EngineError;

use super::replies::{DryRun, Reply, Subject};
use crate::access::bearer;
use crate::client::{Client, Peer};
use crate::problem::Problem;

#[derive(Default)]
pub(super) struct Routes(Vec<(UtoipaMethodRouter<App>, Option<Rule>)>);

struct Rule {
    permission: Permission,
    /// Whether the handler itself leaves out the sales that the caller does not have.
    filters_sales: bool,
    is_in_activity: bool,
    /// The `operationId` for each method.
    actions: Vec<(Method, String)>,
}

impl Routes {
    /// For anyone, or for a visitor whose token the handler checks.
    pub fn public(mut self, route: UtoipaMethodRouter<App>) -> Self {
        self.0.push((route, None));
        self
    }

    /// The caller must also have the path's `{sale}`, or every sale if the path names none.
    pub fn with(mut self, permission: Permission, route: UtoipaMethodRouter<App>) -> Self {
        let rule =
            Rule { permission, filters_sales: false, is_in_activity: true, actions: Vec::new() };
        self.0.push((route, Some(rule)));
        self
    }

    /// Opens the last route to callers who have only some sales. Its handler must respect that.
    pub fn for_own_sales(self) -> Self {
        self.change_last(|rule| rule.filters_sales = true)
    }

    /// Keeps the last route out of the activity, because it changes nothing or is used all the time.
    pub fn not_in_activity(self) -> Self {
        self.change_last(|rule| rule.is_in_activity = false)
    }

    fn change_last(mut self, change: impl FnOnce(&mut Rule)) -> Self {
        change(self.0.last_mut().and_then(|(_, rule)| rule.as_mut()).expect("it has a permission"));
        self
    }

    pub fn add_to(self, router: OpenApiRouter<App>, app: &App) -> OpenApiRouter<App> {
        self.0.into_iter().fold(router, |router, ((schemas, mut paths, handlers), rule)| {
            let Some(mut rule) = rule else { return router.routes((schemas, paths, handlers)) };
            for item in paths.paths.values_mut() {
                let operations = [
                    (Method::GET, &mut item.get),
                    (Method::POST, &mut item.post),
                    (Method::PUT, &mut item.put),
                    (Method::PATCH, &mut item.patch),
                    (Method::DELETE, &mut item.delete),
                ];
                for (method, operation) in operations {
                    let Some(operation) = operation else { continue };
                    rule.actions.push((method, operation.operation_id.clone().unwrap_or_default()));
                    operation
                        .extensions
                        .get_or_insert_default()
                        .insert("x-permission".to_owned(), json!(rule.permission));
                }
            }
            let (may_be_noted, guard) = (rule.is_in_activity, (app.clone(), Arc::new(rule)));
            // The second layer is cheaper, which matters to the shop's holds.
            let handlers = match may_be_noted {
                true => handlers.route_layer(from_fn_with_state(guard, note_activity)),
                false => handlers.route_layer(from_extractor_with_state::<Permitted, _>(guard)),
            };
            router.routes((schemas, paths, handlers))
        })
    }
}

impl Rule {
    /// The name under which the activity lists this request, if it does.
    fn action(&self, request: &Request, caller: &Caller) -> Option<String> {
        let is_listed = match self.permission {
            Permission::Export => true,
            Permission::Shop if !matches!(caller.actor, Actor::User(_)) => false,
            _ => !request.method().is_safe(),
        };
        let found = self.actions.iter().find(|(method, _)| is_listed && method == request.method());
        found.map(|(_, action)| action.clone())
    }
}

type Guard = (App, Arc<Rule>);

/// Checks the route's rule, and leaves the caller in the request for the handler.
struct Permitted(Option<RawPathParams>);

impl Permitted {
    fn parameter(&self, wanted: &str) -> Option<&str> {
        self.0.iter().flatten().find(|&(name, _)| name == wanted).map(|(_, value)| value)
    }
}

impl FromRequestParts<Guard> for Permitted {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, (app, rule): &Guard) -> Result<Self, Problem> {
        let permitted = Self(RawPathParams::from_request_parts(parts, &()).await.ok());
        let client = || Client::of(parts, &app.site().config.trusted_proxies).0;
        let caller = app.authorize(bearer(&parts.headers), client, rule.permission).await?;
        let sale = permitted.parameter("sale");
        if sale.is_some() || !rule.filters_sales {
            caller.require_sale(sale)?;
        }
        Peer::of(parts).activity.mark_trusted();
        parts.extensions.insert(caller);
        Ok(permitted)
    }
}

async fn note_activity(
    State((app, rule)): State<Guard>,
    permitted: Permitted,
    request: Request,
    next: Next,
) -> Reply {
    let caller = request.extensions().get::<Caller>().expect("it has been permitted").clone();
    let Some(action) = rule.action(&request, &caller) else { return Ok(next.run(request).await) };
    let named = |name| permitted.parameter(name).map(str::to_owned);
    let (sale, subject) = (named("sale"), named("name").or_else(|| named("item")));
    let noted = async move {
        let mut response: Response = next.run(request).await;
        if response.status().is_success() && response.extensions().get::<DryRun>().is_none() {
            let given = response.extensions_mut().remove().map(|Subject(subject)| subject);
            app.note_activity(&caller, &action, sale, given.or(subject)).await;
        }
        response
    };
    // A separate task, so that a client cannot act unseen by disconnecting.
    Ok(tokio::spawn(noted.in_current_span()).await.map_err(|_| EngineError::Interrupted)?)
}
