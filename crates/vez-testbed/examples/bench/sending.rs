//! `vez send` and the SDKs' `paced`. Their receivers and rivals are written in Node and Python, so
//! scripts in `e2e/` run them.

use std::process::Command;

use crate::node::{binary, folder};

/// `LANES` limits how many cases run at once. With `ONLY=paced`, the receiver with no limit is left out.
pub fn against_receivers() {
    run(&["scripts/install-tools", "node"]);
    run(&["node", "e2e/send-bench.js", "3", &setting("ONLY", "")]);
}

/// With `ONLY=text`, only the rows that contain the text are measured.
pub fn beside_libraries() {
    run(&["scripts/install-tools", "python", "node"]);
    run(&["npm", "run", "--silent", "--prefix", "sdk/node", "prepare"]);
    run(&["node", "e2e/paced-bench.js", "2", &setting("LANES", "3"), &setting("ONLY", "")]);
}

fn setting(name: &str, default: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| default.to_owned())
}

fn run(words: &[&str]) {
    let (work, mut command) = (folder(), Command::new(words[0]));
    command
        .args(&words[1..])
        .env("VEZ_BIN", binary())
        .env("TMPDIR", work.path().canonicalize().unwrap());
    assert!(command.status().is_ok_and(|status| status.success()), "{words:?} failed");
}
