//! A shop that confirms payments all the while, to show what holds them up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::node::Node;

const PAY_EVERY: Duration = Duration::from_millis(10);

/// Runs `work` while a shop holds and confirms item 42 of `sale`, over a new connection each time.
/// Returns how long the work took in seconds, and the slowest of the shop's requests in milliseconds.
pub fn while_paying(node: &Node, sale: &str, work: impl FnOnce()) -> (f64, f64) {
    let (is_working, hold) = (AtomicBool::new(true), format!("POST /v1/sales/{sale}/holds"));
    let pay = || {
        let mut slowest = Duration::ZERO;
        while is_working.load(Relaxed) {
            let began = Instant::now();
            let held = node.ask_json(&hold, &json!({ "items": { "42": 1 } }));
            let (id, half) = (held["id"].as_str().unwrap(), began.elapsed());
            let paid =
                node.ask_json(&format!("POST /v1/holds/{id}/confirm"), &json!({ "payment": id }));
            assert_eq!(paid["result"], "sold");
            slowest = slowest.max(half).max(began.elapsed() - half);
            sleep(PAY_EVERY);
        }
        slowest.as_secs_f64() * 1_000.0
    };
    scope(|scope| {
        let (paying, began) = (scope.spawn(pay), Instant::now());
        let _stops_even_in_a_panic = Stop(&is_working);
        work();
        let took = began.elapsed().as_secs_f64();
        // What the work has left behind counts too.
        sleep(Duration::from_millis(500));
        is_working.store(false, Relaxed);
        (took, paying.join().unwrap())
    })
}

struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}
