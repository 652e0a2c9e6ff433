//! Every state of a visitor against every form: what the page then says must be true.

use std::collections::BTreeMap;

use crate::harness::*;

/// A browser without scripts, in a sale of its own.
struct Visitor<'a> {
    api: &'a Api,
    sale: String,
    cookies: BTreeMap<String, String>,
    /// The page that it is on: the sale's, or its entry's.
    path: String,
}

impl Visitor<'_> {
    /// Sends a request, follows its redirects within Vez, and returns the page.
    async fn open(&mut self, mut path: String, mut form: Option<&str>) -> String {
        loop {
            let cookies =
                Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}")));
            let method = if form.is_some() { Method::POST } else { Method::GET };
            let request = self.api.request(method, &path, "").header("Cookie", cookies.join("; "));
            let body = form.take().unwrap_or_default().to_owned();
            let reply = send(request.header("Accept-Language", "en").body(body)).await;
            for cookie in reply.headers.get_all("set-cookie") {
                let (name, rest) = cookie.to_str().unwrap().split_once('=').unwrap();
                self.cookies.insert(name.to_owned(), rest.split(';').next().unwrap().to_owned());
            }
            match reply.header("location") {
                "" => {
                    assert!(matches!(reply.status, 200 | 400), "{path}: {}", reply.text);
                    return reply.text;
                }
                next if next.starts_with('/') => path = next.to_owned(),
                _ => path = self.path.clone(),
            }
            self.path = path.split('?').next().unwrap().to_owned();
        }
    }

    async fn submit(&mut self, action: &str, form: &str) -> String {
        self.open(format!("{}/{action}", self.path), Some(form)).await
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Value {
        let path = path
            .replace('~', &format!("/v1/sales/{}", self.sale))
            .replace('@', &format!("/v1/admin/sales/{}", self.sale));
        let reply = self.api.call(method, &path, ADMIN, body).await;
        assert!(reply.status < 300, "{path}: {}", reply.text);
        serde_json::from_str(&reply.text).unwrap()
    }

    async fn read(&self, path: &str) -> Value {
        self.call(Method::GET, path, Value::Null).await
    }

    async fn latest(&self, list: &str) -> Value {
        self.read(list).await["data"].as_array().unwrap().last().cloned().unwrap_or_default()
    }

    async fn take_step(&mut self, step: &str) {
        let (post, none) = (Method::POST, json!({}));
        match step {
            "join" | "leave" => drop(self.submit(step, "").await),
            "hold" => drop(self.submit(step, "item=42").await),
            "waitlist" => drop(self.submit(step, "first=42&email=a%40x.example&consent=yes").await),
            "pause" | "close" => drop(self.call(post, &format!("@/{step}"), none).await),
            "revoke" => drop(self.call(Method::DELETE, "~/places/1", none).await),
            "empty" => drop(self.call(Method::PATCH, "@/items/42", json!({ "stock": 0 })).await),
            "restock" => {
                drop(self.call(post, "~/items/42/restock", json!({ "quantity": 1 })).await)
            }
            "freeze" => drop(self.call(Method::PATCH, "@", json!({ "waitlist": false })).await),
            "withdraw" => drop(
                self.call(Method::PATCH, "@", json!({ "items": [{ "id": "41", "stock": 0 }] }))
                    .await,
            ),
            "remove" => {
                let path = format!("@/entries/{}", text(&self.latest("@/entries").await["id"]));
                self.call(Method::DELETE, &path, none).await;
            }
            action => {
                let body = if action == "confirm" { json!({ "payment": "pix" }) } else { none };
                self.call(
                    post,
                    &hold_path(&self.latest("@/holds").await, &format!("/{action}")),
                    body,
                )
                .await;
            }
        }
    }

    /// Each sentence, and whether the operator's view of the sale allows it.
    async fn allowed_words(&self, steps: &str) -> [(&'static str, bool); 9] {
        let (state, entry) = (self.read("~").await["state"].take(), self.latest("@/entries").await);
        let is_sold = self.latest("@/holds").await["state"] == "sold";
        let is_listed =
            ["waiting", "offered", "checkout"].iter().any(|live| entry["state"] == *live);
        let gets_offers = is_listed && !steps.contains("freeze") && !steps.contains("withdraw")
            || entry["wants"][0] == "41";
        [
            ("Your place is confirmed", is_listed),
            ("You can get offers again", gets_offers),
            ("we will tell you", gets_offers),
            ("Offers show on this page", gets_offers),
            ("can join again", state != "closed" && !is_sold),
            ("The line is open", state == "open"),
            ("You left the line", !steps.contains("revoke") && !steps.contains("release")),
            ("Purchase confirmed", is_sold),
            ("We sent", false),
        ]
    }
}

const LINE_STATES: [&str; 15] = [
    "",
    "pause",
    "close",
    "join",
    "pause join",
    "empty join",
    "join leave",
    "join leave close",
    "join revoke",
    "join hold",
    "join hold start-payment",
    "join hold release",
    "join hold confirm",
    "join hold confirm cancel",
    "join hold confirm close",
];

const ENTRY_STATES: [&str; 9] =
    ["", "pause", "close", "freeze", "withdraw", "leave", "leave close", "remove", "restock"];

const LINE_FORMS: [(&str, &str); 7] = [
    ("join", ""),
    ("wants", "quantity=1"),
    ("wants", "mark=42"),
    ("hold", "item=42"),
    ("leave", ""),
    ("address", "email=a%40x.example"),
    ("waitlist", "first=42&email=a%40x.example&consent=yes"),
];

const ENTRY_FORMS: [(&str, &str); 7] = [
    ("accept", "offer=gone"),
    ("decline", "offer=gone"),
    ("confirm", ""),
    ("here", ""),
    ("resend", ""),
    ("change", "first=41&email=b%40x.example"),
    ("leave", ""),
];

#[tokio::test]
async fn no_page_says_what_is_not_so() {
    let server = Server::selling(&[], json!({})).await;
    let line =
        LINE_STATES.iter().flat_map(|steps| LINE_FORMS.map(|form| ((*steps).to_owned(), form)));
    let entries = ENTRY_STATES
        .iter()
        .flat_map(|steps| ENTRY_FORMS.map(|form| (format!("empty join waitlist {steps}"), form)));
    for (number, (steps, (action, form))) in line.chain(entries).enumerate() {
        let sale = format!("sale{number}");
        let path = format!("/s/{sale}");
        let mut visitor =
            Visitor { api: &server, sale, cookies: BTreeMap::new(), path: path.clone() };
        let items = json!([{ "id": "41", "stock": 0 }, { "id": "42", "stock": 2 }]);
        visitor.call(Method::PUT, "@", json!({ "items": items })).await;
        visitor.open(path, None).await;
        for step in steps.split_whitespace() {
            visitor.take_step(step).await;
        }
        let page = visitor.submit(action, form).await;
        for (words, is_allowed) in visitor.allowed_words(&steps).await {
            assert!(
                is_allowed || !page.contains(words),
                "after {steps} and {action}, the page says: {words}"
            );
        }
        if steps.ends_with("cancel") {
            assert!(
                page.contains(r#"id="join""#) || action == "join",
                "there is a way to buy again"
            );
        } else if steps.ends_with("confirm") && action == "join" {
            assert!(page.contains("You have already bought"), "{page}");
        }
    }
}
