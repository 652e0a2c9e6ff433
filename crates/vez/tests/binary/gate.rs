//! The gate when its sale cannot be served. The rest of it is tested through real proxies.

use crate::harness::*;

#[tokio::test]
async fn a_halted_sale_is_closed_or_open_by_choice() {
    for (fail, status) in [("closed", 401), ("open", 204)] {
        let config =
            json!({ "gate": { "fail": fail }, "sales": { "drop": { "alias": "weekly" } } });
        let mut server = Server::start(&config.to_string(), true).await;
        let token = server.join().await;
        let ask = async |server: &Server| {
            [
                server.get("/v1/gate/drop", &token).await.status,
                server.get("/v1/gate/drop", "").await.status,
            ]
        };
        assert_eq!(ask(&server).await, [204, 401]);
        server.get("/v1/gate/other", "").await.refuses(404, "not_found");
        server.stop("TERM").await;
        let database = rusqlite::Connection::open(server.path("vez-data/vez.db")).unwrap();
        database.execute_batch("DELETE FROM snapshots; UPDATE journal SET at = at + 1").unwrap();
        drop(database);
        server.start_again().await;
        assert_eq!(ask(&server).await, [status; 2]);
        let alias = server.get("/v1/gate/weekly", "").await.status;
        assert_eq!(alias, if fail == "open" { 204 } else { 404 });
    }
}
