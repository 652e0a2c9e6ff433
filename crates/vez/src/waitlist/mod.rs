//! `vez waitlist`.

mod import;

use clap::Subcommand;
use reqwest::Method;

use crate::failure::Failure;
use crate::process;
use crate::server::Server;

#[derive(Subcommand)]
pub enum Command {
    /// Add the people in a CSV, TSV or .xlsx file: all of them or none, and nobody twice
    Import(import::Args),
    /// Print the list as CSV, which opens in Excel and imports again unchanged
    Export(Export),
}

#[derive(clap::Args)]
pub struct Export {
    /// The sale's id
    sale: String,
    /// Include the entries that have ended
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    server: Server,
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Import(args) => process::block_on(import::run(args)),
        Command::Export(args) => process::block_on(export(args)),
    }
}

async fn export(Export { sale, all, server }: Export) -> Result<(), Failure> {
    let request =
        server.request(Method::GET, &sale, &["entries", "export"], &[("all", &all.to_string())])?;
    server.print(request).await
}
