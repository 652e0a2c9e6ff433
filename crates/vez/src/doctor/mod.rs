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
    let (mut report, asked_at) = (Report::default(), jiff::Timestamp::now());
    let installation: Installation = match server.ask(Method::GET, &["installation"], &[]).await {
        Ok(installation) => installation,
        Err(failure) => {
            report.add("address", Ok(Vec::from_iter(address::obstacle(server.url()).await)))?;
            return Err(failure);
        }
    };
    let while_asking = asked_at..jiff::Timestamp::now();
    process::print(&format!("Vez {} at {}\n", installation.version, installation.public_url))?;

    report.add("address", address::check(&installation).await)?;
    report.add("clock", Ok(clock::check(&installation, while_asking)))?;
    report.add("store", Ok(store::check(&installation.store)))?;
    if installation.store.problem.is_some() {
        process::print("\nWithout the store, the sales, channels and payments were not checked.")?;
        return report.finish();
    }
    report.add("sales", store::check_sales(&server).await)?;
    report.add("channels", connections::check_channels(&server, send).await)?;
    report.add("payments", connections::check_payments(&server).await)?;
    report.finish()
}
