//! Stores a run's texts as pieces, and reads them back.

use anyhow::{Context, Result};
use futures_util::{Stream, stream};
use sqlx::SqlitePool;

use super::{Statement, Store};
use crate::packed::{Piece, Text, expand};

/// About what the rows of a piece take with their indices, besides its content.
const PIECE_ROW_BYTES: usize = 100;

#[derive(Clone, Copy)]
pub enum Part {
    Request,
    Result,
    /// The result in an imported file, until it has been checked.
    Recorded,
}

/// Where a text is, and its size before compression.
pub struct StoredText {
    readers: SqlitePool,
    run: String,
    part: Part,
    pub bytes: usize,
}

impl Part {
    pub(super) fn name(self) -> &'static str {
        match self {
            Part::Request => "request",
            Part::Result => "result",
            Part::Recorded => "recorded",
        }
    }
}

pub(super) fn insertion(run: &str, part: Part, text: &Text) -> Vec<Statement> {
    let of_piece = |(piece, position): (&Piece, u32)| {
        let content = "INSERT OR IGNORE INTO pieces (sha256, bytes, zstd) VALUES (?, ?, ?)";
        let content = Statement::new(content)
            .bind(&piece.sha256[..])
            .bind(piece.bytes as i64)
            .bind_last(piece.zstd.clone())
            .adding(PIECE_ROW_BYTES + piece.zstd.len());
        let place = "INSERT INTO texts SELECT ?, ?, ?, id FROM pieces WHERE sha256 = ?";
        let place = Statement::new(place).bind(run).bind(part.name()).bind(position);
        [content, place.bind(&piece.sha256[..]).adding(PIECE_ROW_BYTES)]
    };
    text.pieces().iter().zip(0..).flat_map(of_piece).collect()
}

impl Store {
    /// All of it, still compressed. `None` if the run has no such text, or is gone.
    pub async fn text(&self, run: &str, part: Part) -> Result<Option<Text>> {
        let query = "SELECT zstd FROM texts JOIN pieces ON id = piece_id
                     WHERE run_id = ? AND part = ? ORDER BY position";
        let query = sqlx::query_scalar(query).bind(run).bind(part.name());
        let frames: Vec<Vec<u8>> = query.fetch_all(&self.readers).await?;
        let pieces = frames.into_iter().map(Piece::new).collect::<Result<Vec<_>, _>>()?;
        Ok((!pieces.is_empty()).then(|| pieces.into()))
    }
}

impl StoredText {
    pub(super) fn new(readers: SqlitePool, run: &str, part: Part, bytes: usize) -> StoredText {
        StoredText { readers, run: run.into(), part, bytes }
    }

    /// Each piece has a query of its own, so a slow reader holds neither a connection nor the log.
    pub fn read(self) -> impl Stream<Item = Result<Vec<u8>>> {
        stream::try_unfold((self, 0_u32, 0), |(text, position, bytes_read)| async move {
            if bytes_read >= text.bytes {
                return Ok(None);
            }
            let query = "SELECT zstd FROM texts JOIN pieces ON id = piece_id
                         WHERE run_id = ? AND part = ? AND position = ?";
            let query = sqlx::query_scalar(query).bind(&text.run).bind(text.part.name());
            let frame: Option<Vec<u8>> = query.bind(position).fetch_optional(&text.readers).await?;
            let bytes = expand(&frame.context("a run was deleted while it was being read")?)?;
            let bytes_read = bytes_read + bytes.len();
            Ok(Some((bytes, (text, position + 1, bytes_read))))
        })
    }
}
