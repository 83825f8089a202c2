//! Keeps runs, and a language model's spending, in SQLite. All of the server's SQL is here.

mod records;

use std::fs::{self, File};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use entail_api::{Answer, Origin, Outcome, Request, Status, Versions};
use entail_llm::Allowance;
use serde::Serialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Row, SqlitePool};

pub use self::records::{Import, Kind};

/// Letters and digits only, so that a link survives mail, chat and a double click.
const ALPHABET: &str = "0123456789abcdefghijklmnopqrstuvwxyz";
/// 129 random bits.
const SECRET_LENGTH: usize = 25;

pub struct Store {
    /// One connection: writers wait their turn here, which is quicker than in SQLite's lock.
    writer: SqlitePool,
    readers: SqlitePool,
    versions: Versions,
    /// A second server would take this one's runs for abandoned.
    _lock: File,
}

/// An `entail_api::Run` whose result is still the text that was stored.
#[derive(Serialize)]
pub struct StoredRun {
    pub id: String,
    #[serde(flatten)]
    pub request: Request,
    pub status: Status,
    result: Option<Box<RawValue>>,
    pub created_ms: i64,
    pub versions: Versions,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub notes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

impl StoredRun {
    /// Takes time in the size of the result.
    pub fn outcome(&self) -> Result<Option<Outcome>> {
        Ok(self.result.as_ref().map(|text| serde_json::from_str(text.get())).transpose()?)
    }
}

impl Store {
    pub async fn open(folder: &Path, versions: Versions) -> Result<Store> {
        fs::create_dir_all(folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock().context("another server is using it")?;
        let options = SqliteConnectOptions::new()
            .filename(folder.join("entail.sqlite"))
            .create_if_missing(true)
            // Overwrites what a user has deleted.
            .pragma("secure_delete", "on")
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal);
        let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
        let writer = pool(1).connect_with(options.clone()).await?;
        sqlx::migrate!("../migrations").run(&writer).await?;
        let readers = pool(4).connect_with(options.read_only(true)).await?;
        Ok(Store { writer, readers, versions, _lock: lock })
    }

    /// Stores a queued run. The token in what it returns cannot be had again.
    pub async fn create(&self, request: Request, import: Option<Import>) -> Result<StoredRun> {
        let (id, token, created_ms) = (secret(), secret(), now_ms());
        let mut all = self.writer.begin().await?;
        sqlx::query(
            "INSERT INTO runs
                 (id, job, status, token_sha256, created_ms, entail_version, z3_version, request)
             VALUES (?, ?, 'queued', ?, ?, ?, ?, ?)",
        )
        .bind(&id)
        .bind(request.job.name())
        .bind(Sha256::digest(&token).to_vec())
        .bind(created_ms)
        .bind(&self.versions.entail)
        .bind(&self.versions.z3)
        .bind(serde_json::to_string(&request)?)
        .execute(&mut *all)
        .await?;
        if let Some(import) = &import {
            import.insert(&id, &mut all).await?;
        }
        all.commit().await?;
        let (caption, origin) = import.map(|import| (import.caption, import.origin)).unzip();
        let caption = caption.unwrap_or_default();
        Ok(StoredRun {
            id,
            request,
            status: Status::Queued,
            result: None,
            created_ms,
            versions: self.versions.clone(),
            title: caption.title,
            notes: caption.notes,
            origin,
            token: Some(token),
        })
    }

    /// Marks a run as running, and returns what it asks for.
    pub async fn start(&self, id: &str) -> Result<Request> {
        // `fetch_one` would return before the commit, and miss its failure.
        let requests: Vec<String> =
            sqlx::query_scalar("UPDATE runs SET status = 'running' WHERE id = ? RETURNING request")
                .bind(id)
                .fetch_all(&self.writer)
                .await?;
        Ok(serde_json::from_str(requests.first().context("the run is gone")?)?)
    }

    pub async fn end(&self, id: &str, status: Status, outcome: &Outcome) -> Result<()> {
        let lengths = match outcome.report().map(|report| &report.answer) {
            Some(Answer::Simplify(answer)) => Some((answer.before, answer.after)),
            _ => None,
        };
        sqlx::query(
            "UPDATE runs SET status = ?, ended_ms = ?, result = ?,
                 before_chars = ?, after_chars = ?, before_nodes = ?, after_nodes = ?
             WHERE id = ?",
        )
        .bind(status_name(status))
        .bind(now_ms())
        .bind(serde_json::to_string(outcome)?)
        .bind(lengths.map(|(before, _)| before.chars as i64))
        .bind(lengths.map(|(_, after)| after.chars as i64))
        .bind(lengths.map(|(before, _)| before.nodes as i64))
        .bind(lengths.map(|(_, after)| after.nodes as i64))
        .bind(id)
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    /// Makes the runs that an earlier server left unended this one's. Returns them, oldest first.
    pub async fn requeue_unended(&self) -> Result<Vec<String>> {
        sqlx::query(
            "UPDATE runs SET status = 'queued', entail_version = ?, z3_version = ?
             WHERE ended_ms IS NULL",
        )
        .bind(&self.versions.entail)
        .bind(&self.versions.z3)
        .execute(&self.writer)
        .await?;
        let query = "SELECT id FROM runs WHERE ended_ms IS NULL ORDER BY created_ms";
        Ok(sqlx::query_scalar(query).fetch_all(&self.writer).await?)
    }

    pub async fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        let query = "SELECT status, created_ms, entail_version, z3_version, request, result,
                         ifnull(title, '') AS title, ifnull(notes, '') AS notes, origin
                     FROM runs LEFT JOIN captions ON captions.run_id = id
                         LEFT JOIN imports ON imports.run_id = id
                     WHERE id = ?";
        let Some(row) = sqlx::query(query).bind(id).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let result: Option<String> = row.try_get("result")?;
        let origin: Option<&str> = row.try_get("origin")?;
        Ok(Some(StoredRun {
            id: id.to_string(),
            request: serde_json::from_str(row.try_get("request")?)?,
            status: status_from_name(row.try_get("status")?)?,
            result: result.map(RawValue::from_string).transpose()?,
            created_ms: row.try_get("created_ms")?,
            versions: Versions {
                entail: row.try_get("entail_version")?,
                z3: row.try_get("z3_version")?,
            },
            title: row.try_get("title")?,
            notes: row.try_get("notes")?,
            origin: origin.map(serde_json::from_str).transpose()?,
            token: None,
        }))
    }

    pub async fn status(&self, id: &str) -> Result<Option<Status>> {
        let query = sqlx::query_scalar("SELECT status FROM runs WHERE id = ?").bind(id);
        query.fetch_optional(&self.readers).await?.map(status_from_name).transpose()
    }

    /// Books a request to the language model, unless the day's allowance has no room for it.
    pub async fn book_request(&self, day: u64, tokens: u64, allowance: Allowance) -> Result<bool> {
        let query = "INSERT INTO model_spending
                     SELECT ?1, 1, ?2 WHERE 1 <= ?3 AND ?2 <= ?4
                     ON CONFLICT (day) DO UPDATE SET requests = requests + 1, tokens = tokens + ?2
                     WHERE requests < ?3 AND tokens + ?2 <= ?4";
        let numbers = [day, tokens, allowance.requests, allowance.tokens.unwrap_or(u64::MAX)];
        let query = numbers.into_iter().map(capped).fold(sqlx::query(query), |it, n| it.bind(n));
        Ok(query.execute(&self.writer).await?.rows_affected() == 1)
    }

    pub async fn correct_tokens(&self, day: u64, booked: u64, counted: u64) -> Result<()> {
        sqlx::query("UPDATE model_spending SET tokens = max(0, tokens + ?) WHERE day = ?")
            .bind(capped(counted) - capped(booked))
            .bind(capped(day))
            .execute(&self.writer)
            .await?;
        Ok(())
    }
}

fn capped(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Queued => "queued",
        Status::Running => "running",
        Status::Done => "done",
        Status::Failed => "failed",
        Status::Cancelled => "cancelled",
    }
}

fn status_from_name(name: String) -> Result<Status> {
    Ok(serde_json::from_value(name.into())?)
}

fn secret() -> String {
    nanoid::nanoid!(SECRET_LENGTH, &ALPHABET.chars().collect::<Vec<_>>())
}

fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}
