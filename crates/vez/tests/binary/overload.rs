//! Slow clients, idle connections, and too few file descriptors.

use std::io::Write;
use std::net::TcpStream;

use crate::harness::*;

#[tokio::test]
async fn more_slow_and_idle_connections_than_it_has_files_do_not_stop_a_payment() {
    let mut server = Server::selling(&[("42", 9)], json!({})).await;
    let join = "POST /v1/sales/drop/place HTTP/1.1\r\nHost: vez\r\n";
    let half_a_body = format!("{join}Content-Length: 9\r\n\r\n{{");
    server.limit_files(64);
    for start in ["", join, &half_a_body] {
        let connect = |_| {
            let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
            stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
        };
        let _lingering = Vec::from_iter((0..80).map(connect));
        let shop = Api::new(server.url.clone());
        let hold = shop.hold_directly(json!({ "items": { "42": 1 } })).await;
        assert_eq!(shop.pay(&hold, "pix").await, "sold");
        server.logs("connections are running out").await;
        server.crash_and_restart().await;
        server.limit_files(64);
    }
}
