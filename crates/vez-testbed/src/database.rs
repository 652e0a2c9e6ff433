//! Starts, crashes and damages one database for a test.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const PASSWORD: &str = "the-stores-password";

/// PostgreSQL will not run as root.
const NOBODY: u32 = 65_534;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sqlite,
    Postgres,
    Redis,
    Valkey,
}

impl Kind {
    pub fn named(name: &str) -> Self {
        let kinds = [Self::Sqlite, Self::Postgres, Self::Redis, Self::Valkey];
        kinds.into_iter().find(|kind| format!("{kind:?}").eq_ignore_ascii_case(name)).unwrap()
    }
}

/// A database with a password and durable settings. Dropping it stops and removes it.
#[derive(Debug)]
pub struct Database {
    pub kind: Kind,
    pub port: u16,
    /// Given to the server at each start, after the usual ones.
    pub settings: Vec<(String, String)>,
    server: Option<Child>,
    folder: TempDir,
}

impl Database {
    pub fn start(kind: Kind) -> Self {
        Self::with(kind, &[])
    }

    pub fn with(kind: Kind, settings: &[(&str, &str)]) -> Self {
        let settings =
            settings.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut database = Self {
            kind,
            port: free_port(),
            settings,
            server: None,
            folder: tempfile::tempdir().unwrap(),
        };
        if kind == Kind::Postgres {
            chown(database.folder(), server_user(), None).unwrap();
            database.copy_empty_cluster();
        }
        database.start_again();
        database
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn url(&self) -> String {
        self.url_at(self.port)
    }

    /// The URL of the same database through another port, such as a proxy's.
    pub fn url_at(&self, port: u16) -> String {
        match self.kind {
            Kind::Sqlite => format!("sqlite:{}/data/vez.db", self.folder().display()),
            Kind::Postgres => format!("postgres://vez:{PASSWORD}@127.0.0.1:{port}/postgres"),
            Kind::Redis | Kind::Valkey => format!("redis://:{PASSWORD}@127.0.0.1:{port}"),
        }
    }

    /// Ends the server with no chance to write anything.
    pub fn crash(&mut self) {
        // PostgreSQL's many processes all end at once on SIGQUIT.
        self.signal(if self.kind == Kind::Postgres { "QUIT" } else { "KILL" });
        self.server.take().map(|mut server| server.wait());
    }

    pub fn signal(&self, name: &str) {
        if let Some(server) = &self.server {
            output(Command::new("sh").args(["-c", &format!("kill -{name} {}", server.id())]));
        }
    }

    /// Returns once the server answers.
    pub fn start_again(&mut self) {
        let port = self.port.to_string();
        let (mut command, ping) = match self.kind {
            Kind::Sqlite => return,
            Kind::Postgres => {
                let mut command = self.as_server("postgres");
                command.args(["-D", "data", "-p", &port, "-h", "127.0.0.1", "-k", ""]);
                command.args(self.settings.iter().map(|(name, value)| format!("--{name}={value}")));
                (command, "SELECT 'PONG'")
            }
            Kind::Redis | Kind::Valkey => {
                let mut command = Command::new(program(if self.kind == Kind::Redis {
                    "redis-server"
                } else {
                    "valkey-server"
                }));
                command.args([
                    "--port",
                    &port,
                    "--bind",
                    "127.0.0.1",
                    "--save",
                    "",
                    "--requirepass",
                    PASSWORD,
                ]);
                command.args([
                    "--masterauth",
                    PASSWORD,
                    "--appendonly",
                    "yes",
                    "--appendfsync",
                    "always",
                ]);
                command.args(
                    self.settings
                        .iter()
                        .flat_map(|(name, value)| [format!("--{name}"), value.clone()]),
                );
                (command, "PING")
            }
        };
        let log = File::create(self.folder().join("log")).unwrap();
        command.current_dir(self.folder()).stdout(log.try_clone().unwrap()).stderr(log);
        self.server = Some(command.spawn().unwrap());
        let began = Instant::now();
        while !self.client(ping).output().unwrap().stdout.starts_with(b"PONG") {
            let has_ended =
                self.server.as_mut().is_some_and(|server| server.try_wait().unwrap().is_some());
            let log = || fs::read_to_string(self.folder().join("log")).unwrap();
            assert!(
                !has_ended && began.elapsed() < Duration::from_secs(120),
                "it did not start: {}",
                log()
            );
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    /// Runs SQL, or one Redis command whose words are split at spaces. SQLite gives nothing back.
    pub fn run(&self, text: &str) -> String {
        if self.kind != Kind::Sqlite {
            return output(&mut self.client(text));
        }
        rusqlite::Connection::open(self.folder().join("data/vez.db"))
            .unwrap()
            .execute_batch(text)
            .unwrap();
        String::new()
    }

    /// Writes the database to `file`, in its native format. Nothing may be using the database.
    pub fn dump(&self, file: &Path) {
        match self.kind {
            Kind::Sqlite => {
                drop(self.run(&format!("PRAGMA page_size = 512; VACUUM INTO '{}'", file.display())))
            }
            Kind::Postgres => {
                let dump = output(Command::new(program("pg_dump")).args([
                    "--inserts",
                    "--no-owner",
                    &self.url(),
                ]));
                let is_sql = |line: &&str| {
                    !(line.is_empty() || line.starts_with("--") || line.starts_with('\\'))
                };
                fs::write(file, Vec::from_iter(dump.lines().filter(is_sql)).join("\n") + "\n")
                    .unwrap();
            }
            Kind::Redis | Kind::Valkey => drop(
                fs::copy(self.folder().join("appendonlydir/appendonly.aof.1.incr.aof"), file)
                    .unwrap(),
            ),
        }
    }

    /// Fills the database from a file that [`Self::dump`] wrote.
    pub fn load(&self, file: &Path) {
        match self.kind {
            Kind::Sqlite => {
                fs::create_dir(self.folder().join("data")).unwrap();
                fs::copy(file, self.folder().join("data/vez.db")).unwrap();
            }
            Kind::Postgres => drop(self.run(&fs::read_to_string(file).unwrap())),
            Kind::Redis | Kind::Valkey => {
                drop(output(self.client("--pipe").stdin(File::open(file).unwrap())))
            }
        }
    }

    /// Changes or removes the batch at `position`. The database must have only one journal.
    pub fn damage_batch(&self, position: i64, removes: bool) {
        if matches!(self.kind, Kind::Sqlite | Kind::Postgres) {
            let change =
                if removes { "DELETE FROM journal" } else { "UPDATE journal SET at = at + 1" };
            self.run(&format!("{change} WHERE position = {position}"));
            return;
        }
        let journal = self.run("KEYS vez:journal:*");
        self.run(&format!("LSET {journal} {} {}", position - 1, "x".repeat(50)));
        if removes {
            self.run(&format!("LREM {journal} 1 {}", "x".repeat(50)));
        }
    }

    /// `initdb` takes longer than most tests, so its result is kept beside the test programs.
    fn copy_empty_cluster(&self) {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let version = output(self.as_server("initdb").arg("--version"));
        let name =
            format!("empty-cluster-{}.tar", version.replace(|c: char| !c.is_ascii_digit(), ""));
        let (kept, _turn) =
            (std::env::current_exe().unwrap().with_file_name(name), ONE_AT_A_TIME.lock());
        let tar = |action: &str, file: &Path| {
            output(Command::new("tar").current_dir(self.folder()).arg(action).arg(file).arg("data"))
        };
        if kept.exists() {
            tar("-xf", &kept);
            return;
        }
        fs::write(self.folder().join("password"), PASSWORD).unwrap();
        let arguments = "--no-sync --no-locale --wal-segsize 1 -E UTF8 -U vez -A scram-sha-256 --pwfile password data";
        output(self.as_server("initdb").args(arguments.split(' ')));
        let partial = kept.with_added_extension(std::process::id().to_string());
        tar("-cf", &partial);
        fs::rename(partial, kept).unwrap();
    }

    /// Why the server refuses this SQL or Redis command, if it does.
    pub fn refusal_of(&self, text: &str) -> Option<String> {
        let output = self.client(text).output().unwrap();
        (!output.status.success())
            .then(|| String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn client(&self, text: &str) -> Command {
        if self.kind == Kind::Postgres {
            let mut psql = Command::new(program("psql"));
            psql.env("PGOPTIONS", "-c search_path=vez").args([
                "-XAtq",
                "-v",
                "ON_ERROR_STOP=1",
                "-c",
                text,
                &self.url(),
            ]);
            return psql;
        }
        let mut cli = Command::new(program("redis-cli"));
        cli.env("REDISCLI_AUTH", PASSWORD)
            .args(["-e", "-p", &self.port.to_string()])
            .args(text.split(' '));
        cli
    }

    fn as_server(&self, name: &str) -> Command {
        let mut command = Command::new(program(name));
        command.current_dir(self.folder());
        if let Some(user) = server_user() {
            command.uid(user).gid(user);
        }
        command
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.server.as_mut().is_some_and(|server| server.try_wait().unwrap().is_none()) {
            self.crash();
        }
    }
}

/// A port below the system's ephemeral range, so that it is still free when a server restarts.
pub fn free_port() -> u16 {
    std::iter::repeat_with(|| fastrand::u16(20_000..32_000))
        .find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
        .unwrap()
}

/// The user that PostgreSQL runs as, if it cannot run as the current user.
pub(crate) fn server_user() -> Option<u32> {
    (tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0).then_some(NOBODY)
}

/// Debian keeps PostgreSQL's programs off the path, and `scripts/test` puts Valkey in `e2e/`.
fn program(name: &str) -> PathBuf {
    let debian = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .map(|version| version.unwrap().path().join("bin"));
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools/valkey/bin");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut found = debian
        .max()
        .into_iter()
        .chain(std::env::split_paths(&path))
        .chain([own])
        .map(|folder| folder.join(name));
    found
        .find(|program| program.exists())
        .unwrap_or_else(|| panic!("this test needs {name}, which scripts/test installs"))
}

pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    assert!(
        output.status.success(),
        "{command:?}: {} {}",
        text(&output.stdout),
        text(&output.stderr)
    );
    text(&output.stdout)
}
