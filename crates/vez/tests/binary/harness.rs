//! Starting, stopping and calling a server.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use reqwest::header::HeaderMap;
pub use reqwest::{Method, RequestBuilder};
pub use serde_json::{Value, json};
use tempfile::TempDir;

pub const ADMIN: &str = "the-admin-key-of-the-tests";
pub const SHOP: &str = "the-shop-key-of-the-tests";

/// Far longer than anything takes; it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// In a server's environment, it names a binary to run instead of the one under test.
pub const OTHER_PROGRAM: &str = "VEZ_RELEASED_BIN";

pub fn vez(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vez"));
    command.current_dir(folder).env_clear();
    command
}

pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = check().await {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "never: {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// A child that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Server {
    pub process: Process,
    pub api: Api,
    folder: TempDir,
    pub with_keys: bool,
    pub env: Vec<(String, String)>,
}

impl Server {
    /// One sale, "drop", with these items and settings, and no reveal delay.
    pub async fn selling(stock: &[(&str, u32)], mut settings: Value) -> Self {
        settings["items"] =
            stock.iter().map(|(id, stock)| json!({ "id": id, "stock": stock })).collect();
        let defaults = json!({ "checkout_url": "https://loja.example/checkout?a=1", "line": { "reveal_delay": "0s", "admit_rate": "10000/s" } });
        let config = json!({ "allowed_origins": ["https://loja.example"], "defaults": defaults, "sales": { "drop": settings } });
        Self::start(&config.to_string(), true).await
    }

    pub async fn start(config: &str, with_keys: bool) -> Self {
        Self::with_env(config, with_keys, &[]).await
    }

    pub async fn with_env(config: &str, with_keys: bool, env: &[(&str, &str)]) -> Self {
        let env =
            Vec::from_iter(env.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("vez.yaml"), config).unwrap();
        let (process, api) = launch(folder.path(), with_keys, &env).await;
        Self { process, api, folder, with_keys, env }
    }

    pub async fn stop(&mut self, signal: &str) -> ExitStatus {
        self.process.signal(signal);
        eventually("the server stops", async || self.process.0.try_wait().unwrap()).await
    }

    pub async fn start_again(&mut self) {
        (self.process, self.api) = launch(self.folder.path(), self.with_keys, &self.env).await;
    }

    pub async fn crash_and_restart(&mut self) {
        self.stop("KILL").await;
        self.start_again().await;
    }

    /// Runs `vez` as the operator, and gives the exit status and all that was printed.
    pub fn command(&self, args: &[&str]) -> (i32, String) {
        let mut command = vez(self.folder.path());
        let output = command
            .env("VEZ_URL", &self.url)
            .env("VEZ_ADMIN_KEY", ADMIN)
            .args(args)
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Lowers its limit on open files, behind its back.
    pub fn limit_files(&self, most: u64) {
        let process = self.process.0.id().cast_signed();
        rlimit::prlimit(process, rlimit::Resource::NOFILE, Some((most, most)), None).unwrap();
    }

    /// Changes its limit on a file's size, behind its back.
    pub fn limit_file_size(&self, bytes: u64) {
        let (process, limit) = (self.process.0.id().cast_signed(), (bytes, rlimit::INFINITY));
        rlimit::prlimit(process, rlimit::Resource::FSIZE, Some(limit), None).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the latest run wrote to `stdout` or `stderr`.
    pub fn output(&self, stream: &str) -> String {
        fs::read_to_string(self.path(stream)).unwrap()
    }

    pub async fn logs(&self, text: &str) {
        eventually(text, async || self.output("stderr").contains(text).then_some(())).await;
    }
}

impl std::ops::Deref for Server {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

async fn launch(folder: &Path, with_keys: bool, env: &[(String, String)]) -> (Process, Api) {
    let program = env.iter().find(|(name, _)| name == OTHER_PROGRAM);
    let mut command = Command::new(program.map_or(env!("CARGO_BIN_EXE_vez"), |(_, path)| path));
    command.current_dir(folder).env_clear().envs(env.iter().cloned());
    if with_keys {
        command.env("VEZ_ADMIN_KEY", ADMIN).env("VEZ_SHOP_KEY", SHOP);
    }
    let file = |name| Stdio::from(File::create(folder.join(name)).unwrap());
    command
        .args(["serve", "--listen", "127.0.0.1:0"])
        .stdout(file("stdout"))
        .stderr(file("stderr"));
    let mut process = Process(command.spawn().unwrap());
    let address = eventually("the server listens", async || {
        let log = fs::read_to_string(folder.join("stderr")).unwrap();
        assert!(process.0.try_wait().unwrap().is_none(), "the server ended: {log}");
        let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["message"] == "listening").map(|line| text(&line["address"]))
    });
    let api = Api::new(format!("http://{}", address.await));
    (process, api)
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}")).to_owned()
}

#[derive(Clone)]
pub struct Api {
    pub url: String,
    http: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Checks that this is a whole problem with that status and code, and gives its detail.
    #[track_caller]
    pub fn refuses(&self, status: u16, code: &str) -> String {
        let problem = self.is(status);
        assert_eq!(
            (&problem["code"], &problem["status"]),
            (&json!(code), &json!(status)),
            "{problem}"
        );
        assert_eq!(self.header("content-type"), "application/problem+json");
        text(&problem["detail"])
    }

    /// Checks that this is a 403 on account of `field`.
    #[track_caller]
    pub fn bars(&self, field: &str) -> String {
        assert_eq!(self.is(403)["field"], field, "{}", self.text);
        self.refuses(403, "forbidden")
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

pub async fn try_send(request: RequestBuilder) -> reqwest::Result<Reply> {
    let response = request.send().await?;
    Ok(Reply {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        text: response.text().await?,
    })
}

pub async fn send(request: RequestBuilder) -> Reply {
    try_send(request).await.unwrap()
}

impl Api {
    pub fn new(url: String) -> Self {
        #[expect(deprecated, reason = "as in the binary")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none())
            .timeout(PATIENCE);
        Self { url, http: http.build().unwrap() }
    }

    /// In `path`, `~` is the sale "drop", and `@` is that sale under the admin routes.
    pub fn request(&self, method: Method, path: &str, credential: &str) -> RequestBuilder {
        let path = match path.split_at(1) {
            ("~", rest) => format!("/v1/sales/drop{rest}"),
            ("@", rest) => format!("/v1/admin/sales/drop{rest}"),
            _ => path.to_owned(),
        };
        let request = self.http.request(method, format!("{}{path}", self.url));
        if credential.is_empty() { request } else { request.bearer_auth(credential) }
    }

    pub async fn call(&self, method: Method, path: &str, credential: &str, body: Value) -> Reply {
        send(self.request(method, path, credential).json(&body)).await
    }

    pub async fn get(&self, path: &str, credential: &str) -> Reply {
        send(self.request(Method::GET, path, credential)).await
    }

    pub async fn post(&self, path: &str, credential: &str, body: Value) -> Reply {
        self.call(Method::POST, path, credential, body).await
    }

    pub fn keyed(&self, path: &str, credential: &str, key: &str, body: Value) -> RequestBuilder {
        self.request(Method::POST, path, credential).header("Idempotency-Key", key).json(&body)
    }

    /// The token of a new place.
    pub async fn join(&self) -> String {
        text(&send(self.request(Method::POST, "~/place", "")).await.is(201)["token"])
    }

    pub async fn place(&self, token: &str) -> Value {
        self.get("~/place", token).await.is(200)
    }

    pub async fn hold(&self, token: &str, item: &str) -> Value {
        self.post("~/place/hold", token, json!({ "items": { item: 1 } })).await.is(201)
    }

    pub async fn hold_directly(&self, body: Value) -> Value {
        self.post("~/holds", SHOP, body).await.is(201)
    }

    pub async fn on_hold(&self, hold: &Value, action: &str, body: Value) -> Reply {
        self.post(&hold_path(hold, action), SHOP, body).await
    }

    /// The result of a payment.
    pub async fn pay(&self, hold: &Value, payment: &str) -> String {
        text(&self.on_hold(hold, "/confirm", json!({ "payment": payment })).await.is(200)["result"])
    }

    /// Lets `edit` change the running sale's settings.
    pub async fn change(&self, edit: impl FnOnce(&mut Value)) {
        let mut settings = self.get("@", ADMIN).await.is(200);
        edit(&mut settings);
        self.call(Method::PUT, "@", ADMIN, settings).await.is(200);
    }

    pub async fn stats(&self) -> Value {
        self.get("@/stats", ADMIN).await.is(200)
    }
}

pub fn hold_path(hold: &Value, action: &str) -> String {
    format!("/v1/holds/{}{action}", text(&hold["id"]))
}

/// The events of the stopped server's one sale.
pub fn journal(server: &Server) -> Vec<vez_core::Event> {
    let database = rusqlite::Connection::open(server.path("vez-data/vez.db")).unwrap();
    let mut query = database.prepare("SELECT events FROM journal ORDER BY position").unwrap();
    let batches = query.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
    batches.flat_map(|batch| vez_core::EventBatch::from_bytes(&batch.unwrap()).unwrap()).collect()
}
