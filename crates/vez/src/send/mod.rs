//! `vez send`: a batch of requests, paced by `vez-dispatch`, that can stop and resume. `vez pace`
//! gives the same pacing to another program.

mod args;
mod batch;
mod display;
mod dry_run;
mod files;
mod formats;
mod headers;
mod input;
mod judging;
mod pace;
mod pace_args;
mod report;
mod request;
mod run;
mod samples;
mod state_file;
mod template;
mod token;
mod transport;
mod urls;
mod watcher;

use std::fs::File;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

pub use self::args::Args;
use self::display::Display;
use self::files::Files;
use self::input::Reader;
pub use self::pace::pace;
pub use self::pace_args::PaceArgs;
use self::report::Timeline;
use self::request::Builder;
use self::run::{Run, RunState, Shutdown};
use self::state_file::StateFile;
use self::transport::Transport;
use crate::failure::Failure;
use crate::process;

/// The most results that wait to be printed. Above this, slow output slows the sending.
const MAX_UNPRINTED: usize = 256;

/// Records survive a kill as soon as they are written. A power cut can lose this much time.
const FLUSH_STATE_EVERY: Duration = Duration::from_secs(1);

pub fn run(args: &Args) -> Result<(), Failure> {
    let started = Instant::now();
    let (options, builder) = (args.pacing.options()?, Builder::new(args)?);
    let files = Files::open(args, &builder)?;
    let (input, contents) =
        files.rereadable.as_ref().map(|(input, contents)| (input.clone(), contents)).unzip();
    if let Some(columns) = contents.and_then(|contents| contents.columns.as_ref()) {
        eprintln!("columns: {columns:?}");
    }
    if args.dry_run {
        return dry_run::run(args, &builder, files);
    }
    let (items, batch_id) = (contents.map(|contents| contents.items), files.batch.id.clone());
    let Files { stream, state_file, batch, .. } = files;
    process::raise_file_limit();

    // Sending has its own threads, so that blocked output cannot make requests time out.
    let runtime = tokio::runtime::Runtime::new().map_err(Failure::failed)?;
    let (news, inbox) = mpsc::channel(MAX_UNPRINTED);
    let transport = runtime.block_on(Transport::new(args))?;
    let state = RunState { state_file, ..RunState::default() };
    let (mut display, mut timeline) = (Display::new(items, &state), Timeline::new(&state));
    let run = Arc::new(Run {
        options,
        transport,
        shutdown: watch::Sender::new(Shutdown::Running),
        news,
        state: Mutex::new(state),
    });
    keep_flushing(run.state().state_file.file());

    let stopped = runtime.block_on(async {
        watcher::stop_on_signal_or_budget(&run, args.time_budget.map(|budget| started + budget))?;
        let (reader, handle) = (run.clone(), runtime.handle().clone());
        // Never joined, since it may be waiting on a pipe that stays open.
        std::thread::spawn(move || reader.read(stream, (&builder, &batch), &handle));
        Ok(watcher::watch(&run, (&mut display, &mut timeline), inbox).await)
    })?;

    // From here on nothing is sent, and no signal interrupts the saving.
    runtime.shutdown_background();
    let state = run.state();
    display.summarise(&state);
    if let Some(path) = &args.html {
        let title = args.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let written = std::fs::write(path, timeline.html(title, &state));
        written.unwrap_or_else(|error| {
            display.say(&format!("cannot write {}: {error}", path.display()))
        });
    }
    save(args, &state.state_file, input.as_ref(), &batch_id)?;
    conclude(args, &state.state_file, input.map(|_| batch_id), stopped)
}

fn keep_flushing(state: Option<File>) {
    let Some(state) = state else { return };
    std::thread::spawn(move || {
        while state.sync_data().is_ok() {
            std::thread::sleep(FLUSH_STATE_EVERY);
        }
    });
}

/// Saves what a later run needs.
fn save(
    args: &Args,
    state_file: &StateFile,
    input: Option<&Reader>,
    batch_id: &str,
) -> Result<(), Failure> {
    if let Some((path, input)) = args.remaining.as_ref().zip(input) {
        let has_ended = |line| {
            if args.retry_failed {
                state_file.sent.contains(line)
            } else {
                state_file.has_ended(line)
            }
        };
        let written = input::write_remaining(input.clone(), path, batch_id, has_ended);
        written.map_err(|error| {
            Failure::failed(format!("cannot write {}: {error}", path.display()))
        })?;
    }
    let synced = state_file.file().map_or(Ok(()), |state| state.sync_data());
    synced.map_err(|error| Failure::failed(format!("cannot write the state file: {error}")))
}

/// Gives the exit status, and says how to go on. A pipe has no `batch_id` with which it can be repeated.
fn conclude(
    args: &Args,
    state_file: &StateFile,
    batch_id: Option<String>,
    stopped: Option<String>,
) -> Result<(), Failure> {
    let same_keys = batch_id
        .map(|id| format!(" To repeat this input with the same keys, add --batch-id {id:?}."))
        .unwrap_or_default();
    if let Some(reason) = stopped {
        return Err(Failure::stopped(match (&args.state, &args.remaining) {
            (Some(_), _) => format!("{reason}. Run the same command to resume."),
            (None, Some(path)) => format!("{reason}. The unsent lines are in {}.", path.display()),
            (None, None) => format!(
                "{reason}. The lines with no result are unfinished; --state would let a run resume.{same_keys}"
            ),
        }));
    }
    let advice = match (&args.state, &args.remaining) {
        (Some(_), _) => " To send them again with the same keys, add --retry-failed.".to_owned(),
        (None, Some(path)) if args.retry_failed => format!(" They are in {}.", path.display()),
        (None, Some(_)) => {
            " With --retry-failed, such lines stay in the remaining file.".to_owned()
        }
        (None, None) => same_keys,
    };
    let totals = state_file.totals();
    match (totals.failed + totals.unknown, &state_file.fault) {
        (_, Some(fault)) => Err(Failure::failed(fault)),
        (0, None) => Ok(()),
        (count, None) => Err(Failure::failed(format!(
            "{count} of {} lines failed or are unknown.{advice}",
            totals.ended()
        ))),
    }
}
