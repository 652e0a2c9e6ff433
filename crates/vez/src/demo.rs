//! `vez demo`: the real server on a throwaway store, with the sample shop beside it.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tracing::Level;
use vez_app::{ApiKeys, App, KeyDigest, Site, Vault};
use vez_config::Config;
use vez_demo::Demo;
use vez_engine::Engine;
use vez_notify::Notifier;
use vez_store::Store;

use crate::failure::Failure;
use crate::keys;
use crate::process::{self, DEFAULT_LISTEN, parse_address, print};
use vez_app::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on
    #[arg(long, env = "VEZ_LISTEN", value_name = "ADDR", default_value = DEFAULT_LISTEN, value_parser = parse_address)]
    listen: SocketAddr,
}

pub fn run(args: Args) -> Result<(), Failure> {
    process::log_as_json(Level::WARN)?;
    let folder = tempfile::Builder::new()
        .prefix("vez-demo-")
        .tempdir()
        .map_err(|error| Failure::failed(format!("cannot make a temporary folder: {error}")))?;
    process::block_on(serve(args, &format!("sqlite:{}/vez.db", folder.path().display())))
}

async fn serve(args: Args, store: &str) -> Result<(), Failure> {
    let store = Store::open(store).await.map_err(Failure::failed)?;
    let stop = process::stop_signal()?;
    let (listener, address) = process::listen(args.listen, "--listen")?;
    let secret = vez_notify::new_webhook_secret();
    let site = site(address, &secret)?;
    let (admin_key, shop_key) = (keys::generate(), keys::generate());
    // Anyone who sees the link can sign in, so it includes the key only on a loopback address.
    let dashboard_url = match address.ip().is_loopback() {
        true => format!("/admin#key={admin_key}"),
        false => "/admin".to_owned(),
    };
    let demo = Demo::new(site.url(), &shop_key, &admin_key).map_err(Failure::failed)?;
    let setup = Setup::open(&store, Vault::new(&keys::generate()), site.clone())
        .await
        .map_err(Failure::failed)?;
    let engine = Engine::start(store, site.described_channels()).await.map_err(Failure::failed)?;
    let keys = ApiKeys { admin: KeyDigest::of(&admin_key), shop: KeyDigest::of(&shop_key) };
    let app = App::start(engine.clone(), keys, setup).await.map_err(Failure::failed)?;
    let mut notifier = Notifier::new(engine.clone(), Arc::new(app.clone()));

    let show = async {
        demo.open_sales().await.map_err(Failure::failed)?;
        print(&format!(
            "The Vez demo is running. Open this in a browser:\n\n    {0}/\n\nThe operator's dashboard is at {0}/admin, and takes the admin key below.\nNothing is charged, and nothing is kept. Ctrl-C stops it.\n\nTo try the API, which /openapi.json describes:\nVEZ_ADMIN_KEY={admin_key}\nVEZ_SHOP_KEY={shop_key}",
            site.url()
        ))?;
        demo.run_crowd().await;
        Ok(())
    };
    let result = tokio::select! {
        () = vez_http::serve(listener, app.clone(), vez_http::router(&app).merge(demo.shop(&secret, dashboard_url)), None, stop) => Ok(()),
        () = crate::serve::follow_channels(&app, &mut notifier) => Ok(()),
        () = app.keep_watching_charges() => Ok(()),
        result = show => result,
        () = crate::health::watch(&engine) => Ok(()),
    };
    notifier.stop().await;
    engine.stop().await;
    result
}

/// The defaults, with a webhook to the sample shop, and a Pix key that no bank knows.
fn site(address: SocketAddr, secret: &str) -> Result<Arc<Site>, Failure> {
    let url = format!(
        "{}/shop/hooks",
        Site::new(Config::default(), address).map_err(Failure::failed)?.url()
    );
    let file = json!({
        "channels": { "shop": { "webhook": { "url": url, "secret": secret }, "only": vez_demo::WEBHOOK_TYPES } },
        "country": "BR",
        "payments": { "pix": { "pix_key": { "key": "demo@loja.example", "name": "Loja Aurora", "city": "Sao Paulo" } } },
    });
    let mut config = Config::parse(&file.to_string(), Path::new("")).map_err(Failure::failed)?;
    config.templates.insert("banner.html".to_owned(), vez_demo::BANNER.to_owned());
    Site::new(config, address).map_err(Failure::failed)
}
