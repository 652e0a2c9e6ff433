//! `vez channel`.

use std::path::PathBuf;

use clap::Subcommand;
use vez_core::Moment;

use crate::check::{self, DEFAULT_FILE};
use crate::failure::Failure;
use crate::process::{self, DEFAULT_LISTEN, print};

#[derive(Subcommand)]
pub enum Command {
    /// Send a trial message, and explain a failure. It needs no running server
    Test(Test),
    /// Print a new webhook secret and a new pair of Web Push keys
    Keys,
}

#[derive(clap::Args)]
pub struct Test {
    /// The channel's name in the configuration
    name: String,
    /// An e-mail address, a phone, a device's token, or a browser's push subscription as JSON
    /// [default for e-mail: its `from` address]
    #[arg(long, value_name = "ADDRESS", allow_hyphen_values = true)]
    to: Option<String>,
    /// The configuration file
    #[arg(long, env = "VEZ_CONFIG", value_name = "PATH", default_value = DEFAULT_FILE)]
    config: PathBuf,
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Test(args) => process::block_on(test(args)),
        Command::Keys => {
            let (secret, (public, private)) =
                (vez_notify::new_webhook_secret(), vez_notify::new_push_keys());
            print(&format!(
                "VEZ_WEBHOOK_SECRET={secret}\nVEZ_PUSH_PUBLIC_KEY={public}\nVEZ_PUSH_PRIVATE_KEY={private}"
            ))
        }
    }
}

async fn test(Test { name, to, config }: Test) -> Result<(), Failure> {
    let site = check::read(&config, DEFAULT_LISTEN.parse().expect("the default is an address"))?;
    let channel =
        site.channels().iter().find(|channel| channel.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(site.channels().iter().map(|channel| channel.name()));
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Failure::usage(format!("{} has no channel {name:?}; it has {known}", config.display()))
        })?;
    let (to, now) =
        (to.or_else(|| channel.own_address()), Moment(jiff::Timestamp::now().as_millisecond()));
    let message = site
        .test_message(channel, to.as_deref(), now)
        .map_err(|invalid| Failure::usage(format!("--to: {invalid}")))?;
    let tried = channel.send(&message).await;
    if tried.was_accepted() {
        return print(&format!("{name}: the trial message was accepted. Check that it arrives."));
    }
    let detail =
        if tried.detail.is_empty() { String::new() } else { format!("\ndetail: {}", tried.detail) };
    Err(Failure::failed(format!("{name}: {}{detail}", tried.cause)))
}
