//! A run's way from queued to ended, and what the next server needs to take it over.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::Result;
use entail_api::Status;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::{Change, Need, Part, Statement, Store, now_ms, status_name, texts};
use crate::packed::PackedOutcome;
use crate::queue::Client;

/// The columns of `pending`.
#[derive(Clone, Copy)]
pub struct Pending {
    pub client: Client,
    pub fingerprint: Option<[u8; 32]>,
    /// Whether it may be stopped and started again.
    pub may_try: bool,
    pub server_deaths: u32,
    pub request_bytes: u32,
    pub time_limit: Duration,
}

impl Pending {
    pub(super) fn insertion(&self, id: &str) -> Statement {
        Statement::new("INSERT INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
            .bind(id)
            .bind(self.client.address.to_string())
            .bind(self.client.name)
            .bind(self.fingerprint.map(Vec::from))
            .bind(self.may_try)
            .bind(self.server_deaths)
            .bind(self.request_bytes)
            .bind(self.time_limit.as_secs_f64())
    }

    fn read(row: &SqliteRow) -> Result<Pending> {
        let address = row.try_get::<&str, _>("address")?.parse()?;
        let fingerprint: Option<&[u8]> = row.try_get("fingerprint")?;
        Ok(Pending {
            client: Client { address, name: row.try_get("client")? },
            fingerprint: fingerprint.map(TryInto::try_into).transpose()?,
            may_try: row.try_get("may_try")?,
            server_deaths: row.try_get("server_deaths")?,
            request_bytes: row.try_get("request_bytes")?,
            time_limit: Duration::try_from_secs_f64(row.try_get("time_limit_s")?)?,
        })
    }
}

impl PackedOutcome {
    /// A small one is owed to a run that was accepted. A large one is stored only if it fits.
    pub fn is_large(&self) -> bool {
        self.json.packed_bytes() > 64 << 10
    }
}

impl Store {
    /// Passes over runs that have ended or are gone.
    pub async fn set_status(&self, ids: &[String], status: Status) -> Result<()> {
        let sql = "UPDATE runs SET status = ?
                   WHERE id IN (SELECT value FROM json_each(?)) AND ended_ms IS NULL";
        let row = Statement::new(sql).bind(status_name(status)).bind(serde_json::to_string(ids)?);
        self.writer.write(Change::new(Need::Nothing, [row]).unsynced()).await.map(drop)
    }

    /// Does nothing if the run has ended or is gone. `payer` is the address that asked for it.
    pub async fn end(
        &self,
        id: &str,
        payer: Option<IpAddr>,
        outcome: &PackedOutcome,
        shared: bool,
    ) -> Result<()> {
        let row = Statement::new(
            "UPDATE runs SET before_chars = ?, after_chars = ?, before_nodes = ?, after_nodes = ?,
                 status = ?, ended_ms = ?, headline = ?, shared = ?
             WHERE id = ? AND ended_ms IS NULL",
        );
        let headline = serde_json::to_string(&outcome.headline)?;
        let row = (0..4)
            .fold(row, |row, index| row.bind(outcome.lengths.map(|it| it[index])))
            .bind(status_name(outcome.status))
            .bind(now_ms())
            .bind(&headline)
            .bind(shared)
            .bind(id)
            .adding(headline.len());
        let statements = [row].into_iter().chain(texts::insertion(id, Part::Result, &outcome.json));
        let need = if outcome.is_large() { Need::Room } else { Need::Nothing };
        self.write_for(payer, Change::new(need, statements)).await
    }

    /// Makes the runs that an earlier server left unended this one's. Returns them, oldest first.
    pub async fn requeue_unended(&self) -> Result<Vec<(String, Pending)>> {
        let deaths = Statement::new(
            "UPDATE pending SET server_deaths = server_deaths +
                 ((SELECT status FROM runs WHERE id = run_id) = 'running')",
        );
        let queued = Statement::new(
            "UPDATE runs SET status = 'queued', entail_version = ?, z3_version = ?
             WHERE ended_ms IS NULL",
        );
        let queued = queued.bind(&self.versions.entail).bind(&self.versions.z3);
        self.writer.write(Change::new(Need::Nothing, [deaths, queued])).await?;
        let query = "SELECT pending.* FROM pending CROSS JOIN runs ON id = run_id
                     ORDER BY created_ms, runs.rowid";
        let rows = sqlx::query(query).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("run_id")?, Pending::read(row)?))).collect()
    }
}
