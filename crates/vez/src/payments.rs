//! `vez payments`.

use std::path::PathBuf;

use clap::Subcommand;
use vez_config::payments::PaymentMethod;

use crate::check::{self, DEFAULT_FILE};
use crate::failure::Failure;
use crate::process::{self, DEFAULT_LISTEN, print};

#[derive(Subcommand)]
pub enum Command {
    /// Check a method's credentials. It moves no money, and needs no running server
    Test {
        /// The method's name under `payments`
        name: String,
        /// The configuration file
        #[arg(long, env = "VEZ_CONFIG", value_name = "PATH", default_value = DEFAULT_FILE)]
        config: PathBuf,
    },
}

pub fn run(Command::Test { name, config }: Command) -> Result<(), Failure> {
    let site = check::read(&config, DEFAULT_LISTEN.parse().expect("the default is an address"))?;
    let provider = site.provider(&name).ok_or_else(|| {
        let names = Vec::from_iter(site.config.payments.keys().map(String::as_str));
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Failure::usage(format!(
            "{} has no payment method {name:?}; it has {known}",
            config.display()
        ))
    })?;
    process::block_on(async {
        let found = provider.test().await.map_err(|error| {
            let detail: String =
                error.detail.chars().filter(|c| !c.is_control()).take(500).collect();
            Failure::failed(format!("{name}: {error}\n{detail}").trim_end())
        })?;
        print(&format!("{name}: {found}"))?;
        if matches!(site.config.payments[&name], PaymentMethod::PixKey(_)) {
            return Ok(());
        }
        if site.config.public_url.is_none() {
            return print(
                "Set public_url, so that the provider can send its webhooks and its buyers to Vez.",
            );
        }
        print(&format!(
            "webhook_secret cannot be checked from here. Give the provider this address for webhooks:\n{}/v1/payments/{name}/webhook",
            site.url()
        ))
    })
}
