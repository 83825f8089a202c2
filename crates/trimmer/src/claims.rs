//! Says, in a table of the trimmers' own, which messages to leave alone and until when.
//!
//! A message is claimed while a trimmer works on it, and set aside after a failure. A claim is a
//! short lease that its owner keeps renewing, so those of a killed trimmer soon lapse.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use sqlx::AssertSqlSafe;

use crate::messages::UNTRIMMED;
use crate::{Database, MessageId, Table};

const LEASE_MS: u32 = 3000;
pub const RENEWAL: Duration = Duration::from_secs(1);

pub const DEFINITION: &str = "CREATE TABLE IF NOT EXISTS trimmerClaims (
    tableName TEXT NOT NULL,
    messageId BIGINT NOT NULL,
    owner BIGINT NOT NULL,
    working BOOLEAN NOT NULL,
    failures BIGINT NOT NULL,
    untilMs BIGINT NOT NULL,
    PRIMARY KEY (tableName, messageId)
);
CREATE INDEX IF NOT EXISTS trimmerClaimsWorking ON trimmerClaims (owner) WHERE working";

#[derive(Clone, Copy)]
pub struct Claim {
    pub message: MessageId,
    pub earlier_failures: u32,
}

/// One trimmer's view of the claims.
pub struct Claims {
    pub database: Database,
    owner: i64,
    /// Never take back a message that this trimmer has set aside.
    once: bool,
}

impl Claims {
    pub fn new(database: Database, once: bool) -> Claims {
        Claims { database, owner: RandomState::new().hash_one(()).cast_signed(), once }
    }

    /// The newest messages that nobody holds.
    pub async fn take(&self, table: Table, count: u32) -> sqlx::Result<Vec<Claim>> {
        let (now, skip_locked) = (self.database.dialect.now, self.database.dialect.skip_locked);
        let once = self.once;
        let upsert = format!(
            "INSERT INTO trimmerClaims (tableName, messageId, owner, working, failures, untilMs)
             SELECT '{table}', id, $1, TRUE, 0, {now} + {LEASE_MS} FROM {table} AS message
             WHERE {UNTRIMMED} AND NOT EXISTS (
                SELECT 1 FROM trimmerClaims WHERE tableName = '{table}' AND messageId = message.id
                    AND (untilMs > {now} OR owner = $1 AND (working OR {once})))
             ORDER BY timestamp DESC, id DESC LIMIT $2 {skip_locked}
             ON CONFLICT (tableName, messageId) DO UPDATE
                SET owner = excluded.owner, working = TRUE, untilMs = excluded.untilMs
                WHERE trimmerClaims.untilMs <= {now}
             RETURNING messageId, failures"
        );
        let upsert = sqlx::query_as(AssertSqlSafe(upsert)).bind(self.owner).bind(i64::from(count));
        let rows: Vec<(i64, i64)> = upsert.fetch_all(&self.database.pool).await?;
        let claim = |(id, failures): (i64, i64)| Claim {
            message: MessageId { table, id },
            earlier_failures: failures.try_into().unwrap_or(u32::MAX),
        };
        Ok(rows.into_iter().map(claim).collect())
    }

    /// Whether a message has yet to have its try, here or at a trimmer that may have been killed.
    pub async fn is_any_open(&self, table: Table) -> sqlx::Result<bool> {
        let now = self.database.dialect.now;
        let select = format!(
            "SELECT 1 FROM {table} AS message WHERE {UNTRIMMED} AND NOT EXISTS (
                SELECT 1 FROM trimmerClaims WHERE tableName = '{table}' AND messageId = message.id
                    AND NOT working AND (untilMs > {now} OR owner = $1))
             LIMIT 1"
        );
        let select = sqlx::query(AssertSqlSafe(select)).bind(self.owner);
        Ok(select.fetch_optional(&self.database.pool).await?.is_some())
    }

    pub async fn renew(&self) -> sqlx::Result<()> {
        let now = self.database.dialect.now;
        self.change(format!(
            "UPDATE trimmerClaims SET untilMs = {now} + {LEASE_MS} WHERE owner = $1 AND working"
        ))
        .await
    }

    pub async fn set_aside(&self, message: MessageId, pause: Duration) -> sqlx::Result<()> {
        let (MessageId { table, id }, now) = (message, self.database.dialect.now);
        let update = format!(
            "UPDATE trimmerClaims SET working = FALSE, failures = failures + 1, untilMs = {now} + $3
             WHERE owner = $1 AND tableName = '{table}' AND messageId = $2"
        );
        let update = sqlx::query(AssertSqlSafe(update)).bind(self.owner).bind(id);
        update.bind(pause.as_millis() as i64).execute(&self.database.pool).await.map(drop)
    }

    pub async fn release(&self, MessageId { table, id }: MessageId) -> sqlx::Result<()> {
        let delete = format!(
            "DELETE FROM trimmerClaims WHERE owner = $1 AND tableName = '{table}' AND messageId = $2"
        );
        let delete = sqlx::query(AssertSqlSafe(delete)).bind(self.owner).bind(id);
        delete.execute(&self.database.pool).await.map(drop)
    }

    /// Gives back the messages that an outage left unfinished.
    pub async fn release_unfinished(&self) -> sqlx::Result<()> {
        self.change("DELETE FROM trimmerClaims WHERE owner = $1 AND working".into()).await
    }

    /// Gives back what was set aside too, since the next trimmer may have other settings, and
    /// clears away what killed trimmers have left.
    pub async fn release_all(&self) -> sqlx::Result<()> {
        let now = self.database.dialect.now;
        self.change(format!(
            "DELETE FROM trimmerClaims WHERE owner = $1 OR working AND untilMs <= {now}"
        ))
        .await
    }

    async fn change(&self, statement: String) -> sqlx::Result<()> {
        let statement = sqlx::query(AssertSqlSafe(statement)).bind(self.owner);
        statement.execute(&self.database.pool).await.map(drop)
    }
}
