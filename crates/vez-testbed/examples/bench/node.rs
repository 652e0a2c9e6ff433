//! One server under test, and wrk's load on it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;
use vez_testbed::free_port;

pub const SHOP: &str = "the-shop-key-of-the-benchmark";
pub const ADMIN: &str = "the-admin-key-of-the-benchmark";

pub fn binary() -> String {
    std::env::var("VEZ_BIN").unwrap_or_else(|_| "target/dist/vez".to_owned())
}

/// Under `target/`, since the system's temporary folder may be in memory.
pub fn folder() -> TempDir {
    tempfile::tempdir_in("target").unwrap()
}

/// Keeps this thread, and all that it starts, off the core that [`Node::alone`] uses.
pub fn take_the_second_core() {
    let thread = std::fs::read_link("/proc/thread-self").unwrap();
    let mut taskset = Command::new("taskset");
    assert!(
        taskset
            .args(["-pc", "1"])
            .arg(thread.file_name().unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
}

/// A server process, which is killed when this is dropped.
pub struct Node {
    pub process: Child,
    pub address: String,
}

impl Node {
    /// Returns once the server is ready.
    pub fn vez(store: &str) -> Self {
        Self::serve(Command::new(binary()), store)
    }

    /// On the first core only, with SQLite in `folder`.
    pub fn alone(folder: &TempDir) -> Self {
        Self::serve(pinned(&binary()), &format!("sqlite:{}/vez.db", folder.path().display()))
    }

    pub fn nginx(folder: &TempDir) -> Self {
        let (port, work) = (free_port(), folder.path().canonicalize().unwrap());
        let config = std::fs::read_to_string("bench/nginx.conf").unwrap();
        let config =
            config.replace("PORT", &port.to_string()).replace("WORK", work.to_str().unwrap());
        std::fs::write(work.join("nginx.conf"), config).unwrap();
        let mut nginx = pinned("nginx");
        Self::start(
            nginx.args(["-e", "stderr", "-c"]).arg(work.join("nginx.conf")),
            format!("127.0.0.1:{port}"),
        )
    }

    pub fn baseline(store: &str) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        Self::start(
            Command::new(std::env::current_exe().unwrap()).args(["baseline", store, &address]),
            address.clone(),
        )
    }

    fn serve(mut command: Command, store: &str) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        command.env("VEZ_SHOP_KEY", SHOP).env("VEZ_ADMIN_KEY", ADMIN);
        command.args([
            "serve",
            "--config",
            "bench/vez.yaml",
            "--store",
            store,
            "--listen",
            &address,
        ]);
        Self::start(&mut command, address)
    }

    fn start(command: &mut Command, address: String) -> Self {
        let mut node = Self {
            process: command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
            address,
        };
        while !node.succeeds("GET /readyz", "") {
            assert!(node.process.try_wait().unwrap().is_none(), "{command:?} ended");
            sleep(Duration::from_millis(10));
        }
        node
    }

    /// `request` is a method and a path, sent with the admin key.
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

    /// Pins all the server's threads to the first core.
    pub fn on_the_first_core(self) -> Self {
        let moved =
            Command::new("taskset").args(["-apc", "0", &self.process.id().to_string()]).output();
        assert!(moved.unwrap().status.success());
        self
    }

    pub fn resident_mib(&self) -> f64 {
        self.memory("VmRSS:")
    }

    pub fn peak_mib(&self) -> f64 {
        self.memory("VmHWM:")
    }

    /// The total for all the server's threads so far.
    pub fn cpu_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let nanoseconds = |thread: &Path| {
            std::fs::read_to_string(thread.join("schedstat"))
                .ok()?
                .split(' ')
                .next()?
                .parse::<u64>()
                .ok()
        };
        Duration::from_nanos(threads.filter_map(|thread| nanoseconds(&thread.ok()?.path())).sum())
    }

    fn memory(&self, field: &str) -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix(field)?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        kib.unwrap() / 1024.0
    }
}

fn pinned(program: &str) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", "0", program]);
    command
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
