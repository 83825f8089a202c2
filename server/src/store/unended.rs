//! A run's way from queued to ended, and what the next server needs to take it over.

use anyhow::Result;
use entail_api::{Answer, FailureKind, Outcome, Request, Status};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection};

use super::{Store, now_ms, status_name};
use crate::queue::Client;

/// The columns of `pending`.
pub struct Pending {
    pub client: Client,
    pub fingerprint: Option<[u8; 32]>,
    pub may_try: bool,
    pub server_deaths: u32,
}

/// An outcome that is ready to be stored, for any number of runs.
pub struct Ending {
    pub status: Status,
    result: String,
    /// Of a simplification: characters before and after, then nodes.
    lengths: Option<[usize; 4]>,
}

impl Pending {
    pub(super) async fn insert(&self, id: &str, database: &mut SqliteConnection) -> Result<()> {
        sqlx::query("INSERT INTO pending VALUES (?, ?, ?, ?, ?, ?)")
            .bind(id)
            .bind(self.client.address.to_string())
            .bind(self.client.name)
            .bind(self.fingerprint.map(Vec::from))
            .bind(self.may_try)
            .bind(self.server_deaths)
            .execute(database)
            .await?;
        Ok(())
    }

    fn read(row: &SqliteRow) -> Result<Pending> {
        let address = row.try_get::<&str, _>("address")?.parse()?;
        let fingerprint: Option<&[u8]> = row.try_get("fingerprint")?;
        Ok(Pending {
            client: Client { address, name: row.try_get("client")? },
            fingerprint: fingerprint.map(TryInto::try_into).transpose()?,
            may_try: row.try_get("may_try")?,
            server_deaths: row.try_get("server_deaths")?,
        })
    }
}

impl Ending {
    pub fn new(outcome: &Outcome) -> Ending {
        let status = match outcome {
            Outcome::Answered(_) => Status::Done,
            Outcome::Failed { error } if error.kind == FailureKind::Cancelled => Status::Cancelled,
            Outcome::Failed { .. } => Status::Failed,
        };
        let lengths = match outcome.report().map(|report| &report.answer) {
            Some(Answer::Simplify(it)) => {
                Some([it.before.chars, it.after.chars, it.before.nodes, it.after.nodes])
            }
            _ => None,
        };
        let result = serde_json::to_string(outcome).expect("an outcome came as JSON");
        Ending { status, result, lengths }
    }

    pub fn bytes(&self) -> usize {
        self.result.len()
    }
}

impl Store {
    /// `None` if the run has been deleted.
    pub async fn request(&self, id: &str) -> Result<Option<Request>> {
        let query = sqlx::query_scalar("SELECT request FROM runs WHERE id = ?").bind(id);
        let text: Option<String> = query.fetch_optional(&self.readers).await?;
        Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
    }

    /// Passes over runs that have ended or are gone.
    pub async fn set_status(&self, ids: &[String], status: Status) -> Result<()> {
        let query = "UPDATE runs SET status = ?
                     WHERE id IN (SELECT value FROM json_each(?)) AND ended_ms IS NULL";
        let query = sqlx::query(query).bind(status_name(status)).bind(serde_json::to_string(ids)?);
        query.execute(&self.writer).await?;
        Ok(())
    }

    /// Does nothing if the run has ended or is gone.
    pub async fn end(&self, id: &str, ending: &Ending, shared: bool) -> Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET before_chars = ?, after_chars = ?, before_nodes = ?, after_nodes = ?,
                 status = ?, ended_ms = ?, result = ?, shared = ?
             WHERE id = ? AND ended_ms IS NULL",
        );
        (0..4)
            .fold(query, |query, index| query.bind(ending.lengths.map(|it| it[index] as i64)))
            .bind(status_name(ending.status))
            .bind(now_ms())
            .bind(&ending.result)
            .bind(shared)
            .bind(id)
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    /// Makes the runs that an earlier server left unended this one's. Returns them, oldest first.
    pub async fn requeue_unended(&self) -> Result<Vec<(String, Pending)>> {
        let mut all = self.writer.begin().await?;
        let query = "UPDATE pending SET server_deaths = server_deaths + 1
                     WHERE (SELECT status FROM runs WHERE id = run_id) = 'running'";
        sqlx::query(query).execute(&mut *all).await?;
        sqlx::query(
            "UPDATE runs SET status = 'queued', entail_version = ?, z3_version = ?
             WHERE ended_ms IS NULL",
        )
        .bind(&self.versions.entail)
        .bind(&self.versions.z3)
        .execute(&mut *all)
        .await?;
        let query = "SELECT pending.* FROM pending CROSS JOIN runs ON id = run_id
                     ORDER BY created_ms, runs.rowid";
        let rows = sqlx::query(query).fetch_all(&mut *all).await?;
        all.commit().await?;
        rows.iter().map(|row| Ok((row.try_get("run_id")?, Pending::read(row)?))).collect()
    }
}
