//! Reads a message, and stores its twin. Only constants are ever written into the SQL.

use std::fmt;

use sqlx::AssertSqlSafe;

use crate::Database;

/// Neither has a twin nor is one.
pub(crate) const UNTRIMMED: &str = "wasShortenedTo IS NULL AND isShortenedFrom IS NULL";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Postconditions,
    ViolationConditions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageId {
    pub table: Table,
    pub id: i64,
}

impl Table {
    pub(crate) const ALL: [Table; 2] = [Table::Postconditions, Table::ViolationConditions];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Table::Postconditions => "postconditionMessages",
            Table::ViolationConditions => "violationConditionMessages",
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl fmt::Display for MessageId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.table, self.id)
    }
}

impl Database {
    /// `None` if the message is gone, or has been trimmed since it was claimed.
    pub(crate) async fn content(&self, message: MessageId) -> sqlx::Result<Option<String>> {
        let MessageId { table, id } = message;
        let select = format!(
            "SELECT COALESCE(CAST(messageContent AS TEXT), '') FROM {table}
             WHERE id = $1 AND {UNTRIMMED}"
        );
        sqlx::query_scalar(AssertSqlSafe(select)).bind(id).fetch_optional(&self.pool).await
    }

    /// Does nothing, and returns false, if the original has a twin by now or no longer has the
    /// content that was shortened.
    pub(crate) async fn link(
        &self,
        original: MessageId,
        content: &str,
        short: &str,
    ) -> sqlx::Result<bool> {
        let MessageId { table, id } = original;
        let mut transaction = self.pool.begin().await?;
        // Copying within the database keeps each column's value, whatever its type.
        let insert = format!(
            "INSERT INTO {table}
                (runId, blockId, messageType, messageContent, timestamp, handled, isShortenedFrom)
             SELECT runId, blockId, messageType, $1, timestamp, handled, id
             FROM {table} WHERE id = $2 AND {UNTRIMMED}
             RETURNING CAST(id AS BIGINT)"
        );
        let insert = sqlx::query_scalar::<_, i64>(AssertSqlSafe(insert)).bind(short).bind(id);
        let Some(twin) = insert.fetch_all(&mut *transaction).await?.pop() else {
            return transaction.rollback().await.map(|()| false);
        };
        // Of two trimmers the second waits here for the row, and then finds it changed.
        let update = format!(
            "UPDATE {table} SET wasShortenedTo = $1
             WHERE id = $2 AND {UNTRIMMED} AND CAST(messageContent AS TEXT) = $3"
        );
        let update = sqlx::query(AssertSqlSafe(update)).bind(twin).bind(id).bind(content);
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return transaction.rollback().await.map(|()| false);
        }
        transaction.commit().await.map(|()| true)
    }
}
