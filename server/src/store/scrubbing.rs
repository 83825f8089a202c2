//! Overwrites the copies of deleted rows that `secure_delete` misses.
//!
//! When SQLite spreads rows anew over the pages of a b-tree, a row's old bytes may stay in the gap
//! between a page's cell pointers and its cells. Nothing reads that gap, so it can be zeroed. The
//! layouts are in <https://sqlite.org/fileformat2.html>, sections 1.3, 1.6 and 1.8.

use std::ops::Range;
use std::time::Instant;

use anyhow::Result;
use sqlx::{Executor, SqliteConnection, SqlitePool};

use super::writer::conclude;

/// The pages of one step fit into the reserve of a full disk.
const STEP_PAGES: u32 = 64;
/// After a step, other writers get this many times as long.
const REST: u32 = 4;
/// SQLite never uses the page that holds this byte.
const LOCK_BYTE: u32 = 1 << 30;

/// A walk over all pages, from the second on. The first holds only the schema.
pub struct Sweep {
    next_page: Option<u32>,
}

/// Where the file's pointer maps are, each of which tells the kinds of the pages that follow it.
struct PointerMaps {
    page_bytes: u32,
    entries: u32,
}

impl Sweep {
    pub fn new() -> Sweep {
        Sweep { next_page: Some(2) }
    }

    pub fn has_ended(&self) -> bool {
        self.next_page.is_none()
    }

    /// Scrubs the next few pages, and returns when the next step may begin.
    pub async fn step(&mut self, writer: &SqlitePool) -> Result<Instant> {
        let database = &mut *writer.acquire().await?;
        let started = Instant::now();
        let scrubbed = async {
            database.execute(sqlx::raw_sql("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE")).await?;
            match self.next_page {
                Some(first) => scrub_from(database, first).await,
                None => Ok(None),
            }
        };
        let scrubbed = scrubbed.await;
        self.next_page = conclude(database, scrubbed).await?;
        Ok(Instant::now() + REST * started.elapsed())
    }
}

/// Returns the page to go on with.
async fn scrub_from(database: &mut SqliteConnection, first: u32) -> Result<Option<u32>> {
    let header = read(database, &[1]).await?;
    // A file without maps is written anew when a server opens it, which leaves no copy either.
    let Some(maps) = PointerMaps::of_file(&header[0].1) else { return Ok(None) };
    let (map_page, described) = maps.around(first);
    let Some((_, map)) = read(database, &[map_page]).await?.pop() else { return Ok(None) };
    let step = first.max(described.start)..described.end.min(first + STEP_PAGES);
    let is_of_a_tree = |page: &u32| matches!(map[5 * (page - described.start) as usize], 1 | 5);
    let trees: Vec<u32> = step.clone().filter(is_of_a_tree).collect();
    for (number, mut page) in read(database, &trees).await? {
        if let Some(gap) = gap_of(&mut page).filter(|gap| gap.iter().any(|&byte| byte != 0)) {
            gap.fill(0);
            let update = sqlx::query("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?");
            update.bind(page).bind(number).execute(&mut *database).await?;
        }
    }
    Ok(Some(step.end))
}

/// Those of the pages that the file has.
async fn read(database: &mut SqliteConnection, pages: &[u32]) -> Result<Vec<(u32, Vec<u8>)>> {
    let query = "SELECT pgno, data FROM json_each(?) CROSS JOIN sqlite_dbpage ON pgno = value";
    Ok(sqlx::query_as(query).bind(serde_json::to_string(pages)?).fetch_all(database).await?)
}

fn gap_of(page: &mut [u8]) -> Option<&mut [u8]> {
    let header_bytes = match page[0] {
        0x02 | 0x05 => 12,
        0x0a | 0x0d => 8,
        _ => return None,
    };
    let field = |at: usize| usize::from(u16::from_be_bytes([page[at], page[at + 1]]));
    let (cells, first_cell) = (field(3), if field(5) == 0 { 1 << 16 } else { field(5) });
    page.get_mut(header_bytes + 2 * cells..first_cell)
}

impl PointerMaps {
    fn of_file(first_page: &[u8]) -> Option<PointerMaps> {
        let (page_bytes, reserved_bytes) = (first_page.len() as u32, u32::from(first_page[20]));
        let has_maps = first_page[52..56] != [0; 4];
        has_maps.then_some(PointerMaps { page_bytes, entries: (page_bytes - reserved_bytes) / 5 })
    }

    /// The map that is this page or describes it, and all the pages that it describes.
    fn around(&self, page: u32) -> (u32, Range<u32>) {
        let place = page - (page - 2) % (self.entries + 1);
        let map = place + u32::from(place == LOCK_BYTE / self.page_bytes + 1);
        (map, map + 1..place + self.entries + 1)
    }
}

#[cfg(test)]
mod tests;
