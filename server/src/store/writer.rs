//! The one connection that writes. Changes that wait together share a transaction, and so a sync.

use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments, Encode, Executor, Sqlite, SqliteConnection, SqlitePool, Type};
use tokio::sync::{mpsc, oneshot};

use super::Shortage;
use super::space::Space;

/// A group takes no further change once it has this many, or this many bytes.
const GROUP_CHANGES: usize = 256;
const GROUP_BYTES: u64 = 4 << 20;

pub struct Writer {
    /// It has one connection: writers wait their turn here, which is quicker than in SQLite's lock.
    pub pool: SqlitePool,
    orders: mpsc::UnboundedSender<Order>,
}

/// Made whole or not at all. If its first statement touches no row, the others are left out.
pub struct Change {
    pub need: Need,
    is_synced: bool,
    statements: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It is refused unless the disk and the operator's cap have room to spare.
    Room,
    /// It is small, and something that has been promised depends on it.
    Nothing,
}

pub struct Statement {
    sql: &'static str,
    values: SqliteArguments,
    /// Copied only as the statement runs, since many runs may wait with the same.
    last_value: Option<Bytes>,
    bytes: u64,
}

#[derive(Default)]
pub struct Written {
    /// That the first statement touched.
    pub rows: u64,
    pub bytes: u64,
}

type Order = (Change, oneshot::Sender<Result<Written>>);

impl Statement {
    pub fn new(sql: &'static str) -> Statement {
        Statement { sql, values: SqliteArguments::default(), last_value: None, bytes: 0 }
    }

    pub fn bind<'a>(mut self, value: impl Encode<'a, Sqlite> + Type<Sqlite>) -> Statement {
        self.values.add(value).expect("texts and numbers can be bound");
        self
    }

    pub fn bind_last(self, value: Bytes) -> Statement {
        Statement { last_value: Some(value), ..self }
    }

    /// What the database grows by, if the statement touches a row.
    pub fn adding(self, bytes: usize) -> Statement {
        Statement { bytes: self.bytes + bytes as u64, ..self }
    }

    async fn run(&self, database: &mut SqliteConnection) -> Result<u64> {
        let mut query = sqlx::query_with(self.sql, self.values.clone());
        if let Some(value) = &self.last_value {
            query = query.bind(&value[..]);
        }
        Ok(query.execute(database).await?.rows_affected())
    }
}

impl Change {
    pub fn new(need: Need, statements: impl IntoIterator<Item = Statement>) -> Change {
        Change { need, is_synced: true, statements: statements.into_iter().collect() }
    }

    /// For what a power cut may take back.
    pub fn unsynced(self) -> Change {
        Change { is_synced: false, ..self }
    }

    /// The most that it adds.
    pub fn bytes(&self) -> u64 {
        self.statements.iter().map(|statement| statement.bytes).sum()
    }

    async fn apply(&self, database: &mut SqliteConnection) -> Result<Written> {
        let mut written = Written::default();
        for (index, statement) in self.statements.iter().enumerate() {
            let rows = statement.run(database).await?;
            written.bytes += rows.min(1) * statement.bytes;
            match (index, rows) {
                (0, 0) => break,
                (0, _) => written.rows = rows,
                _ => {}
            }
        }
        Ok(written)
    }
}

impl Writer {
    pub fn start(pool: SqlitePool, space: Arc<Space>) -> Writer {
        let (orders, waiting) = mpsc::unbounded_channel();
        tokio::spawn(serve(pool.clone(), space, waiting));
        Writer { pool, orders }
    }

    /// Returns when the change is on the disk. It is made even if the caller gives up.
    pub async fn write(&self, change: Change) -> Result<Written> {
        let (tell, written) = oneshot::channel();
        self.orders.send((change, tell)).ok().context("the writer has stopped")?;
        written.await?
    }
}

async fn serve(pool: SqlitePool, space: Arc<Space>, mut waiting: mpsc::UnboundedReceiver<Order>) {
    while let Some(first) = waiting.recv().await {
        let (mut bytes, mut group) = (first.0.bytes(), vec![first]);
        while group.len() < GROUP_CHANGES
            && bytes < GROUP_BYTES
            && let Ok(next) = waiting.try_recv()
        {
            bytes += next.0.bytes();
            group.push(next);
        }
        let (changes, callers): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        for (caller, written) in callers.into_iter().zip(settle(&pool, &space, &changes).await) {
            let _ = caller.send(written);
        }
    }
}

/// If the group fails, each change is tried alone, so that none fails for another's sake.
async fn settle(pool: &SqlitePool, space: &Space, group: &[Change]) -> Vec<Result<Written>> {
    match commit(pool, space, group).await {
        Ok(written) => return written.into_iter().map(Ok).collect(),
        // Emptying the log may make the room.
        Err(error) if Shortage::behind(&error) == Some(Shortage::Disk) => {
            let _ = empty_log(pool).await;
        }
        Err(error) if group.len() == 1 => return vec![Err(error)],
        Err(_) => {}
    }
    let mut results = Vec::new();
    for alone in group.chunks(1) {
        results.push(commit(pool, space, alone).await.map(|mut written| written.remove(0)));
    }
    results
}

async fn commit(pool: &SqlitePool, space: &Space, group: &[Change]) -> Result<Vec<Written>> {
    let database = &mut *pool.acquire().await?;
    let needing_room = group.iter().filter(|change| change.need == Need::Room);
    if let Some(bytes) = needing_room.map(Change::bytes).reduce(|sum, bytes| sum + bytes) {
        space.admit(database, bytes).await?;
    }
    let begin = match group.iter().any(|change| change.is_synced) {
        true => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
        false => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
    };
    let written = async {
        // The pragma acts when it is prepared, so it must not be kept as a prepared statement.
        database.execute(sqlx::raw_sql(begin)).await?;
        let mut written = Vec::new();
        for change in group {
            written.push(change.apply(database).await?);
        }
        Ok(written)
    };
    let written = written.await;
    conclude(database, written).await
}

/// Commits the open transaction if its work has succeeded, and else rolls it back.
pub async fn conclude<T>(database: &mut SqliteConnection, work: Result<T>) -> Result<T> {
    let committed = match work {
        Ok(done) => database.execute("COMMIT").await.map(|_| done).map_err(Into::into),
        failed => failed,
    };
    if committed.is_err() {
        // After some errors SQLite has rolled back already, which sqlx's transactions do not expect.
        let _ = database.execute("ROLLBACK").await;
    }
    committed
}

/// Moves the write-ahead log into the database, and cuts it to nothing. False if a reader still
/// needs it. All writes wait meanwhile, so that reader gets only a moment.
pub async fn empty_log(pool: &SqlitePool) -> Result<bool> {
    let database = &mut *pool.acquire().await?;
    database.execute(sqlx::raw_sql("PRAGMA busy_timeout = 100")).await?;
    let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
    let was_refused: sqlx::Result<Vec<bool>> = checkpoint.fetch_all(&mut *database).await;
    database.execute(sqlx::raw_sql("PRAGMA busy_timeout = 5000")).await?;
    Ok(was_refused? == [false])
}

#[cfg(test)]
mod tests;
