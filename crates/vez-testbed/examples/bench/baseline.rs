//! The baseline for Vez: the same HTTP library, and one database write for each request.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post};

/// As many as a node of Vez may open.
const CONNECTIONS: usize = 16;

#[tokio::main(flavor = "current_thread")]
pub async fn serve(url: &str, address: &str) {
    let router = if url.starts_with("redis") { joins(url).await } else { holds(url).await };
    let listener = tokio::net::TcpListener::bind(address).await.unwrap();
    axum::serve(listener, router.route("/readyz", get(""))).await.unwrap();
}

/// Requests share one connection, so Redis flushes many of them together.
async fn joins(url: &str) -> Router {
    let config = redis::AsyncConnectionConfig::new().set_response_timeout(None);
    let client = redis::Client::open(url).unwrap();
    let connection = client.get_multiplexed_async_connection_with_config(&config).await.unwrap();
    let script = Arc::new(redis::Script::new(include_str!("join.lua")));
    let join = async move || {
        let token = format!("{:032x}", fastrand::u128(..));
        let (number, position): (u64, u64) =
            script.arg(&token).invoke_async(&mut connection.clone()).await.unwrap();
        (
            StatusCode::CREATED,
            format!(r#"{{"token":"{token}","number":{number},"position":{position}}}"#),
        )
    };
    Router::new().route("/v1/sales/drop/place", post(join))
}

async fn holds(url: &str) -> Router {
    let mut sessions = Vec::new();
    for _ in 0..CONNECTIONS {
        let (client, connection) =
            tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
        tokio::spawn(connection);
        let table = "CREATE TABLE IF NOT EXISTS items AS SELECT '42' AS id, 10000000 AS free";
        client.batch_execute(table).await.unwrap();
        let update =
            client.prepare("UPDATE items SET free = free - 1 WHERE id = '42' AND free > 0").await;
        sessions.push((client, update.unwrap()));
    }
    let sessions = Arc::new(sessions);
    let hold = async move || {
        let (client, update) = &sessions[fastrand::usize(..CONNECTIONS)];
        assert_eq!(client.execute(update, &[]).await.unwrap(), 1);
        (StatusCode::CREATED, r#"{"state":"held"}"#)
    };
    Router::new().route("/v1/sales/shelf/holds", post(hold))
}
