//! One server under test, and the load on it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use vez_testbed::free_port;

pub const SHOP: &str = "the-shop-key-of-the-benchmark";
pub const ADMIN: &str = "the-admin-key-of-the-benchmark";

/// It is killed when it is dropped.
pub struct Node {
    pub process: Child,
    address: String,
}

impl Node {
    /// Returns once it is ready.
    pub fn vez(store: &str) -> Self {
        let mut command = Command::new(
            std::env::var("VEZ_BIN").unwrap_or_else(|_| "target/release/vez".to_owned()),
        );
        command.env("VEZ_SHOP_KEY", SHOP).env("VEZ_ADMIN_KEY", ADMIN);
        Self::start(command.args([
            "serve",
            "--config",
            "bench/vez.yaml",
            "--store",
            store,
            "--listen",
        ]))
    }

    pub fn baseline(store: &str) -> Self {
        Self::start(Command::new(std::env::current_exe().unwrap()).args(["baseline", store]))
    }

    fn start(command: &mut Command) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let mut node =
            Self { process: command.arg(&address).stderr(Stdio::null()).spawn().unwrap(), address };
        while !node.succeeds("GET /readyz", "") {
            assert!(node.process.try_wait().unwrap().is_none(), "{command:?} ended");
            sleep(Duration::from_millis(10));
        }
        node
    }

    /// `request` is a method and a path.
    pub fn succeeds(&self, request: &str, body: &str) -> bool {
        let exchange = || {
            let (mut stream, mut reply) = (TcpStream::connect(&self.address)?, String::new());
            let head = format!(
                "Host: vez\r\nAuthorization: Bearer {ADMIN}\r\nContent-Length: {}",
                body.len()
            );
            stream.write_all(
                format!("{request} HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n{body}")
                    .as_bytes(),
            )?;
            stream.read_to_string(&mut reply).map(|_| reply.starts_with("HTTP/1.1 2"))
        };
        exchange().unwrap_or(false)
    }

    /// Starts wrk with these `requests` of `bench/load.lua`.
    pub fn load(&self, connections: u32, seconds: u32, requests: &[&str]) -> Load {
        let options = format!(
            "-t1 -c{connections} -d{seconds}s --timeout 10s -s bench/load.lua http://{} --",
            self.address
        );
        let mut wrk = Command::new("wrk");
        Load(
            wrk.args(options.split(' '))
                .args(requests)
                .stdout(Stdio::piped())
                .spawn()
                .expect("this needs wrk"),
        )
    }

    pub fn resident_mib(&self) -> f64 {
        let status = std::fs::read_to_string(
            Path::new("/proc").join(self.process.id().to_string()).join("status"),
        );
        let kib = status.unwrap().lines().find_map(|line| {
            line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        kib.unwrap() / 1024.0
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub struct Load(Child);

impl Load {
    /// Requests a second and the 99th percentile in milliseconds, unless any request failed.
    pub fn result(self) -> Option<[f64; 2]> {
        let output = String::from_utf8(self.0.wait_with_output().unwrap().stdout).unwrap();
        let (rate, p99) =
            output.lines().find_map(|line| line.strip_prefix("result "))?.split_once(' ')?;
        Some([rate, p99].map(|figure| figure.parse().unwrap()))
    }
}
