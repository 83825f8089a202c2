//! What is kept beside runs: captions, imports, comparisons and deletions.

use anyhow::Result;
use entail_api::{Caption, Comparison, Origin, Outcome};
use sha2::{Digest, Sha256};
use sqlx::{Row, SqliteConnection};

use super::{Store, now_ms, secret};

/// What has an id, and a token that lets its creator retitle and delete it.
#[derive(Clone, Copy)]
pub enum Kind {
    Run,
    Comparison,
}

/// What a run brings along from its file.
pub struct Import {
    pub caption: Caption,
    pub origin: Origin,
    /// The file's result, as JSON.
    pub recorded: String,
}

impl Import {
    pub(super) async fn insert(&self, id: &str, database: &mut SqliteConnection) -> Result<()> {
        sqlx::query("INSERT INTO captions VALUES (?, ?, ?)")
            .bind(id)
            .bind(&self.caption.title)
            .bind(&self.caption.notes)
            .execute(&mut *database)
            .await?;
        sqlx::query("INSERT INTO imports VALUES (?, ?, ?)")
            .bind(id)
            .bind(serde_json::to_string(&self.origin)?)
            .bind(&self.recorded)
            .execute(database)
            .await?;
        Ok(())
    }
}

impl Store {
    /// `None` if there is no such thing.
    pub async fn has_token(&self, kind: Kind, id: &str, token: &str) -> Result<Option<bool>> {
        let query = sqlx::query_scalar(match kind {
            Kind::Run => "SELECT token_sha256 = ? FROM runs WHERE id = ?",
            Kind::Comparison => "SELECT token_sha256 = ? FROM comparisons WHERE id = ?",
        });
        let query = query.bind(Sha256::digest(token).to_vec()).bind(id);
        Ok(query.fetch_optional(&self.readers).await?)
    }

    pub async fn set_caption(&self, kind: Kind, id: &str, caption: &Caption) -> Result<()> {
        let query = sqlx::query(match kind {
            Kind::Run => "INSERT OR REPLACE INTO captions SELECT id, ?, ? FROM runs WHERE id = ?",
            Kind::Comparison => "UPDATE comparisons SET title = ?, notes = ? WHERE id = ?",
        });
        query.bind(&caption.title).bind(&caption.notes).bind(id).execute(&self.writer).await?;
        Ok(())
    }

    /// Keeps only the id and the time.
    pub async fn delete(&self, kind: Kind, id: &str) -> Result<()> {
        let mut both = self.writer.begin().await?;
        let query = sqlx::query(match kind {
            Kind::Run => "DELETE FROM runs WHERE id = ?",
            Kind::Comparison => "DELETE FROM comparisons WHERE id = ?",
        });
        query.bind(id).execute(&mut *both).await?;
        let query = sqlx::query("INSERT OR IGNORE INTO deletions VALUES (?, ?)");
        query.bind(id).bind(now_ms()).execute(&mut *both).await?;
        Ok(both.commit().await?)
    }

    pub async fn was_deleted(&self, id: &str) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM deletions WHERE id = ?").bind(id);
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    /// The token in what it returns cannot be had again.
    pub async fn create_comparison(
        &self,
        runs: Vec<String>,
        caption: Caption,
    ) -> Result<Comparison> {
        let (id, token, Caption { title, notes }) = (secret(), secret(), caption);
        sqlx::query("INSERT INTO comparisons VALUES (?, ?, ?, ?, ?, ?)")
            .bind(&id)
            .bind(Sha256::digest(&token).to_vec())
            .bind(now_ms())
            .bind(serde_json::to_string(&runs)?)
            .bind(&title)
            .bind(&notes)
            .execute(&self.writer)
            .await?;
        Ok(Comparison { id, runs, title, notes, token: Some(token) })
    }

    pub async fn comparison(&self, id: &str) -> Result<Option<Comparison>> {
        let query = sqlx::query("SELECT runs, title, notes FROM comparisons WHERE id = ?").bind(id);
        let Some(row) = query.fetch_optional(&self.readers).await? else { return Ok(None) };
        Ok(Some(Comparison {
            id: id.to_string(),
            runs: serde_json::from_str(row.try_get("runs")?)?,
            title: row.try_get("title")?,
            notes: row.try_get("notes")?,
            token: None,
        }))
    }

    /// The origin and the file's result, if the run is an import that has yet to be checked.
    pub async fn unchecked_import(&self, id: &str) -> Result<Option<(Origin, Outcome)>> {
        let query = "SELECT origin, recorded FROM imports WHERE run_id = ? AND recorded NOT NULL";
        let Some(row) = sqlx::query(query).bind(id).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let origin = serde_json::from_str(row.try_get("origin")?)?;
        Ok(Some((origin, serde_json::from_str(row.try_get("recorded")?)?)))
    }

    pub async fn settle_import(&self, id: &str, origin: &Origin) -> Result<()> {
        sqlx::query("UPDATE imports SET origin = ?, recorded = NULL WHERE run_id = ?")
            .bind(serde_json::to_string(origin)?)
            .bind(id)
            .execute(&self.writer)
            .await?;
        Ok(())
    }
}
