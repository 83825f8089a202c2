//! `entail trim --database`: its flags, its signals, and the workers' side of the service.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use entail_api::{AttemptKind, Failure, TrimResult, TrimmedMessage, limits};
use entail_present::{Tone, trim::milliseconds};
use entail_summaries::Message;
use entail_trimmer::{Address, Database, Error, MessageId, Settings, Table, Trimmer, Verdict};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::metrics;
use super::result::{Results, tone, warn};
use super::shortener::{Shortened, Shortener};
use crate::cli::print;

/// Read only when no file is named, so that it can stay set in a shell.
const URL_VARIABLE: &str = "ENTAIL_TRIM_DATABASE";
/// No quota lasts longer, whatever a service says.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args)]
#[group(id = "database-flags")]
#[command(next_help_heading = "Database")]
pub struct Flags {
    /// sqlite:FILE or postgres://USER@HOST/NAME; with a password, set ENTAIL_TRIM_DATABASE instead
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    /// Create the messages' two tables if they are missing
    #[arg(long)]
    create_tables: bool,
    /// End when each message has had one try, not when stopped
    #[arg(long)]
    once: bool,
    /// How many messages are fetched from each table at a time
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    batch_size: u32,
    /// The pause before looking again, when no message is waiting
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = interval)]
    interval: Duration,
    /// Serve the statistics to Prometheus, at http://ADDRESS/metrics
    #[arg(long, value_name = "ADDRESS")]
    metrics: Option<String>,
}

fn interval(text: &str) -> Result<Duration, String> {
    let most = limits::MAX_TIMEOUT_S;
    let seconds = text.parse().ok().filter(|seconds| (0.01..=most).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(format!("give 0.01 to {most} seconds"))
}

impl Flags {
    pub fn trim(
        &self,
        shortener: Shortener,
        parallelism: NonZeroUsize,
        results: &Arc<Results>,
    ) -> Result<Tone, Failure> {
        let url = self.database.clone().or_else(|| std::env::var(URL_VARIABLE).ok());
        let url = url.ok_or_else(|| {
            Failure::input(format!("give files of messages, --database or {URL_VARIABLE}"))
        })?;
        let &Flags { batch_size, interval, once, create_tables, .. } = self;
        let settings = Settings { batch_size, parallelism, interval, once, create_tables };
        let violations = shortener.for_violations();
        let workers = Workers { postconditions: shortener, violations, results: results.clone() };
        let address = Address::new(&url, &settings);
        let address = address.map_err(|error| Failure::input(error.to_string()))?;
        if let Some(file) = address.root_file() {
            trust_only(file);
        }
        match self.serve(address, settings, workers)? {
            Ok(()) if once => Ok(tone(results.totals().statistics.clone())),
            Ok(()) => Ok(Tone::Holds),
            Err(error) if !error.may_pass() => Err(Failure::input(error.to_string())),
            Err(error) if results.totals().statistics.messages == 0 => {
                Err(Failure::limit(error.to_string()))
            }
            // What was done until then is still worth its report.
            Err(error) => {
                print::to_standard_error(&format!("error: {error}\n"));
                Ok(Tone::Unknown)
            }
        }
    }

    #[tokio::main(flavor = "current_thread")]
    async fn serve(
        &self,
        address: Address,
        settings: Settings,
        workers: Workers,
    ) -> Result<Result<(), Error>, Failure> {
        let stop = stop_on_signal()
            .map_err(|error| Failure::internal(format!("cannot listen for signals: {error}")))?;
        let database = Database::new(address);
        if let Some(address) = &self.metrics {
            metrics::serve(address, workers.results.clone()).await?;
        }
        Ok(entail_trimmer::run(database, settings, Arc::new(workers), stop).await)
    }
}

/// Replaces the system's roots, which sqlx has no switch to leave out. The language model's client
/// has read them by now, and keeps them.
#[expect(unsafe_code)]
fn trust_only(root_file: &Path) {
    // SAFETY: the process has one thread until `serve` starts its runtime.
    unsafe {
        std::env::set_var("SSL_CERT_FILE", root_file);
        std::env::remove_var("SSL_CERT_DIR");
    }
}

fn stop_on_signal() -> std::io::Result<watch::Receiver<bool>> {
    let (stopper, stop) = watch::channel(false);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
        let (mut signals, stopper) = (signal(kind)?, stopper.clone());
        tokio::spawn(async move {
            signals.recv().await;
            stopper.send_replace(true);
        });
    }
    Ok(stop)
}

struct Workers {
    postconditions: Shortener,
    /// The table decides that a message is a violation condition, whatever its content says.
    violations: Shortener,
    results: Arc<Results>,
}

impl Trimmer for Workers {
    /// With its solver calls.
    type Record = (TrimmedMessage, u64);

    fn trim(
        &self,
        id: MessageId,
        content: &str,
        is_stopped: &dyn Fn() -> bool,
    ) -> (Verdict, Self::Record) {
        let shortener = match id.table {
            Table::Postconditions => &self.postconditions,
            Table::ViolationConditions => &self.violations,
        };
        let Shortened { message, solver_calls } = match Message::read(content) {
            Ok(message) => shortener.trim(&message, is_stopped),
            Err(error) => return (Verdict::Unchanged, (TrimmedMessage::unreadable(1, error), 0)),
        };
        let verdict = match message.row.setback() {
            _ if message.row.is_changed() => Verdict::Shortened(message.text),
            Some(refusal) if refusal.misconfigured => {
                Verdict::Misconfigured(refusal.reason.clone())
            }
            Some(refusal) => Verdict::Unavailable(refusal.retry_after().min(LONGEST_PAUSE)),
            None if is_model_away(&message.row) => Verdict::Unavailable(Duration::ZERO),
            None => Verdict::Unchanged,
        };
        (verdict, (message.row, solver_calls))
    }

    fn count(&self, id: MessageId, (row, solver_calls): Self::Record) {
        self.results.count(&row, solver_calls, |error| match error.line.zip(error.column) {
            Some((line, column)) => format!("{id}, at {line}:{column}"),
            None => id.to_string(),
        });
    }

    fn count_refusal(&self, id: MessageId, error: &Error) {
        warn(&format!("{id}: {error}"));
        self.results.totals().refused_rows += 1;
    }

    fn on_outage(&self, error: &Error, pause: Duration) {
        warn(&format!("{error}; trying again in {}", milliseconds(pause.as_secs_f64() * 1000.0)));
        self.results.totals().outages += 1;
    }
}

/// A time-out, an empty reply or a refused request may be due to the formula alone.
fn is_model_away(row: &TrimmedMessage) -> bool {
    use AttemptKind::{BudgetSpent, Unavailable};
    let failed = row.formulas.iter().filter(|formula| formula.result == TrimResult::ModelFailed);
    failed
        .filter_map(|formula| formula.attempts.last())
        .any(|attempt| matches!(attempt.kind, Unavailable | BudgetSpent))
}
