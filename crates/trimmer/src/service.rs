//! The loop: claim a batch, trim in parallel, store each result, and wait out failures.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::{JoinError, JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep, sleep_until};

use crate::backoff::{HOPELESS, LONGEST_WAIT, OUTAGE, UNLUCKY};
use crate::claims::{Claim, Claims, RENEWAL};
use crate::{Database, Error, Settings, Table, Trimmer, Verdict};

/// Outages in a row after which a single pass gives up.
const PATIENCE: u32 = 5;
/// An outage after so long a time is a new one, even if no message came meanwhile.
const RECOVERED: Duration = Duration::from_secs(120);
/// How long a stop waits for a database that does not answer.
const WIND_DOWN: Duration = Duration::from_secs(5);
/// How often a single pass looks whether other trimmers have finished its last messages.
const LAST_LOOKS: Duration = Duration::from_millis(100);

struct Service<T> {
    claims: Claims,
    settings: Settings,
    trimmer: Arc<T>,
    stop: watch::Receiver<bool>,
}

type Tasks = JoinSet<Result<(), Error>>;

/// Runs until `stop` turns true, or with `settings.once` until each message has had its try.
pub async fn run(
    database: Database,
    settings: Settings,
    trimmer: Arc<impl Trimmer>,
    stop: watch::Receiver<bool>,
) -> Result<(), Error> {
    let claims = Claims::new(database, settings.once);
    let service = Arc::new(Service { claims, settings, trimmer, stop });
    let work = async {
        let ended = service.outlast_outages().await;
        // Claims that stay behind lapse by themselves.
        let _ = service.claims.release_all().await;
        service.claims.database.pool.close().await;
        ended
    };
    tokio::select! {
        ended = work => ended,
        () = async { service.stopped().await; sleep(WIND_DOWN).await } => Ok(()),
    }
}

impl<T: Trimmer> Service<T> {
    async fn outlast_outages(self: &Arc<Self>) -> Result<(), Error> {
        let (mut outages, mut is_prepared) = (0, false);
        while !self.is_stopped() {
            let (mut tasks, started) = (Tasks::new(), Instant::now());
            let session = async {
                self.claims.database.prepare(self.settings.create_tables).await?;
                is_prepared = true;
                self.claims.release_unfinished().await?;
                self.work(&mut tasks, &mut outages).await
            };
            let ended = session.await;
            // Whatever these leave unfinished, the next session gives back.
            let others = tasks.join_all().await;
            let Err(error) = ended else { break };
            if started.elapsed() > RECOVERED {
                outages = 0;
            }
            let errors = others.iter().filter_map(|ended| ended.as_ref().err()).chain([&error]);
            let pause = errors.map(Error::asked_pause).fold(OUTAGE.pause(outages), Duration::max);
            let is_misconfigured =
                matches!(error, Error::Misconfigured(_)) || !is_prepared && !error.may_pass();
            let is_hopeless = outages + 1 >= PATIENCE || pause > LONGEST_WAIT;
            if is_misconfigured || self.settings.once && is_hopeless {
                return Err(error);
            }
            outages += 1;
            self.trimmer.on_outage(&error, pause);
            tokio::select! {
                () = sleep(pause) => {}
                () = self.stopped() => {}
            }
        }
        Ok(())
    }

    /// Claims the next batch as soon as a worker is free, so that a slow message holds up no other.
    async fn work(self: &Arc<Self>, tasks: &mut Tasks, outages: &mut u32) -> Result<(), Error> {
        let mut batch = VecDeque::new();
        let (mut next_look, mut next_renewal) = (Instant::now(), Instant::now() + RENEWAL);
        loop {
            let has_room = tasks.len() < self.settings.parallelism.get();
            if has_room && let Some(claim) = batch.pop_front() {
                tasks.spawn(self.clone().settle(claim));
                continue;
            }
            tokio::select! {
                biased;
                () = self.stopped() => return Ok(()),
                () = sleep_until(next_renewal), if !tasks.is_empty() => {
                    self.claims.renew().await?;
                    next_renewal = Instant::now() + RENEWAL;
                }
                Some(settled) = tasks.join_next() => {
                    joined(settled)?;
                    *outages = 0;
                    if self.settings.once {
                        next_look = Instant::now();
                    }
                }
                () = sleep_until(next_look), if has_room => {
                    batch = self.next_batch().await?;
                    if !batch.is_empty() {
                        continue;
                    }
                    if self.settings.once && tasks.is_empty() && self.is_done().await? {
                        return Ok(());
                    }
                    let pause = if self.settings.once { LAST_LOOKS } else { self.settings.interval };
                    next_look = Instant::now() + pause;
                }
            }
        }
    }

    async fn next_batch(&self) -> Result<VecDeque<Claim>, Error> {
        let mut batch = VecDeque::new();
        for table in Table::ALL {
            batch.extend(self.claims.take(table, self.settings.batch_size).await?);
        }
        Ok(batch)
    }

    async fn is_done(&self) -> Result<bool, Error> {
        for table in Table::ALL {
            if self.claims.is_any_open(table).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails only for reasons that would fail other messages too.
    async fn settle(self: Arc<Self>, claim: Claim) -> Result<(), Error> {
        match self.attempt(claim).await {
            // If the database can note this, then it works, and the trouble is with one row.
            Err(error @ Error::Database(_)) if !error.may_pass() => {
                self.claims.set_aside(claim.message, UNLUCKY.pause(claim.earlier_failures)).await?;
                self.trimmer.count_refusal(claim.message, &error);
                Ok(())
            }
            settled => settled,
        }
    }

    async fn attempt(self: &Arc<Self>, claim: Claim) -> Result<(), Error> {
        let (Claim { message, earlier_failures }, claims) = (claim, &self.claims);
        let Some(content) = claims.database.content(message).await? else {
            return Ok(claims.release(message).await?);
        };
        let service = self.clone();
        let trim =
            move || (service.trimmer.trim(message, &content, &|| service.is_stopped()), content);
        let ((verdict, record), content) = joined(spawn_blocking(trim).await);
        if self.is_stopped() {
            return Ok(());
        }
        match verdict {
            Verdict::Shortened(short) => {
                if claims.database.link(message, &content, &short).await? {
                    self.trimmer.count(message, record);
                }
                Ok(claims.release(message).await?)
            }
            Verdict::Unchanged => {
                claims.set_aside(message, HOPELESS.pause(earlier_failures)).await?;
                self.trimmer.count(message, record);
                Ok(())
            }
            Verdict::Misconfigured(reason) => Err(Error::Misconfigured(reason)),
            Verdict::Unavailable(pause) => {
                claims.set_aside(message, UNLUCKY.pause(earlier_failures)).await?;
                self.trimmer.count(message, record);
                Err(Error::Unavailable(pause))
            }
        }
    }

    fn is_stopped(&self) -> bool {
        *self.stop.borrow()
    }

    async fn stopped(&self) {
        // With its sender gone, no stop can come.
        if self.stop.clone().wait_for(|&stop| stop).await.is_err() {
            std::future::pending().await
        }
    }
}

/// No task is aborted, so only a panic fails one.
fn joined<T>(result: Result<T, JoinError>) -> T {
    result.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}
