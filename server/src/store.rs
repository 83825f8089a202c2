//! Keeps runs, and a language model's spending, in SQLite. All of the server's SQL is here.

mod opening;
mod records;
mod unended;
mod upkeep;

use std::fs::File;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use entail_api::{Origin, Outcome, Request, Status, Versions};
use entail_llm::Allowance;
use serde::Serialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use sqlx::{Row, SqlitePool};

pub use self::opening::Folder;
pub use self::records::{Import, Kind};
pub use self::unended::{Ending, Pending};
pub use self::upkeep::{DISK_TROUBLE, explain};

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
    _lock: Option<File>,
}

/// An `entail_api::Run` whose result is still the text that was stored.
#[derive(Serialize)]
pub struct StoredRun {
    pub id: String,
    #[serde(flatten)]
    pub request: Request,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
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
    /// Stores a queued run. The token in what it returns cannot be had again.
    pub async fn create(
        &self,
        request: Request,
        import: Option<Import>,
        pending: &Pending,
    ) -> Result<StoredRun> {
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
        pending.insert(&id, &mut all).await?;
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
            place: None,
            result: None,
            shared: false,
            created_ms,
            versions: self.versions.clone(),
            title: caption.title,
            notes: caption.notes,
            origin,
            token: Some(token),
        })
    }

    pub async fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        let query = "SELECT status, created_ms, entail_version, z3_version, request, result,
                         shared, ifnull(title, '') AS title, ifnull(notes, '') AS notes, origin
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
            place: None,
            result: result.map(RawValue::from_string).transpose()?,
            shared: row.try_get("shared")?,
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
