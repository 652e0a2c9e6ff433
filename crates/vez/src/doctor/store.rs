//! The store, and the sales in it.

use reqwest::Method;
use serde::Deserialize;
use vez_app::StoreCondition;

use super::report::{Finding, Subject};
use crate::failure::Failure;
use crate::server::Server;

const STORE: Subject = Subject("store");
const SALES: Subject = Subject("sales");

/// A large sale can write this much.
const LITTLE_ROOM_MIB: u64 = 256;

pub fn check(store: &StoreCondition) -> Vec<Finding> {
    if let Some(problem) = &store.problem {
        let advice = "Check that the database runs and has space. The server's log has the cause.";
        return vec![STORE.fault(format!("Vez cannot serve: {problem}."), advice)];
    }
    let free = "Free some space, or give the store more.";
    let mut findings = vec![match store.room.map(|bytes| bytes >> 20) {
        None => STORE.warning(
            "It takes writes. Vez knows no limit to its size, so it keeps no reserve for open orders.",
            "On PostgreSQL, add max_mib to the store's URL. On Redis, set maxmemory.",
        ),
        Some(0) => STORE.fault("It is nearly full, so new visitors are refused.", free),
        Some(mib @ ..LITTLE_ROOM_MIB) => STORE.warning(format!("It has room for only {mib} MiB more."), free),
        Some(mib) => STORE.ok(format!("It takes writes, and has room for {mib} MiB more.")),
    }];
    findings.extend(store.risks.iter().map(|risk| {
        STORE.warning(
            risk,
            "Change that in the database. Units whose sale is lost can be sold twice.",
        )
    }));
    if !store.is_upgraded {
        findings.push(STORE.warning(
            "An older Vez still uses it, so the newest features are off.",
            "Upgrade the other nodes.",
        ));
    }
    if !store.can_keep_secrets {
        findings.push(STORE.warning(
            "There is no secret key, so channels and payment methods cannot be saved in the dashboard.",
            "Give every node the same VEZ_SECRET_KEY.",
        ));
    }
    findings
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Sale>,
    next: Option<String>,
}

#[derive(Deserialize)]
struct Sale {
    id: String,
    halted: Option<String>,
    #[serde(default)]
    stats: Stats,
}

#[derive(Default, Deserialize)]
struct Stats {
    alerts: Vec<Alert>,
}

#[derive(Deserialize)]
struct Alert {
    code: String,
    advice: String,
}

pub async fn check_sales(server: &Server) -> Result<Vec<Finding>, Failure> {
    let (mut findings, mut count, mut after) = (Vec::new(), 0, None);
    loop {
        let mut query = vec![("stats", "true")];
        query.extend(after.as_deref().map(|id| ("after", id)));
        let page: Page = server.ask(Method::GET, &["sales"], &query).await?;
        count += page.data.len();
        for Sale { id, halted, stats } in page.data {
            findings.extend(halted.map(|why| {
                let advice = "The manual's page on backups says how to recover a halted sale.";
                SALES.fault(format!("{id} is halted: {why}."), advice)
            }));
            findings.extend(stats.alerts.into_iter().map(|Alert { code, advice }| {
                SALES.warning(format!("{id} has the alert {code}."), advice)
            }));
        }
        after = page.next;
        if after.is_none() {
            break;
        }
    }
    if findings.is_empty() {
        findings.push(SALES.ok(format!("{count} in all. None is halted or has an alert.")));
    }
    Ok(findings)
}
