//! Copies and measures the database as a whole.

use std::fs::File;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::opening::latest_schema;
use super::settings::DAY;
use super::{Store, now_ms};

/// Sizes of runs are after compression, and count a shared piece for each run that has it.
#[derive(Serialize)]
pub struct Statistics {
    pub runs: u64,
    pub unended_runs: u64,
    pub runs_in_last_day: u64,
    pub comparisons: u64,
    pub deleted: u64,
    /// Of all requests and results, as JSON.
    pub text_bytes: u64,
    /// The same, compressed and each piece once.
    pub stored_bytes: u64,
    /// Of the database and its log.
    pub file_bytes: u64,
    pub free_disk_bytes: u64,
    pub jobs: Vec<JobShare>,
    pub largest_runs: Vec<LargeRun>,
}

#[derive(Serialize)]
pub struct JobShare {
    pub job: String,
    pub runs: u64,
    pub bytes: u64,
}

#[derive(Serialize)]
pub struct LargeRun {
    pub id: String,
    pub job: String,
    pub bytes: u64,
}

impl Store {
    /// Copies the database as it is at one moment, and holds no writer up. The file appears only
    /// when it is whole.
    pub async fn back_up(&self, target: &Path) -> Result<()> {
        ensure!(!target.exists(), "the file exists");
        let target = path::absolute(target)?;
        let folder = target.parent().context("it names no file")?;
        let copy = NamedTempFile::new_in(folder)?;
        let name = copy.path().to_str().context("its path is not UTF-8")?;
        sqlx::query("VACUUM INTO ?").bind(name).execute(&self.readers).await?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(&target)?;
        Ok(File::open(folder)?.sync_all()?)
    }

    pub async fn statistics(&self) -> Result<Statistics> {
        ensure!(
            self.schema().await? == latest_schema(),
            "the database is from an older version of Entail; `entail serve` upgrades it"
        );
        let totals = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM pending),
                          (SELECT count(*) FROM runs WHERE created_ms >= ?),
                          (SELECT count(*) FROM comparisons), (SELECT count(*) FROM deletions),
                          (SELECT ifnull(sum(bytes), 0) FROM texts JOIN pieces ON id = piece_id),
                          (SELECT ifnull(sum(length(zstd)), 0) FROM pieces)";
        let totals = sqlx::query_as(totals).bind(now_ms() - DAY.as_millis() as i64);
        let (runs, unended_runs, runs_in_last_day, comparisons, deleted, text_bytes, stored_bytes) =
            totals.fetch_one(&self.readers).await?;
        macro_rules! of_sizes {
            ($query:literal) => {
                sqlx::query_as(concat!(
                    "WITH sizes AS (SELECT runs.id, job, sum(length(zstd)) AS bytes
                         FROM runs JOIN texts ON run_id = runs.id
                             JOIN pieces ON pieces.id = piece_id GROUP BY runs.id) ",
                    $query
                ))
                .fetch_all(&self.readers)
            };
        }
        let jobs =
            of_sizes!("SELECT job, count(*), sum(bytes) FROM sizes GROUP BY 1 ORDER BY 3 DESC");
        let jobs = jobs.await?.into_iter().map(|(job, runs, bytes)| JobShare { job, runs, bytes });
        let largest = of_sizes!("SELECT * FROM sizes ORDER BY bytes DESC LIMIT 5").await?;
        let largest = largest.into_iter().map(|(id, job, bytes)| LargeRun { id, job, bytes });
        let folder = &self.eraser.space.folder;
        let files = [folder.database(), folder.log()];
        Ok(Statistics {
            runs,
            unended_runs,
            runs_in_last_day,
            comparisons,
            deleted,
            text_bytes,
            stored_bytes,
            file_bytes: files.iter().flat_map(|file| file.metadata()).map(|it| it.len()).sum(),
            free_disk_bytes: folder.disk()?.free,
            jobs: jobs.collect(),
            largest_runs: largest.collect(),
        })
    }
}
