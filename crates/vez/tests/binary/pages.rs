//! What a browser cannot easily show about the pages. The rest is in `e2e/`.

use crate::harness::*;

pub fn cookie(reply: &Reply) -> String {
    reply.header("set-cookie").split(';').next().unwrap().to_owned()
}

#[tokio::test]
async fn a_place_is_taken_only_by_the_pages_own_form_and_only_once() {
    let server = Server::selling(&[("42", 0)], json!({})).await;
    let browser = cookie(&server.get("/s/drop", "").await);
    let join = |cookies: &str, site: &str| {
        send(
            server
                .request(Method::POST, "/s/drop/join", "")
                .header("Cookie", cookies)
                .header("Sec-Fetch-Site", site),
        )
    };
    assert_eq!(join("", "same-origin").await.header("location"), "/s/drop?notice=cookies");
    assert_eq!(join(&browser, "cross-site").await.header("set-cookie"), "");
    assert_eq!(server.get("/s/drop/join", "").await.status, 303);
    assert_eq!(server.stats().await["places"]["waiting"], 0);

    let (first, second) =
        tokio::join!(join(&browser, "same-origin"), join(&browser, "same-origin"));
    assert_eq!(cookie(&first), cookie(&second));
    let cookies = format!("{browser}; {}", cookie(&first));
    join(&cookies, "same-origin").await;
    let leave = |site: &str| {
        send(
            server
                .request(Method::POST, "/s/drop/leave", "")
                .header("Cookie", &cookies)
                .header("Sec-Fetch-Site", site),
        )
    };
    leave("cross-site").await;
    assert_eq!(server.stats().await["places"]["waiting"], 1);

    leave("same-origin").await;
    assert_ne!(cookie(&join(&cookies, "same-origin").await), cookie(&first));
}

#[tokio::test]
async fn cookies_and_links_follow_the_public_url() {
    let server = Server::start("public_url: https://fila.loja.example/vez/\ncookie_domain: loja.example\nsales: { drop: {} }", true).await;
    for path in ["/s/drop", "/vez/s/drop"] {
        let page = server.get(path, "").await;
        assert!(
            page.header("set-cookie")
                .ends_with("; HttpOnly; SameSite=Lax; Secure; Domain=loja.example")
        );
        assert!(page.text.replace("&#x2f;", "/").contains(r#"action="/vez/s/drop/join""#));
    }
    assert_eq!(
        server.get("/vez/openapi.json", "").await.is(200)["servers"][0]["url"],
        "https://fila.loja.example/vez"
    );
}
