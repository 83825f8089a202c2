//! Keeps runs, and a language model's spending, in SQLite. All of the server's SQL is here.

mod allowance;
mod conversion;
mod erasing;
mod folder;
mod opening;
mod records;
mod reserve;
mod scrubbing;
mod settings;
mod space;
mod spending;
mod texts;
mod trouble;
mod unended;
mod upkeep;
mod writer;

use std::fs::File;
use std::net::IpAddr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use entail_api::{Job, Origin, Status, Versions};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, SqlitePool};

use self::allowance::Allowances;
use self::erasing::Eraser;
pub use self::folder::Folder;
pub use self::records::{Import, Kind};
pub use self::settings::Settings;
pub use self::texts::{Part, StoredText};
pub use self::trouble::{Shortage, explain};
pub use self::unended::Pending;
pub use self::upkeep::Statistics;
use self::writer::{Change, Need, Statement, Writer};
use crate::packed::{ShortHeadline, Text};
use crate::run_file::{Cover, Header};

/// Letters and digits only, so that a link survives mail, chat and a double click.
const ALPHABET: &str = "0123456789abcdefghijklmnopqrstuvwxyz";
/// 129 random bits.
const SECRET_LENGTH: usize = 25;
/// About what a row takes with its indices, besides its texts.
const ROW_BYTES: usize = 512;

pub struct Store {
    writer: Writer,
    readers: SqlitePool,
    eraser: Eraser,
    allowances: Allowances,
    /// How long runs and comparisons are kept. `None` is for ever.
    lifetime: Option<Duration>,
    versions: Versions,
    /// A second server would take this one's runs for abandoned.
    _lock: Option<File>,
}

/// What makes a run, besides its place in the queue.
pub struct NewRun {
    pub job: Job,
    pub exercise_title: String,
    pub request: Text,
    pub import: Option<Import>,
}

pub struct StoredRun {
    pub facts: RunFacts,
    pub job: String,
    pub exercise_title: String,
    pub request: StoredText,
    /// `None` until the run has ended.
    pub result: Option<(ShortHeadline, StoredText)>,
}

/// An `entail_api::Run` without its request and its result.
#[derive(Serialize)]
pub struct RunFacts {
    pub id: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_s: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
    pub created_ms: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_ms: Option<i64>,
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

impl RunFacts {
    /// For a file that is downloaded from this `server`.
    pub fn into_cover(self, server: String) -> Cover {
        let RunFacts { title, notes, created_ms, versions, .. } = self;
        Cover { header: Header::current(), title, notes, server, created_ms, versions }
    }
}

impl Store {
    /// Stores a queued run. The token in what it returns cannot be had again.
    pub async fn create(&self, run: NewRun, pending: &Pending) -> Result<RunFacts> {
        let (id, token, created_ms) = (secret(), secret(), now_ms());
        let row = Statement::new(
            "INSERT INTO runs (id, job, status, token_sha256, created_ms, entail_version,
                 z3_version, exercise_title)
             VALUES (?, ?, 'queued', ?, ?, ?, ?, ?)",
        )
        .bind(&id)
        .bind(run.job.name())
        .bind(Sha256::digest(&token).to_vec())
        .bind(created_ms)
        .bind(&self.versions.entail)
        .bind(&self.versions.z3)
        .bind(&run.exercise_title)
        .adding(ROW_BYTES + run.exercise_title.len());
        let mut statements = vec![row, pending.insertion(&id)];
        statements.extend(texts::insertion(&id, Part::Request, &run.request));
        if let Some(import) = &run.import {
            statements.extend(import.insertion(&id)?);
        }
        self.write_for(Some(pending.client.address), Change::new(Need::Room, statements)).await?;
        let (caption, origin) = run.import.map(|import| (import.caption, import.origin)).unzip();
        let caption = caption.unwrap_or_default();
        Ok(RunFacts {
            id,
            status: Status::Queued,
            place: None,
            wait_s: None,
            shared: false,
            created_ms,
            expires_ms: self.expiry(created_ms),
            versions: self.versions.clone(),
            title: caption.title,
            notes: caption.notes,
            origin,
            token: Some(token),
        })
    }

    /// Reads no text.
    pub async fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        let query = "WITH sizes AS (SELECT part, sum(bytes) AS bytes
                         FROM texts JOIN pieces ON id = piece_id WHERE run_id = ?1 GROUP BY part)
                     SELECT job, status, created_ms, entail_version, z3_version, headline, shared,
                         exercise_title, ifnull(title, '') AS title, ifnull(notes, '') AS notes,
                         origin, (SELECT bytes FROM sizes WHERE part = 'request') AS request,
                         (SELECT bytes FROM sizes WHERE part = 'result') AS result
                     FROM runs LEFT JOIN captions ON captions.run_id = id
                         LEFT JOIN imports ON imports.run_id = id
                     WHERE id = ?1";
        let Some(row) = sqlx::query(query).bind(id).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let text = |part: Part| {
            let bytes = row.try_get::<u32, _>(part.name())? as usize;
            anyhow::Ok(StoredText::new(self.readers.clone(), id, part, bytes))
        };
        let result = match row.try_get("headline")? {
            Some(headline) => Some((serde_json::from_str(headline)?, text(Part::Result)?)),
            None => None,
        };
        let (origin, created_ms): (Option<&str>, _) =
            (row.try_get("origin")?, row.try_get("created_ms")?);
        let facts = RunFacts {
            id: id.to_string(),
            status: status_from_name(row.try_get("status")?)?,
            place: None,
            wait_s: None,
            shared: row.try_get("shared")?,
            created_ms,
            expires_ms: self.expiry(created_ms),
            versions: Versions {
                entail: row.try_get("entail_version")?,
                z3: row.try_get("z3_version")?,
            },
            title: row.try_get("title")?,
            notes: row.try_get("notes")?,
            origin: origin.map(serde_json::from_str).transpose()?,
            token: None,
        };
        let (job, exercise_title) = (row.try_get("job")?, row.try_get("exercise_title")?);
        Ok(Some(StoredRun { facts, job, exercise_title, request: text(Part::Request)?, result }))
    }

    pub async fn status(&self, id: &str) -> Result<Option<Status>> {
        let query = sqlx::query_scalar("SELECT status FROM runs WHERE id = ?").bind(id);
        query.fetch_optional(&self.readers).await?.map(status_from_name).transpose()
    }

    /// Fails as a small new run would.
    pub async fn check_room(&self) -> Result<()> {
        // Only a real write finds a quota, or a disk that has become read-only.
        let write = Statement::new("PRAGMA user_version = 0");
        self.writer.write(Change::new(Need::Room, [write]).unsynced()).await.map(drop)
    }

    /// Charges what the change adds to the address.
    async fn write_for(&self, address: Option<IpAddr>, change: Change) -> Result<()> {
        if let Some(address) = address.filter(|_| change.need == Need::Room) {
            self.allowances.admit(address, change.bytes(), now_ms())?;
        }
        let written = self.writer.write(change).await?;
        address.inspect(|&address| self.allowances.charge(address, written.bytes, now_ms()));
        Ok(())
    }

    fn expiry(&self, created_ms: i64) -> Option<i64> {
        Some(created_ms + self.lifetime?.as_millis() as i64)
    }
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
