//! `vez check`, and the reading of the configuration that `vez serve` shares with it.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vez_app::Site;
use vez_config::Config;
use vez_core::Moment;

use crate::failure::Failure;
use crate::process::{DEFAULT_LISTEN, print};

pub const DEFAULT_FILE: &str = "vez.yaml";

#[derive(clap::Args)]
pub struct Args {
    /// The configuration file
    #[arg(long, env = "VEZ_CONFIG", value_name = "PATH", default_value = DEFAULT_FILE)]
    config: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let site = read(&args.config, DEFAULT_LISTEN.parse().expect("the default is an address"))?;
    let warnings = site.config.warnings(Moment(jiff::Timestamp::now().as_millisecond()));
    for warning in &warnings {
        print(&format!("warning: {warning}"))?;
    }
    let count =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    print(&format!(
        "{} is valid: {}, {}.",
        args.config.display(),
        count(site.config.sales.len(), "sale"),
        count(warnings.len(), "warning")
    ))
}

/// Reads the file and the folders that it names, and tries the templates.
pub fn read(file: &Path, listen: SocketAddr) -> Result<Arc<Site>, Failure> {
    if !file.exists() {
        return Err(Failure::usage(format!(
            "{} does not exist; `vez init` writes one",
            file.display()
        )));
    }
    let config = Config::load(file).map_err(Failure::usage)?;
    Site::new(config, listen)
        .and_then(|site| vez_http::check_templates(&site).map(|()| site))
        .map_err(|invalid| Failure::usage(format!("{}: {invalid}", file.display())))
}
