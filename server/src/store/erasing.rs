//! Deletes runs and comparisons so that no file keeps their text, and gives their room back.
//!
//! It goes in small steps, each of which fits into the reserve of a full disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::Mutex;
use tokio::time::{sleep, sleep_until};

use super::scrubbing::Sweep;
use super::space::Space;
use super::writer::empty_log;
use super::{Change, Kind, Need, Shortage, Statement, Store, conversion, now_ms};

const LOOK_FOR_TRACES_EVERY: Duration = Duration::from_secs(2);
const EXPIRE_EVERY: Duration = Duration::from_secs(3600);
const EXPIRED_AT_ONCE: u32 = 200;

pub struct Eraser {
    pub space: Arc<Space>,
    /// Whoever holds it may borrow the reserve.
    turn: Mutex<()>,
    /// Whether something has been deleted since the last purge that succeeded.
    needs_purge: AtomicBool,
    /// The same for the last sweep.
    needs_sweep: AtomicBool,
}

impl Eraser {
    pub fn new(space: Arc<Space>) -> Eraser {
        Eraser { space, turn: Mutex::new(()), needs_purge: true.into(), needs_sweep: true.into() }
    }

    pub fn note_traces(&self) {
        self.needs_purge.store(true, Relaxed);
        self.needs_sweep.store(true, Relaxed);
    }
}

impl Store {
    /// Keeps only the ids and the time. Their texts stay in the files until [`Store::erase`].
    pub async fn delete(&self, kind: Kind, ids: &[String]) -> Result<()> {
        let _turn = self.eraser.turn.lock().await;
        let ids = serde_json::to_string(ids)?;
        let rows = match kind {
            Kind::Run => "DELETE FROM runs WHERE id IN (SELECT value FROM json_each(?))",
            Kind::Comparison => {
                "DELETE FROM comparisons WHERE id IN (SELECT value FROM json_each(?))"
            }
        };
        let marks = "INSERT OR IGNORE INTO deletions SELECT value, ? FROM json_each(?)";
        let change = || {
            let marks = Statement::new(marks).bind(now_ms()).bind(&ids);
            Change::new(Need::Nothing, [Statement::new(rows).bind(&ids), marks])
        };
        let deleted = self.insist(change).await;
        self.eraser.note_traces();
        deleted.map(drop)
    }

    /// Overwrites what has been deleted, and any copy of it. This reads all the tables, so a
    /// request does not wait for it.
    pub async fn erase(&self) -> Result<()> {
        self.eraser.needs_sweep.store(false, Relaxed);
        let erased = async {
            self.purge().await?;
            self.sweep().await?;
            self.purge().await.map(drop)
        };
        erased.await.inspect_err(|_| self.eraser.note_traces())
    }

    /// Overwrites the rows that have been deleted, and empties the log. False if another reader,
    /// such as a backup, keeps deleted text in the log for now.
    pub async fn purge(&self) -> Result<bool> {
        let _turn = self.eraser.turn.lock().await;
        self.eraser.needs_purge.store(false, Relaxed);
        let purged = self.wipe().await;
        if !matches!(purged, Ok(true)) {
            self.eraser.needs_purge.store(true, Relaxed);
        }
        // Even a small deletion makes room for a new run.
        self.eraser.space.reserve.lend_if_full();
        self.eraser.space.reserve.take_back();
        purged
    }

    /// Deletes what has expired, and erases whatever a deletion had to leave behind.
    pub async fn keep_tidy(self: Arc<Self>) {
        let (mut expired, mut has_failed) = (None::<Instant>, false);
        loop {
            let mut tidied = Ok(());
            if expired.is_none_or(|last| last.elapsed() >= EXPIRE_EVERY) {
                expired = Some(Instant::now());
                tidied = self.expire().await;
            }
            if self.eraser.needs_sweep.load(Relaxed) {
                tidied = tidied.and(self.erase().await);
            } else if self.eraser.needs_purge.load(Relaxed) {
                tidied = tidied.and(self.purge().await.map(drop));
            } else if let Ok(_turn) = self.eraser.turn.try_lock() {
                // Another program may have freed some of the disk.
                self.eraser.space.reserve.take_back();
            }
            if let (Err(error), false) = (&tidied, has_failed) {
                tracing::error!("cannot tidy the database: {error:#}");
            }
            has_failed = tidied.is_err();
            sleep(LOOK_FOR_TRACES_EVERY).await;
        }
    }

    async fn expire(&self) -> Result<()> {
        let Some(lifetime) = self.lifetime else { return Ok(()) };
        let oldest_kept = now_ms() - lifetime.as_millis() as i64;
        for (kind, query) in [
            (Kind::Run, "SELECT id FROM runs WHERE created_ms < ? AND ended_ms NOT NULL LIMIT ?"),
            (Kind::Comparison, "SELECT id FROM comparisons WHERE created_ms < ? LIMIT ?"),
        ] {
            let old = || sqlx::query_scalar(query).bind(oldest_kept).bind(EXPIRED_AT_ONCE);
            while let ids @ [_, ..] = &*old().fetch_all(&self.readers).await? {
                self.delete(kind, ids).await?;
                tracing::info!(links = ids.len(), "expired");
            }
        }
        Ok(())
    }

    async fn wipe(&self) -> Result<bool> {
        let step = |sql| move || Change::new(Need::Nothing, [Statement::new(sql)]).unsynced();
        let some_pieces = "DELETE FROM pieces WHERE id IN (SELECT id FROM (
                               SELECT id, sum(size) OVER (ORDER BY id) - size AS before
                               FROM (SELECT id, length(zstd) + 4096 AS size
                                     FROM discarded JOIN pieces ON id = piece_id LIMIT 64))
                           WHERE before < 200000)";
        // `entail remove` leaves an older schema as it is.
        if self.schema().await? >= conversion::SCHEMA {
            while self.insist(step(some_pieces)).await? > 0 {}
        }
        let mut unused = u32::MAX;
        while let left @ 1.. = self.unused_pages().await?
            && left < std::mem::replace(&mut unused, left)
        {
            self.insist(step("PRAGMA incremental_vacuum(64)")).await?;
        }
        match empty_log(&self.writer.pool).await {
            Err(error) if self.borrow_for(&error) => empty_log(&self.writer.pool).await,
            emptied => emptied,
        }
    }

    async fn sweep(&self) -> Result<()> {
        let (mut sweep, writer) = (Sweep::new(), &self.writer.pool);
        while !sweep.has_ended() {
            let turn = self.eraser.turn.lock().await;
            let rested = match sweep.step(writer).await {
                Err(error) if self.borrow_for(&error) => sweep.step(writer).await,
                stepped => stepped,
            };
            drop(turn);
            sleep_until(rested?.into()).await;
        }
        Ok(())
    }

    async fn unused_pages(&self) -> Result<u32> {
        Ok(sqlx::query_scalar("PRAGMA freelist_count").fetch_one(&self.readers).await?)
    }

    /// Returns how many rows the change's first statement touched.
    async fn insist(&self, change: impl Fn() -> Change) -> Result<u64> {
        let written = match self.writer.write(change()).await {
            Err(error) if self.borrow_for(&error) => self.writer.write(change()).await,
            written => written,
        };
        Ok(written?.rows)
    }

    /// Frees the reserve, if that may help.
    fn borrow_for(&self, error: &anyhow::Error) -> bool {
        let is_full = Shortage::behind(error) == Some(Shortage::Disk);
        if is_full {
            self.eraser.space.reserve.lend();
        }
        is_full
    }
}
