//! What is kept beside runs: captions, imports and comparisons.

use std::net::IpAddr;

use anyhow::Result;
use entail_api::{Caption, Comparison, Origin};
use sha2::{Digest, Sha256};
use sqlx::Row;

use super::{Change, Need, Part, ROW_BYTES, Statement, Store, now_ms, secret, texts};
use crate::packed::Text;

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
    /// The file's result.
    pub recorded: Text,
}

impl Import {
    pub(super) fn insertion(&self, id: &str) -> Result<Vec<Statement>> {
        let caption = captioning("INSERT INTO captions VALUES (?3, ?1, ?2)", &self.caption, id);
        let origin = Statement::new("INSERT INTO imports VALUES (?, ?)");
        let origin = origin.bind(id).bind(serde_json::to_string(&self.origin)?).adding(ROW_BYTES);
        let recorded = texts::insertion(id, Part::Recorded, &self.recorded);
        Ok([caption, origin].into_iter().chain(recorded).collect())
    }
}

/// Binds the title, the notes and the id.
fn captioning(sql: &'static str, Caption { title, notes }: &Caption, id: &str) -> Statement {
    Statement::new(sql).bind(title).bind(notes).bind(id).adding(title.len() + notes.len())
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

    pub async fn set_caption(
        &self,
        payer: IpAddr,
        kind: Kind,
        id: &str,
        caption: &Caption,
    ) -> Result<()> {
        let sql = match kind {
            Kind::Run => "INSERT OR REPLACE INTO captions SELECT id, ?, ? FROM runs WHERE id = ?",
            Kind::Comparison => "UPDATE comparisons SET title = ?, notes = ? WHERE id = ?",
        };
        let need = if *caption == Caption::default() { Need::Nothing } else { Need::Room };
        self.write_for(Some(payer), Change::new(need, [captioning(sql, caption, id)])).await?;
        self.eraser.note_traces();
        Ok(())
    }

    pub async fn was_deleted(&self, id: &str) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM deletions WHERE id = ?").bind(id);
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    /// The token in what it returns cannot be had again.
    pub async fn create_comparison(
        &self,
        payer: IpAddr,
        runs: Vec<String>,
        caption: Caption,
    ) -> Result<Comparison> {
        let (id, token) = (secret(), secret());
        let row =
            captioning("INSERT INTO comparisons VALUES (?3, ?4, ?5, ?6, ?1, ?2)", &caption, &id)
                .bind(Sha256::digest(&token).to_vec())
                .bind(now_ms())
                .bind(serde_json::to_string(&runs)?)
                .adding(ROW_BYTES);
        self.write_for(Some(payer), Change::new(Need::Room, [row])).await?;
        let Caption { title, notes } = caption;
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
    pub async fn unchecked_import(&self, id: &str) -> Result<Option<(Origin, Text)>> {
        let query = sqlx::query_scalar("SELECT origin FROM imports WHERE run_id = ?").bind(id);
        let Some::<String>(origin) = query.fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let origin = serde_json::from_str(&origin)?;
        Ok(self.text(id, Part::Recorded).await?.map(|recorded| (origin, recorded)))
    }

    pub async fn settle_import(&self, id: &str, origin: &Origin) -> Result<()> {
        let standing = Statement::new("UPDATE imports SET origin = ? WHERE run_id = ?");
        let recorded = Statement::new("DELETE FROM texts WHERE run_id = ? AND part = 'recorded'");
        let both = [standing.bind(serde_json::to_string(origin)?).bind(id), recorded.bind(id)];
        self.writer.write(Change::new(Need::Nothing, both)).await?;
        self.eraser.note_traces();
        Ok(())
    }
}
