//! Sweeps over a database in which deleting has left copies.

use std::collections::BTreeSet;

use super::*;
use crate::store::{Folder, Kind, Settings, Store};
use crate::worker::MemoryCap;

/// All but the comparisons' notes.
const FILLER: &str = "INSERT INTO pieces VALUES (1, x'00', 0, randomblob(4000000))";

/// Notes are their comparison's id, many times over, between `«` and `»`.
async fn ids_in_pages(store: &Store) -> BTreeSet<String> {
    let query = sqlx::query_scalar("SELECT data FROM sqlite_dbpage");
    let pages: Vec<Vec<u8>> = query.fetch_all(&store.readers).await.unwrap();
    let text = String::from_utf8_lossy(&pages.concat()).into_owned();
    let ids = text.split('«').filter_map(|rest| Some(rest.split_once('»')?.0));
    ids.filter(|id| id.len() == 4 && id.parse::<u32>().is_ok()).map(String::from).collect()
}

async fn contents(store: &Store) -> Vec<Vec<u8>> {
    let query =
        "SELECT CAST(id || notes AS BLOB) FROM comparisons UNION ALL SELECT zstd FROM pieces
                 UNION ALL SELECT CAST(integrity_check AS BLOB) FROM pragma_integrity_check";
    sqlx::query_scalar(query).fetch_all(&store.readers).await.unwrap()
}

#[tokio::test]
async fn erasing_leaves_no_copy_of_a_deleted_row_and_changes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let data = Folder { data: folder.path().into() };
    let memory = MemoryCap { mebibytes: 64 };
    let store = data.open_for_server(Settings::default(), memory).await.unwrap();
    // It puts the comparisons under the second pointer map, behind pages of no tree.
    sqlx::query(FILLER).execute(&store.writer.pool).await.unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut ids: Vec<String> = (1000..4000).map(|id| id.to_string()).collect();
    let notes = ids.iter().map(|id| (id, format!("«{id}»").repeat(random.usize(1..60))));
    let rows = "INSERT INTO comparisons
                SELECT value ->> 0, x'', 0, '[]', '', value ->> 1 FROM json_each(?)";
    let rows = sqlx::query(rows).bind(serde_json::to_string(&notes.collect::<Vec<_>>()).unwrap());
    rows.execute(&store.writer.pool).await.unwrap();

    random.shuffle(&mut ids);
    let kept: BTreeSet<String> = ids.split_off(2200).into_iter().collect();
    for some in ids.chunks(20) {
        store.delete(Kind::Comparison, some).await.unwrap();
    }
    assert!(store.purge().await.unwrap());
    assert!(ids_in_pages(&store).await.len() > kept.len(), "SQLite has left no copy");
    let before = contents(&store).await;
    assert_eq!(before.last().unwrap(), b"ok");

    store.erase().await.unwrap();
    assert_eq!(ids_in_pages(&store).await, kept);
    assert!(contents(&store).await == before);
}

#[test]
fn pointer_maps_are_where_the_file_format_puts_them() {
    let maps = |page_bytes| PointerMaps { page_bytes, entries: page_bytes / 5 };
    for (page_bytes, page, expected) in [
        (4096, 2, (2, 3..822)),
        (4096, 821, (2, 3..822)),
        (4096, 822, (822, 823..1642)),
        // This map would be the page with the lock byte.
        (1024, 1_048_577, (1_048_578, 1_048_579..1_048_782)),
    ] {
        assert_eq!(maps(page_bytes).around(page), expected);
    }
}
