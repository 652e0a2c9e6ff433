//! Opens a run's files, and finds their errors before anything is sent.

use std::io::{self, Read};
use std::path::Path;

use super::args::Args;
use super::batch::{self, Batch};
use super::formats::Format;
use super::input::{self, Contents, Input, Reader};
use super::request::{Builder, SECOND_ORIGIN};
use super::state_file::StateFile;
use crate::failure::Failure;

pub struct Files {
    pub stream: Box<dyn Read + Send>,
    pub rereadable: Option<(Reader, Contents)>,
    pub state_file: StateFile,
    pub batch: Batch,
}

impl Files {
    pub fn open(args: &Args, builder: &Builder) -> Result<Self, Failure> {
        check_outputs(args)?;
        let format = args.format.or(args
            .state
            .as_deref()
            .is_some_and(StateFile::has_first_format)
            .then_some(Format::Lines));
        let is_resumable = args.state.is_some() || args.remaining.is_some();
        let (file, contents) = match Input::open(&args.file, format, is_resumable)
            .map_err(unusable("the input", &args.file))?
        {
            Input::File(file, contents) => (file, contents),
            Input::Stream(stream) => {
                let id = args.batch_id.clone().unwrap_or_else(batch::new_id);
                let batch = Batch { id, end: u64::from_be_bytes(vez_engine::random_bytes()) };
                return Ok(Self {
                    stream,
                    rereadable: None,
                    state_file: StateFile::default(),
                    batch,
                });
            }
        };
        check_lines(args, builder, (&file, &contents))?;
        let open = if args.dry_run { StateFile::preview } else { StateFile::open };
        let state_file = args
            .state
            .as_ref()
            .map(|path| open(path, contents.digest).map_err(unusable("the state file", path)));
        let mut state_file = state_file.transpose()?.unwrap_or_default();
        let id = resume(args, &mut state_file, &contents, &builder.target())?;
        let batch = Batch { id, end: contents.lines };
        Ok(Self {
            stream: Box::new(file.clone()),
            rereadable: Some((file, contents)),
            state_file,
            batch,
        })
    }
}

fn unusable(role: &'static str, path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::usage(format!("cannot use {} as {role}: {error}", path.display()))
}

fn check_outputs(args: &Args) -> Result<(), Failure> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let is_among = |path: &Path, others: &[Option<&Path>]| {
        others.iter().flatten().any(|other| real(other) == real(path))
    };
    let (input, state) = (Some(args.file.as_path()), args.state.as_deref());
    if args.retry_failed && state.is_none() && args.remaining.is_none() {
        return Err(Failure::usage(
            "--retry-failed needs --state or --remaining, to know which lines failed",
        ));
    }
    if let Some(path) = &args.remaining {
        if state.is_some() && is_among(path, &[state, input]) {
            return Err(Failure::usage("--remaining would replace a file that --state needs"));
        }
        input::beside(path).map_err(unusable("--remaining", path))?;
    }
    if let Some(path) = &args.html {
        if is_among(path, &[state, input, args.remaining.as_deref()]) {
            return Err(Failure::usage("--html would replace another file of this run"));
        }
        input::beside(path).map_err(unusable("--html", path))?;
    }
    Ok(())
}

fn check_lines(
    args: &Args,
    builder: &Builder,
    (file, contents): (&Reader, &Contents),
) -> Result<(), Failure> {
    if let Some(columns) = &contents.columns {
        if args.requests {
            return Err(Failure::usage("--requests needs JSON; for a table, use --url and --body"));
        }
        if builder.sends_lines_as_another_type() {
            return Err(Failure::usage(
                "a row is sent as JSON, but the Content-Type is another; add --body, such as 'to={{phone}}'",
            ));
        }
        if let Some(name) =
            builder.names().find(|&name| columns.iter().all(|column| column != name))
        {
            return Err(Failure::usage(format!(
                "the input has no column {name:?}; it has {columns:?}"
            )));
        }
        if args.remaining.as_ref().is_some_and(|path| {
            path.canonicalize().is_ok_and(|path| args.file.canonicalize().ok() == Some(path))
        }) {
            return Err(Failure::usage(
                "--remaining is written as JSON lines, so it cannot replace the table",
            ));
        }
    }
    let batch = Batch { id: String::new(), end: 0 };
    let mut lines =
        input::lines(file.clone()).map_while(Result::ok).take_while(|_| builder.needs_one_origin());
    match lines
        .find(|line| builder.request(line, &batch).is_err_and(|cause| cause == SECOND_ORIGIN))
    {
        Some(line) => Err(Failure::usage(format!(
            "line {} is for a second origin, and {SECOND_ORIGIN}",
            line.number
        ))),
        None => Ok(()),
    }
}

/// Checks that the state is of this run's batch. Returns the batch's id.
fn resume(
    args: &Args,
    state_file: &mut StateFile,
    contents: &Contents,
    target: &str,
) -> Result<String, Failure> {
    if state_file.was_for_another(target) && !args.moved {
        return Err(Failure::usage(
            "the state file is of a run with another --url, --method or --body. \
             To send every line anew, name another state file. If the same receiver has moved, add --moved",
        ));
    }
    if let Some((own, given)) = contents.batch_id.as_ref().zip(args.batch_id.as_ref())
        && own != given
    {
        return Err(Failure::usage(format!(
            "the input is the rest of the batch {own:?}. To keep its keys, leave out --batch-id"
        )));
    }
    let id = match (&state_file.batch_id, &args.batch_id) {
        (Some(known), Some(given)) if known != given => {
            return Err(Failure::usage(format!(
                "the state file is of the batch {known:?}. To resume it, leave out --batch-id. For a new batch, name another state file"
            )));
        }
        (Some(id), _) | (None, Some(id)) => id.clone(),
        (None, None) if state_file.is_first_format => String::new(),
        (None, None) => contents.batch_id.clone().unwrap_or_else(batch::new_id),
    };
    state_file.begin(&id, target);
    if args.retry_failed {
        state_file.retry_failed();
    }
    Ok(id)
}
