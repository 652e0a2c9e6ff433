//! The `vez` command. Results go to standard output; logs and progress go to standard error.

mod audit;
mod channel;
mod check;
mod demo;
mod doctor;
mod failure;
mod health;
mod https;
mod init;
mod invites;
mod keys;
mod payments;
mod process;
mod rehearse;
mod reset_password;
mod secret_key;
mod send;
mod serve;
mod server;
mod store;
mod upload;
mod waitlist;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Hands out scarce things fairly: a waiting line, stock holds and a waitlist.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 failed, 2 bad usage or configuration, 75 stopped early and resumable."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a sample shop, sale and crowd to click through, with no set-up
    Demo(demo::Args),
    /// Write a commented vez.yaml that works as it is
    Init(init::Args),
    /// Validate the configuration, and warn of risky values
    Check(check::Args),
    /// Print the JSON Schema of the configuration file
    Schema,
    /// Run the server
    Serve(Box<serve::Args>),
    /// Check a running server: its address, TLS, proxy, clock, store, sales, channels and payments
    Doctor(doctor::Args),
    /// Print a link that sets a new password for someone in the team
    ResetPassword(reset_password::Args),
    /// Play a crowd against a sale's settings, in virtual time
    Rehearse(Box<rehearse::Args>),
    /// Export a running sale's history
    #[command(subcommand)]
    Journal(audit::Journal),
    /// Check an exported history: never oversold, and served in order
    Audit(audit::Args),
    /// Copy a store into a file, while it is being served or not
    Backup(store::Args),
    /// Fill an empty store of any kind from a backup
    Restore(store::Args),
    /// Import or export a running sale's waitlist
    #[command(subcommand)]
    Waitlist(waitlist::Command),
    /// Make or import a running presale's invites
    #[command(subcommand)]
    Invites(invites::Command),
    /// Try a channel, or make keys for one
    #[command(subcommand)]
    Channel(channel::Command),
    /// Try a payment method
    #[command(subcommand)]
    Payments(payments::Command),
    /// Send a batch of requests, as fast as the receiver allows
    Send(Box<send::Args>),
    /// Pace another program's own calls. The SDKs' `paced` runs this
    Pace(Box<send::PaceArgs>),
}

fn main() -> ExitCode {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
    )]
    rustls::crypto::ring::default_provider()
        .install_default()
        .expect("no other provider is installed");
    let result = match Cli::parse().command {
        Command::Demo(args) => demo::run(args),
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(&args),
        Command::Schema => process::print(vez_config::schema().trim_end()),
        Command::Serve(args) => serve::run(*args),
        Command::Doctor(args) => doctor::run(args),
        Command::ResetPassword(args) => reset_password::run(args),
        Command::Rehearse(args) => rehearse::run(&args),
        Command::Journal(command) => audit::export(command),
        Command::Audit(args) => audit::run(&args),
        Command::Backup(args) => store::backup(args),
        Command::Restore(args) => store::restore(args),
        Command::Waitlist(command) => waitlist::run(command),
        Command::Invites(command) => invites::run(command),
        Command::Channel(command) => channel::run(command),
        Command::Payments(command) => payments::run(command),
        Command::Send(args) => send::run(&args),
        Command::Pace(args) => send::pace(&args),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
