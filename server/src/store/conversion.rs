//! Moves the texts of runs that were stored before migration 5 into pieces.
//!
//! Each run moves in one change, which empties its column `request`. So the work can stop at any
//! moment, and the next server goes on with the runs that still have one.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use entail_present::Tone;
use futures_util::future::try_join_all;
use tokio::task::spawn_blocking;

use super::{Change, Need, Part, Statement, Store, texts};
use crate::packed::{ShortHeadline, Text};
use crate::worker::{Errand, MemoryCap};

/// The migration that has both the old columns and the new tables.
pub const SCHEMA: i64 = 5;
const BATCH_BYTES: i64 = 4 << 20;
const TELL_EVERY: Duration = Duration::from_secs(10);

/// The id, the request, the result, and the result in an imported file.
type OldRun = (String, String, Option<String>, Option<String>);

impl Store {
    /// Once the upgrade has begun, the older version cannot open the database either.
    pub(super) async fn check_room_to_move(&self) -> Result<()> {
        if !(1..SCHEMA).contains(&self.schema().await?) {
            return Ok(());
        }
        let query = "SELECT min(2 * size + 1e6, 16e6 + size / 4 + 2e3 * (SELECT count(*) FROM runs))
                     FROM (SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size)";
        let needed: f64 = sqlx::query_scalar(query).fetch_one(&self.readers).await?;
        ensure!(
            self.eraser.space.folder.disk()?.free as f64 >= needed,
            "upgrading it needs {:.0} MB of free disk. It is unchanged, so the older version still opens it",
            (needed / 1e6).ceil()
        );
        Ok(())
    }

    pub(super) async fn move_texts(&self, memory: MemoryCap) -> Result<()> {
        let query = sqlx::query_scalar("SELECT count(*) FROM runs WHERE octet_length(request) > 0");
        let mut left: usize = query.fetch_one(&self.readers).await.map(|it: u32| it as usize)?;
        let (mut reached, mut told) = (0, None::<Instant>);
        while let Some(last) = self.end_of_batch(reached).await? {
            if told.is_none_or(|told| told.elapsed() > TELL_EVERY) {
                tracing::info!(runs_left = left, "upgrading the database");
                told = Some(Instant::now());
            }
            let query = "SELECT id, request, result, recorded
                         FROM runs LEFT JOIN imports ON run_id = id
                         WHERE runs.rowid > ? AND runs.rowid <= ? AND octet_length(request) > 0";
            let query = sqlx::query_as(query).bind(reached).bind(last);
            let runs: Vec<OldRun> = query.fetch_all(&self.readers).await?;
            (reached, left) = (last, left.saturating_sub(runs.len()));
            let pack = move || runs.into_iter().map(|run| moving(run, memory)).collect();
            let changes: Result<Vec<_>> = spawn_blocking(pack).await?;
            try_join_all(changes?.into_iter().map(|change| self.writer.write(change))).await?;
        }
        Ok(())
    }

    /// The last row of the runs after `reached` that fit into memory together.
    async fn end_of_batch(&self, reached: i64) -> Result<Option<i64>> {
        let query = "SELECT max(number) FROM (
                         SELECT number, sum(bytes) OVER (ORDER BY number) - bytes AS before
                         FROM (SELECT rowid AS number,
                                   octet_length(request) + ifnull(octet_length(result), 0) AS bytes
                               FROM runs WHERE rowid > ? AND octet_length(request) > 0
                               ORDER BY rowid LIMIT 1000))
                     WHERE before < ?";
        let query = sqlx::query_scalar(query).bind(reached).bind(BATCH_BYTES);
        Ok(query.fetch_one(&self.readers).await?)
    }
}

fn moving((id, request, result, recorded): OldRun, memory: MemoryCap) -> Result<Change> {
    let texts =
        [(Part::Request, Some(request)), (Part::Result, result), (Part::Recorded, recorded)]
            .map(|(part, text)| Some((part, Text::pack(text?.as_bytes()))));
    let headline = texts[1].as_ref().map(|(_, result)| headline(result, memory));
    let row = Statement::new(
        "UPDATE runs SET request = '', result = ?, exercise_title =
             iif(job = 'exercise', ifnull(request ->> '$.exercise.title', ''), '')
         WHERE id = ?",
    );
    let mut statements =
        vec![row.bind(headline.as_ref().map(serde_json::to_string).transpose()?).bind(&id)];
    for (part, text) in texts.iter().flatten() {
        statements.extend(texts::insertion(&id, *part, text));
    }
    Ok(Change::new(Need::Nothing, statements).unsynced())
}

/// Only a link's preview shows it, so a result that is too large to read keeps no server down.
fn headline(result: &Text, memory: MemoryCap) -> ShortHeadline {
    Errand::Headline(result.clone()).run(memory).unwrap_or_else(|_| ShortHeadline {
        tone: Tone::Unknown,
        verdict: "Ended".into(),
        sentence: "Open the link for the result.".into(),
    })
}
