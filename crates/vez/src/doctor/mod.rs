//! `vez doctor`: checks a running installation, and says what to mend.

mod address;
mod clock;
mod connections;
mod report;
mod store;

use reqwest::Method;
use vez_app::Installation;

use self::report::Report;
use crate::failure::Failure;
use crate::process;
use crate::server::Server;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    /// Also send a trial message through each e-mail channel, webhook and broker. An e-mail goes to the channel's own `from` address
    #[arg(long)]
    send: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    process::block_on(examine(args))
}

async fn examine(Args { server, send }: Args) -> Result<(), Failure> {
    let asked_at = jiff::Timestamp::now();
    let installation: Installation = server.ask(Method::GET, &["installation"], &[]).await?;
    let while_asking = asked_at..jiff::Timestamp::now();
    process::print(&format!("Vez {} at {}\n", installation.version, installation.public_url))?;

    let mut report = Report::default();
    report.add("address, TLS and proxy", address::check(&installation).await)?;
    report.add("clock", Ok(clock::check(&installation, while_asking)))?;
    report.add("store", Ok(store::check(&installation.store)))?;
    report.add("sales", store::check_sales(&server).await)?;
    report.add("channels", connections::check_channels(&server, send).await)?;
    report.add("payments", connections::check_payments(&server).await)?;
    report.finish()
}
