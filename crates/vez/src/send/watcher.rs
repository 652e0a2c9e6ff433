//! Prints results and progress until the run ends. Stops it early on a signal or the time budget.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::value::RawValue;
use tokio::signal::unix::SignalKind;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use vez_dispatch::Outcome;

use super::display::Display;
use super::report::Timeline;
use super::run::{Ended, Run, RunEvent, Shutdown};
use crate::failure::{Failure, STOPPED};
use crate::process;

/// After a second signal, the run has this long to end by itself. Only blocked output takes longer.
const LAST_CHANCE: Duration = Duration::from_secs(3);

/// Spawns separate tasks, so that stopping works even while the output is blocked.
pub fn stop_on_signal_or_budget(
    run: &Arc<Run>,
    budget_ends: Option<Instant>,
) -> Result<(), Failure> {
    let (mut interrupt, mut terminate) =
        (process::on(SignalKind::interrupt())?, process::on(SignalKind::terminate())?);
    let (timed, signalled) = (run.clone(), run.clone());
    if let Some(end) = budget_ends {
        tokio::spawn(async move {
            sleep_until(end).await;
            timed.stop("the time budget is used up");
        });
    }
    tokio::spawn(async move {
        for shutdown in [Shutdown::Stopping, Shutdown::Abandoning] {
            tokio::select! {
                _ = interrupt.recv() => signalled.stop("interrupted"),
                _ = terminate.recv() => signalled.stop("terminated"),
            }
            signalled.shutdown.send_replace(shutdown);
        }
        sleep(LAST_CHANCE).await;
        std::process::exit(STOPPED.into());
    });
    Ok(())
}

/// Returns why the run stopped, if the stop left a line unsent or a result unwritten.
pub async fn watch(
    run: &Run,
    (display, timeline): (&mut Display, &mut Timeline),
    mut inbox: mpsc::Receiver<RunEvent>,
) -> Option<String> {
    let (mut refresh, mut is_stopping) = (tokio::time::interval(super::run::REFRESH), false);
    let (mut senders, mut is_all_read, mut is_incomplete) = (0, false, false);
    while senders > 0 || !inbox.is_empty() || !(is_all_read || is_stopping) {
        tokio::select! {
            Some(news) = inbox.recv() => match news {
                RunEvent::Ended(ended) => is_incomplete |= !report(run, display, ended),
                RunEvent::InputEnded => is_all_read = true,
                RunEvent::DispatcherStarted => senders += 1,
                RunEvent::DispatcherEnded { has_unsent } => (senders, is_incomplete) = (senders - 1, is_incomplete || has_unsent),
            },
            _ = refresh.tick() => {
                let fault = run.state().state_file.fault.clone();
                fault.into_iter().for_each(|fault| run.stop(fault));
                let state = run.state();
                display.refresh(&state);
                timeline.note(&state);
                if state.stopped.is_some() && !std::mem::replace(&mut is_stopping, true) && senders > 0 {
                    display.say("Stopping once the requests in flight have answered. Interrupt again not to wait.");
                }
            }
        }
    }
    run.state().stopped.clone().filter(|_| is_incomplete || !is_all_read)
}

pub fn name_of(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Sent => "sent",
        Outcome::Failed => "failed",
        Outcome::Unknown => "unknown",
    }
}

/// One line of the output.
#[derive(Serialize)]
struct Printed {
    line: u64,
    id: Option<Box<RawValue>>,
    outcome: &'static str,
    status: Option<u16>,
    attempts: u32,
    body: Option<String>,
    error: Option<String>,
}

/// Prints a result and then records it, so a kill in between can repeat a result but not lose it.
/// Returns whether it reached standard output. If not, it goes to standard error.
fn report(
    run: &Run,
    display: &Display,
    Ended { line, id, outcome, attempts, reply }: Ended,
) -> bool {
    let outcome = run.state().state_file.true_outcome(line, outcome);
    if attempts == 0 {
        display.say(&format!("line {line}: {}", reply.error.as_deref().unwrap_or_default()));
    }
    let printed = Printed {
        line,
        id,
        outcome: name_of(outcome),
        status: reply.status,
        attempts,
        body: reply.body,
        error: reply.error,
    };
    let json = serde_json::to_string(&printed).expect("a result is JSON") + "\n";
    let written = display.print(json.as_bytes()).inspect_err(|error| {
        run.stop(format!(
            "cannot write the results, so the last ones are on standard error: {error}"
        ));
        display.say(json.trim_end());
    });
    run.state().state_file.end(line, outcome);
    written.is_ok()
}
