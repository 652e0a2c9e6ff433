//! Browsers on the visitors' pages: a crowd that waits behind nginx, and whole purchases.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use crate::crowd::{self, Client, Reply, bearer};
use crate::node::{Node, SHOP, folder, sqlite_in, take_the_second_core};
use crate::{ROUNDS, SECONDS, spread};

const PAGES: usize = 115_000;
/// At the default `admit_rate`, these are within about twelve minutes of their turn.
const AT_THE_FRONT: usize = 15_000;
const MEASURED: Duration = Duration::from_secs(60);
const FORM: &str = "Content-Type: application/x-www-form-urlencoded";

/// What `page.js` remembers between polls.
struct Page {
    /// Its cookie, and its group for nginx's log.
    headers: String,
    interval: Duration,
    /// While it follows the line: its rank, the document's revision, and when it must ask about itself.
    following: Option<(u32, String, Instant)>,
}

impl Page {
    /// Returns whether the page goes on polling.
    fn read_status(&mut self, reply: &Reply) -> bool {
        assert_eq!(reply.status, 200, "{}", reply.text);
        let millis = |name| Some(Duration::from_millis(reply.field(name)?.parse().ok()?));
        self.following = reply.text.split_once(r#""follow":"#).and_then(|(_, text)| {
            let revision = Reply { text, ..*reply }.field("revision")?.to_owned();
            Some((
                reply.field("rank")?.parse().ok()?,
                revision,
                Instant::now() + millis("ask_after_ms")?,
            ))
        });
        millis("poll_after_ms").map(|interval| self.interval = interval).is_some()
    }

    /// Returns when to poll next.
    async fn poll(&mut self, client: &mut Client) -> Option<Instant> {
        if let Some((rank, revision, _)) =
            self.following.as_ref().filter(|own| own.2 > Instant::now())
        {
            let line = client.ask("GET /line/drop/en", &self.headers, "").await;
            if line.field("revision") == Some(revision)
                && *rank > line.field("near")?.parse().ok()?
            {
                return Some(self.next_poll());
            }
        }
        let status = client.ask("GET /s/drop/status", &self.headers, "").await;
        self.read_status(&status).then(|| self.next_poll())
    }

    fn next_poll(&self) -> Instant {
        let usual = Instant::now() + self.interval;
        self.following.as_ref().map_or(usual, |own| own.2.min(usual))
    }
}

async fn join(client: &mut Client, sale: &str) -> String {
    let browser = format!("Cookie: vez.browser={:032x}", fastrand::u128(..));
    let reply = client.ask(&format!("POST /s/{sale}/join"), &browser, "").await;
    reply.cookie(sale).unwrap_or_else(|| panic!("{}", reply.text))
}

/// Each page begins at a random point of its cycle, as in a crowd that has waited for a long time.
fn arrive(node: &Node) -> Vec<Page> {
    let cookies = crowd::run(&node.address, 100, Vec::new(), |mut client, cookies| async move {
        for _ in 0..PAGES / 100 {
            let cookie = join(&mut client, "drop").await;
            let group = if cookies.borrow().len() < AT_THE_FRONT { "front" } else { "far" };
            cookies.borrow_mut().push(format!("{cookie}\r\nGroup: {group}"));
        }
    });
    // Until the items are revealed, and the line has a measured speed.
    std::thread::sleep(Duration::from_secs(6));
    let (_, mut pages) =
        crowd::run(&node.address, 100, (cookies, Vec::new()), |mut client, shared| async move {
            let next = || shared.borrow_mut().0.pop();
            while let Some(headers) = next() {
                let mut page = Page { headers, interval: Duration::ZERO, following: None };
                page.poll(&mut client).await;
                shared.borrow_mut().1.push(page);
            }
        });
    let now = Instant::now();
    for (_, _, ask_at) in pages.iter_mut().filter_map(|page| page.following.as_mut()) {
        *ask_at = now + ask_at.saturating_duration_since(now).mul_f64(fastrand::f64());
    }
    pages
}

pub fn behind_nginx() {
    let folder = folder();
    let node = Node::vez(&sqlite_in(&folder));
    let logged = (
        "access_log off;",
        "log_format origin $http_group:$upstream_addr; access_log WORK/access.log origin;",
    );
    let nginx = Node::proxy(&folder, &node, &[logged]);
    let mut pages = Vec::from_iter(arrive(&node).into_iter().map(Some));
    let (began, before) = (Instant::now(), [node.cpu_time(), nginx.cpu_time()]);
    let first_poll = |page: &mut Option<Page>| {
        let page = page.as_ref().unwrap();
        page.next_poll().min(began + page.interval.mul_f64(fastrand::f64()))
    };
    let due = BinaryHeap::from_iter(pages.iter_mut().map(first_poll).zip(0..).map(Reverse));
    crowd::run(&nginx.address, 64, (due, pages), |mut client, shared| async move {
        let next = || shared.borrow_mut().0.pop().filter(|Reverse((at, _))| *at < began + MEASURED);
        while let Some(Reverse((at, index))) = next() {
            tokio::time::sleep_until(at.into()).await;
            let mut page: Page =
                shared.borrow_mut().1.get_mut::<usize>(index).unwrap().take().unwrap();
            let next = page.poll(&mut client).await;
            let (due, pages) = &mut *shared.borrow_mut();
            pages[index] = Some(page);
            due.extend(next.map(|at| Reverse((at, index))));
        }
    });
    let log = std::fs::read_to_string(folder.path().join("access.log")).unwrap();
    let seconds = MEASURED.as_secs_f64();
    println!("| Pages | Requests a second to nginx | Those that reach Vez |\n|---|---|---|");
    for (name, group) in
        [("100,000 far from the front", "far:"), ("The 15,000 ahead of them", "front:")]
    {
        let upstreams = log.lines().filter_map(|line| line.strip_prefix(group));
        let all = upstreams.clone().count() as f64 / seconds;
        let passed = upstreams.filter(|&upstream| upstream != "-").count() as f64 / seconds;
        println!("| {name} | {all:.0} | {passed:.0}, or 1 in {:.0} |", all / passed);
    }
    let [vez, proxy] = [node.cpu_time() - before[0], nginx.cpu_time() - before[1]]
        .map(|time| 100.0 * time.as_secs_f64() / seconds);
    println!("\nVez takes {vez:.0}% of a core, and nginx {proxy:.0}%.");
}

pub fn whole_purchases() {
    take_the_second_core();
    let [least, rate, most] = spread([(); ROUNDS].map(|()| {
        let folder = folder();
        let node = Node::alone(&folder);
        let until = Instant::now() + Duration::from_secs(SECONDS.into());
        let bought = crowd::run(&node.address, 256, 0, |mut client, bought| async move {
            while Instant::now() < until {
                buy(&mut client).await;
                *bought.borrow_mut() += 1;
            }
        });
        f64::from(bought) / f64::from(SECONDS)
    }));
    println!("Whole purchases through the pages: {rate:.0} a second ({least:.0} to {most:.0}).");
}

/// Five requests by the browser, and the shop's confirmation.
async fn buy(client: &mut Client) {
    assert_eq!(client.ask("GET /s/quick", "Accept: text/html", "").await.status, 200);
    let cookie = join(client, "quick").await;
    assert!(
        client.ask("GET /s/quick", &cookie, "").await.text.contains(r#"data-scene="choosing""#)
    );
    let held = client.ask("POST /s/quick/hold", &format!("{cookie}\r\n{FORM}"), "item=42").await;
    let (_, rest) = held.text.split_once("vez_hold=").unwrap_or_else(|| panic!("{}", held.text));
    let confirm = format!("POST /v1/holds/{}/confirm", rest.split('&').next().unwrap());
    assert_eq!(
        client.ask(&confirm, &bearer(SHOP), r#"{"payment":"pix"}"#).await.field("result"),
        Some("sold")
    );
    assert!(client.ask("GET /s/quick", &cookie, "").await.text.contains(r#"data-scene="done""#));
}
