//! `vez serve`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::signal::unix::{Signal, SignalKind};
use tracing::Level;
use vez_app::{App, Archive, Site};
use vez_config::Config;
use vez_core::Moment;
use vez_engine::{Engine, EngineError, FileError, FileOrigin, Occasion};
use vez_notify::Notifier;
use vez_store::Store;

use crate::check::{self, DEFAULT_FILE};
use crate::failure::Failure;
use crate::keys::GivenKeys;
use crate::process::{self, DEFAULT_LISTEN, parse_address};
use crate::reset_password::offer_first_owner_link;
use crate::store::StoreFlag;
use crate::{https, secret_key};
use vez_app::setup::Setup;

const AFTER_HELP: &str = "\
Environment:
  VEZ_ADMIN_KEY   The key for every route of the operator and the shop
  VEZ_SHOP_KEY    The key for the shop's routes. It also signs customers' accounts
  VEZ_SECRET_KEY  Encrypts the secrets that are entered in the dashboard. It has at least 32
                  characters [default: with SQLite, a file beside the store]
  VEZ_LOG         The log's level: error, warn, info or debug. Debug adds every request, step and
                  delivery [default: info]

The admin key and the shop key must differ. Each has at least 16 characters of printable ASCII,
with no spaces. For one that is not set, Vez generates a key at the first start, prints it once,
and stores its hash. To replace a lost or leaked key, set its variable and restart. That retires
the generated key for good. A new shop key also voids the accounts signed with the old one.

While the shop has no owner, each start prints a link that makes one. With VEZ_ADMIN_KEY set,
only the first start does.

SIGHUP applies what changed in the file. SIGTERM stops the server cleanly.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The configuration file [default: vez.yaml, if there is one]
    #[arg(long, env = "VEZ_CONFIG", value_name = "PATH")]
    config: Option<PathBuf>,
    /// The address to listen on [default: 127.0.0.1:8080, or with HTTPS port 443 of every address]
    #[arg(long, env = "VEZ_LISTEN", value_name = "ADDR", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    store: StoreFlag,
    /// Start even on a Redis whose settings can lose writes. Units may then be sold twice
    #[arg(long, env = "VEZ_ACCEPT_DATA_LOSS", value_parser = clap::builder::BoolishValueParser::new())]
    accept_data_loss: bool,
    /// The folder that gets the old journal of a waiting room [default: archive beside the SQLite
    /// file, or vez-data/archive]
    #[arg(long, env = "VEZ_ARCHIVE", value_name = "FOLDER")]
    archive: Option<PathBuf>,
    /// Archive a waiting room's journal when it has grown by this many records
    #[arg(long, env = "VEZ_ARCHIVE_AFTER", value_name = "N", default_value_t = 1_000_000)]
    archive_after: u64,
    #[command(flatten)]
    https: https::Flags,
}

pub fn run(args: Args) -> Result<(), Failure> {
    process::log_as_json(Level::INFO)?;
    process::block_on(serve(args))
}

async fn serve(args: Args) -> Result<(), Failure> {
    let (stop, hangups) = (process::stop_signal()?, process::on(SignalKind::hangup())?);
    // Find every usage error before the store is opened.
    let (keys, given_vault) = (GivenKeys::read()?, secret_key::given()?);
    let address = args.listen.or_else(|| args.https.default_address());
    let address = address.unwrap_or_else(|| DEFAULT_LISTEN.parse().expect("it is an address"));
    let (listener, address) = process::listen(address, "--listen")?;
    let https = args.https.prepare(address)?;
    let tls = https.as_ref().map(|https| https.tls.clone());
    let https_url = https.as_ref().map(|https| https.url.clone());
    let source = Source { file: args.config, address, https_url };
    let file = source.read()?;

    let beside_store = args.store.file().unwrap_or_else(|| "vez-data/vez.db".into());
    let folder = args.archive.unwrap_or_else(|| beside_store.with_file_name("archive"));
    let archive = Archive { folder, after: args.archive_after };

    let store = args.store.open().await?;
    require_durable(&store, args.accept_data_loss).await?;
    let vault =
        given_vault.map_or_else(|| secret_key::beside(args.store.file().as_deref(), true), Ok)?;
    let setup = Setup::open(&store, vault.clone(), file).await.map_err(Failure::failed)?;
    let site = setup.site();
    let engine =
        Engine::start(store.clone(), site.described_channels()).await.map_err(Failure::failed)?;
    let served = async {
        source.apply(&engine, &site, Occasion::Start).await?;
        let has_admin_key = keys.has_admin_key();
        let keys =
            engine.alone("keys", keys.or_generated(&store)).await.map_err(Failure::failed)??;
        let app = App::start(engine.clone(), keys, setup).await.map_err(Failure::failed)?;
        offer_first_owner_link(&app, has_admin_key).await?;
        let https = match https {
            Some(https) => Some(https.start(&app, vault).await?),
            None => None,
        };
        let mut notifier = Notifier::new(engine.clone(), Arc::new(app.clone()));
        tracing::info!(%address, url = site.url(), version = env!("CARGO_PKG_VERSION"), "listening");
        for id in site.config.sales.keys().filter(|id| engine.sale(id).is_some()) {
            tracing::info!(sale = id, page = format!("{}/s/{id}", site.url()), "serving the sale");
        }
        tokio::select! {
            () = vez_http::serve(listener, app.clone(), vez_http::router(&app), tls, stop) => {}
            Some(()) = async { https?.await; None } => {}
            () = source.reload_on(hangups, &app) => {}
            () = follow_channels(&app, &mut notifier) => {}
            () = crate::health::watch(&engine) => {}
            () = app.keep_following_setup() => {}
            () = app.keep_erasing_expired_details() => {}
            () = app.keep_watching_charges() => {}
            () = app.keep_archiving(&archive) => {}
        }
        notifier.stop().await;
        Ok(())
    };
    let result = served.await;
    engine.stop().await;
    result.inspect(|()| tracing::info!("stopped"))
}

/// Keeps a worker running for each channel, as the file and the dashboard change them.
pub async fn follow_channels(app: &App, notifier: &mut Notifier) {
    let mut sites = app.setup().watch();
    loop {
        let site = sites.borrow_and_update().clone();
        notifier.use_channels(site.channels()).await;
        sites.changed().await.expect("the app outlives this");
    }
}

async fn require_durable(store: &Store, accepts_loss: bool) -> Result<(), Failure> {
    let risks = store.risks().await.map_err(Failure::failed)?;
    let refused =
        Vec::from_iter(risks.iter().filter(|risk| risk.needs_consent).map(|risk| risk.text));
    if !refused.is_empty() && !accepts_loss {
        return Err(Failure::usage(format!(
            "{}. To start anyway, add --accept-data-loss, or set VEZ_ACCEPT_DATA_LOSS=true",
            refused.join(". ")
        )));
    }
    risks.iter().for_each(|risk| tracing::warn!("{}", risk.text));
    Ok(())
}

struct Source {
    /// The `--config` file. If `None`, the default file is used if it exists.
    file: Option<PathBuf>,
    address: SocketAddr,
    /// Set if Vez speaks HTTPS itself, with the default `public_url` if the certificate gives one.
    https_url: Option<Option<String>>,
}

impl Source {
    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(DEFAULT_FILE))
    }

    fn origin(&self, engine: &Engine) -> FileOrigin {
        let path = std::path::absolute(self.path()).unwrap_or_default();
        let machine =
            engine.store().is_shared().then(|| rustix::system::uname().nodename().to_owned());
        let saved_at = path.metadata().and_then(|file| file.modified()).ok();
        let saved_at = saved_at.and_then(|at| jiff::Timestamp::try_from(at).ok());
        FileOrigin {
            location: format!(
                "{}:{}",
                machine.unwrap_or_default().to_string_lossy(),
                path.display()
            ),
            saved_at: saved_at.map(|at| Moment(at.as_millisecond())),
        }
    }

    fn read(&self) -> Result<Arc<Site>, Failure> {
        if self.file.is_some() || self.path().exists() {
            return self.with_https(check::read(self.path(), self.address)?);
        }
        tracing::info!(
            "there is no {DEFAULT_FILE}, so sales are made in the dashboard or through the API"
        );
        self.with_https(Site::new(Config::default(), self.address).map_err(Failure::failed)?)
    }

    fn with_https(&self, site: Arc<Site>) -> Result<Arc<Site>, Failure> {
        let Some(url) = &self.https_url else { return Ok(site) };
        let mut config = site.config.clone();
        if let Some(url) = url {
            config.add_setting("public_url", url).map_err(Failure::usage)?;
        }
        if config.public_url.as_ref().is_none_or(|url| url.scheme() != "https") {
            return Err(Failure::usage(
                "Vez serves HTTPS, so it needs --domain, or a public_url that begins with https://",
            ));
        }
        config.serves_https = true;
        config.written_keys.push("public_url");
        site.with_config(config).map_err(Failure::usage)
    }

    async fn apply(&self, engine: &Engine, site: &Site, occasion: Occasion) -> Result<(), Failure> {
        // Set the channels first, so that notices from the new settings go to the new channels.
        let before = engine.pending_work().set_channels(site.described_channels());
        let applied = engine
            .apply_file(&site.config.sales, &self.origin(engine), occasion)
            .await
            .inspect_err(|_| _ = engine.pending_work().set_channels(before));
        applied.map_err(|error| match error {
            FileError::Sale { cause: EngineError::Refused(_), .. } => {
                Failure::usage(format!("{}: {error}", self.path().display()))
            }
            _ => Failure::failed(error),
        })?;
        for warning in site.config.warnings(engine.now()) {
            tracing::warn!(field = warning.field, "{warning}");
        }
        Ok(())
    }

    async fn reload_on(&self, mut hangups: Signal, app: &App) {
        while hangups.recv().await.is_some() {
            match self.reload(app).await {
                Ok(()) => tracing::info!("reloaded the configuration"),
                Err(failure) => {
                    tracing::error!(error = failure.message, "the configuration was not reloaded")
                }
            }
        }
    }

    /// On a reload, a missing file is an error. It does not mean "use the defaults".
    async fn reload(&self, app: &App) -> Result<(), Failure> {
        let file = self.with_https(check::read(self.path(), self.address)?)?;
        self.apply(app.engine(), &app.setup().site_with(file.clone()), Occasion::Reload).await?;
        app.use_file(file);
        Ok(())
    }
}
