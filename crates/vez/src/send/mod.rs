//! `vez send`: a batch of requests, paced by `vez-dispatch`, that can stop and resume.

mod args;
mod display;
mod input;
mod request;
mod run;
mod state_file;
mod transport;
mod watcher;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

pub use self::args::Args;
use self::display::Display;
use self::input::{Input, Reader, Size};
use self::request::Template;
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
    let (options, headers) = (args.options()?, args.headers()?);
    let Files { stream, rereadable, state_file } = Files::open(args)?;
    let size = rereadable.as_ref().map(|(_, size)| *size);
    let end =
        size.map_or_else(|| u64::from_be_bytes(vez_engine::random_bytes()), |size| size.lines);
    let template = Template {
        url: args.url.clone(),
        headers,
        whole_requests: args.requests,
        batch_id: args.batch_id.clone().unwrap_or_default(),
        end,
    };
    process::raise_file_limit();

    let (news, inbox) = mpsc::channel(MAX_UNPRINTED);
    let transport = Transport::new(args.timeout).map_err(Failure::failed)?;
    let state = RunState { state_file, ..RunState::default() };
    let mut display = Display::new(size.map(|size| size.items), &state);
    let run = Arc::new(Run {
        options,
        transport,
        shutdown: watch::Sender::new(Shutdown::Running),
        news,
        state: Mutex::new(state),
    });
    keep_flushing(run.state().state_file.file());

    // Sending has its own threads, so that blocked output cannot make requests time out.
    let runtime = tokio::runtime::Runtime::new().map_err(Failure::failed)?;
    let stopped = runtime.block_on(async {
        watcher::stop_on_signal_or_budget(&run, args.time_budget.map(|budget| started + budget))?;
        let (reader, handle) = (run.clone(), runtime.handle().clone());
        // Never joined, since it may be waiting on a pipe that stays open.
        std::thread::spawn(move || reader.read(stream, &template, &handle));
        Ok(watcher::watch(&run, &mut display, inbox).await)
    })?;

    // From here on nothing is sent, and no signal interrupts the saving.
    runtime.shutdown_background();
    let state = run.state();
    display.summarise(&state);
    conclude(args, &state.state_file, rereadable.map(|(file, _)| file), stopped)
}

/// The input and the state file. Opening them finds their errors before anything is sent.
struct Files {
    stream: Box<dyn Read + Send>,
    rereadable: Option<(Reader, Size)>,
    state_file: StateFile,
}

impl Files {
    fn open(args: &Args) -> Result<Self, Failure> {
        let unusable = |role: &'static str, path: &Path| {
            let path = path.display().to_string();
            move |error: std::io::Error| {
                Failure::usage(format!("cannot use {path} as {role}: {error}"))
            }
        };
        if let Some(path) = &args.remaining {
            let real =
                |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
            if args
                .state
                .as_ref()
                .is_some_and(|state| [real(state), real(&args.file)].contains(&real(path)))
            {
                return Err(Failure::usage("--remaining would replace a file that --state needs"));
            }
            input::beside(path).map_err(unusable("--remaining", path))?;
        }
        match Input::open(&args.file, args.state.is_some() || args.remaining.is_some())
            .map_err(unusable("the input", &args.file))?
        {
            Input::Stream(stream) => {
                Ok(Self { stream, rereadable: None, state_file: StateFile::default() })
            }
            Input::File(file, size) => {
                let state_file = args
                    .state
                    .as_ref()
                    .map(|path| {
                        StateFile::open(path, size.digest).map_err(unusable("the state file", path))
                    })
                    .transpose()?;
                Ok(Self {
                    stream: Box::new(file.clone()),
                    rereadable: Some((file, size)),
                    state_file: state_file.unwrap_or_default(),
                })
            }
        }
    }
}

fn keep_flushing(state: Option<File>) {
    let Some(state) = state else { return };
    std::thread::spawn(move || {
        while state.sync_data().is_ok() {
            std::thread::sleep(FLUSH_STATE_EVERY);
        }
    });
}

/// Saves what a later run needs, and gives the exit status.
fn conclude(
    args: &Args,
    state_file: &StateFile,
    input: Option<Reader>,
    stopped: Option<String>,
) -> Result<(), Failure> {
    if let Some((path, input)) = args.remaining.as_ref().zip(input) {
        input::write_remaining(input, path, |line| state_file.ended.contains(line)).map_err(
            |error| Failure::failed(format!("cannot write {}: {error}", path.display())),
        )?;
    }
    state_file
        .file()
        .map(|state| state.sync_data())
        .transpose()
        .map_err(|error| Failure::failed(format!("cannot write the state file: {error}")))?;
    if let Some(reason) = stopped {
        return Err(Failure::stopped(match (&args.state, &args.remaining) {
            (Some(_), _) => format!("{reason}. Run the same command to resume."),
            (None, Some(path)) => format!("{reason}. The unsent lines are in {}.", path.display()),
            (None, None) => format!(
                "{reason}. The lines with no result are unfinished; --state would let a run resume."
            ),
        }));
    }
    match (state_file.totals.failed + state_file.totals.unknown, &state_file.fault) {
        (_, Some(fault)) => Err(Failure::failed(fault)),
        (0, None) => Ok(()),
        (count, None) => Err(Failure::failed(format!(
            "{count} of {} lines failed or are unknown",
            state_file.totals.ended()
        ))),
    }
}
