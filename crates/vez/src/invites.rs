//! `vez invites`.

use std::path::PathBuf;

use clap::Subcommand;
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use crate::failure::Failure;
use crate::process::{self, print};
use crate::server::Server;
use crate::upload::{self, Problem, Report, count};

#[derive(Subcommand)]
pub enum Command {
    /// Make codes and print them, one to a line. Vez cannot show them again
    Make(Make),
    /// Add the codes or people in a CSV, TSV or .xlsx file. One bad row refuses the file
    #[command(
        after_help = "The columns are code and optionally uses, or any of cpf, email and account."
    )]
    Import(Import),
}

#[derive(clap::Args)]
pub struct Make {
    /// The sale's id
    sale: String,
    /// How many codes
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
    /// How many people each one lets in
    #[arg(long, value_name = "N", default_value_t = 1)]
    uses: u32,
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Args)]
pub struct Import {
    /// The sale's id
    sale: String,
    /// The list, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    server: Server,
}

#[derive(Deserialize)]
struct Made {
    codes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Imported {
    Done(Report),
    Refused(Problem),
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Make(args) => process::block_on(make(args)),
        Command::Import(args) => process::block_on(import(args)),
    }
}

async fn make(Make { sale, count, uses, server }: Make) -> Result<(), Failure> {
    let request = server.request(Method::POST, &sale, &["invites"], &[])?;
    let response = server.send(request.json(&json!({ "count": count, "uses": uses }))).await?;
    let made: Made = response.json().await.map_err(|error| server.unreachable(&error))?;
    print(&made.codes.join("\n"))
}

async fn import(Import { sale, file, server }: Import) -> Result<(), Failure> {
    let request = server.request(Method::POST, &sale, &["invites", "import"], &[])?;
    let reply = async {
        request.body(upload::read(&file)?).send().await.map_err(|error| server.unreachable(&error))
    };
    match reply.await?.json().await.map_err(|error| server.unreachable(&error))? {
        Imported::Done(report) => print(&format!(
            "Added or changed {}; {} already there.",
            count(report.added, "invite", "invites"),
            count(report.skipped, "was", "were")
        )),
        Imported::Refused(problem) => Err(problem.into_failure()?),
    }
}
