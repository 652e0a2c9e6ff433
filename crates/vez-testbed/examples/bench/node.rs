//! One server under test, and wrk's load on it.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use vez_testbed::{Certificates, free_port};

pub const SHOP: &str = "the-shop-key-of-the-benchmark";
pub const ADMIN: &str = "the-admin-key-of-the-benchmark";

pub const CONFIG: &str = "bench/vez.yaml";

pub fn binary() -> String {
    std::env::var("VEZ_BIN").unwrap_or_else(|_| "target/dist/vez".to_owned())
}

/// Under `target/`, since the system's temporary folder may be in memory.
pub fn folder() -> TempDir {
    tempfile::tempdir_in("target").unwrap()
}

pub fn sqlite_in(folder: &TempDir) -> String {
    format!("sqlite:{}/vez.db", folder.path().display())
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
    scheme: &'static str,
}

impl Node {
    /// Returns once the server is ready.
    pub fn vez(store: &str) -> Self {
        Self::serve(Command::new(binary()), CONFIG, store)
    }

    /// On the first core only, with SQLite in `folder`.
    pub fn alone(folder: &TempDir) -> Self {
        Self::serve(pinned(&binary()), CONFIG, &sqlite_in(folder))
    }

    /// Like [`Self::alone`]. Only [`Self::load`] can talk to it.
    pub fn secure(folder: &TempDir, certificates: &Certificates) -> Self {
        let (mut vez, address) = (pinned(&binary()), format!("127.0.0.1:{}", free_port()));
        vez.env("VEZ_TLS_CERT", certificates.path("server.pem"));
        vez.env("VEZ_TLS_KEY", certificates.path("server.key")).env("VEZ_DOMAIN", "localhost");
        vez.env("VEZ_HTTP_LISTEN", format!("127.0.0.1:{}", free_port()));
        let vez = serving(&mut vez, CONFIG, &sqlite_in(folder), &address);
        let process = vez.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        sleep(Duration::from_secs(2));
        Self { process, address, scheme: "https" }
    }

    /// The nginx of `deploy/cluster`, with `changes`, in front of `origin`.
    pub fn proxy(folder: &TempDir, origin: &Self, changes: &[(&str, &str)]) -> Self {
        let mut config = std::fs::read_to_string("deploy/cluster/nginx.conf").unwrap();
        let own = [
            ("172.28.0.11:8080", origin.address.as_str()),
            ("172.28.0.12:8080", &origin.address),
            ("listen 8080;", "listen 127.0.0.1:PORT; keepalive_requests 1000000000;"),
            ("worker_processes auto;", "daemon off; master_process off;"),
            ("/tmp/", "WORK/"),
        ];
        for (old, new) in own.iter().chain(changes) {
            assert!(config.contains(old), "{old}");
            config = config.replace(old, new);
        }
        Self::nginx_with(folder, Command::new("nginx"), &config)
    }

    pub fn nginx(folder: &TempDir) -> Self {
        Self::nginx_with(
            folder,
            pinned("nginx"),
            &std::fs::read_to_string("bench/nginx.conf").unwrap(),
        )
    }

    fn nginx_with(folder: &TempDir, mut nginx: Command, config: &str) -> Self {
        let (port, work) = (free_port(), folder.path().canonicalize().unwrap());
        let config =
            config.replace("PORT", &port.to_string()).replace("WORK", work.to_str().unwrap());
        std::fs::write(work.join("nginx.conf"), config).unwrap();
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

    /// `command` ends with the binary.
    pub fn serve(mut command: Command, config: &str, store: &str) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        Self::start(serving(&mut command, config, store, &address), address.clone())
    }

    fn start(command: &mut Command, address: String) -> Self {
        let mut node = Self {
            process: command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
            address,
            scheme: "http",
        };
        while !node.succeeds("GET /readyz", "") {
            assert!(node.process.try_wait().unwrap().is_none(), "{command:?} ended");
            sleep(Duration::from_millis(10));
        }
        node
    }

    /// `request` is a method and a path, sent with the admin key.
    pub fn succeeds(&self, request: &str, body: &str) -> bool {
        self.exchange(request, body).is_ok_and(|reply| reply.starts_with("HTTP/1.0 2"))
    }

    /// Like [`Self::succeeds`], but it must, and this returns the reply's body.
    pub fn ask(&self, request: &str, body: &str) -> String {
        let reply = self.exchange(request, body).unwrap();
        assert!(reply.starts_with("HTTP/1.0 2"), "{request}: {reply}");
        reply.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub fn ask_json(&self, request: &str, body: &Value) -> Value {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        serde_json::from_str(&self.ask(request, &body)).unwrap()
    }

    /// HTTP/1.0 has no chunks. nginx answers it as HTTP/1.1, so both are given the same first word.
    fn exchange(&self, request: &str, body: &str) -> io::Result<String> {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address)?, String::new());
        let head =
            format!("Host: vez\r\nAuthorization: Bearer {ADMIN}\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{request} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())?;
        stream.read_to_string(&mut reply).map(|_| reply.replacen("HTTP/1.1", "HTTP/1.0", 1))
    }

    /// Makes [`Self::peak_mib`] count from now.
    pub fn forget_peak(&self) {
        std::fs::write(format!("/proc/{}/clear_refs", self.process.id()), "5").unwrap();
    }

    /// Starts wrk with these `requests` of `bench/load.lua`.
    pub fn load(&self, connections: u32, seconds: u32, requests: &[&str]) -> Load {
        let options = format!(
            "-t1 -c{connections} -d{seconds}s --timeout 10s -s bench/load.lua {}://{} --",
            self.scheme, self.address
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

fn serving<'a>(vez: &'a mut Command, config: &str, store: &str, address: &str) -> &'a mut Command {
    vez.env("VEZ_SHOP_KEY", SHOP).env("VEZ_ADMIN_KEY", ADMIN);
    vez.args(["serve", "--config", config, "--store", store, "--listen", address])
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
