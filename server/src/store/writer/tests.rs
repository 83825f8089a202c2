//! Groups of changes, on a database of their own.

use futures_util::future::join_all;

use super::*;
use crate::store::{Folder, Settings, Store};
use crate::worker::MemoryCap;

async fn open(folder: &tempfile::TempDir) -> Store {
    let folder = Folder { data: folder.path().into() };
    folder.open_for_server(Settings::default(), MemoryCap { mebibytes: 64 }).await.unwrap()
}

fn spending(day: i64, requests: i64) -> Statement {
    Statement::new("INSERT INTO model_spending VALUES (?, ?, 0)").bind(day).bind(requests)
}

async fn number(store: &Store, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).persistent(false).fetch_one(&store.writer.pool).await.unwrap()
}

#[tokio::test]
async fn changes_that_wait_together_share_a_commit() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    assert!(empty_log(&store.writer.pool).await.unwrap());
    let changes = (0..100).map(|day| Change::new(Need::Room, [spending(day, 1)]));
    let written = join_all(changes.map(|change| store.writer.write(change))).await;
    assert!(written.iter().all(Result::is_ok));
    // Each commit would add a page to the log.
    let log = folder.path().join("entail.sqlite-wal").metadata().unwrap().len();
    assert!((4096..5 * 4096).contains(&log), "{log}");
}

#[tokio::test]
async fn a_change_that_fails_is_undone_and_harms_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let changes = [1, -1, 1].into_iter().zip(0..).map(|(requests, day)| {
        Change::new(Need::Room, [spending(10 + day, 1), spending(day, requests)])
    });
    let written = join_all(changes.map(|change| store.writer.write(change))).await;
    assert_eq!(written.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(number(&store, "SELECT sum(day) FROM model_spending").await, 10 + 2 + 12);
}

#[tokio::test]
async fn a_commit_is_synced_if_any_of_its_changes_asks_for_that() {
    const FULL: i64 = 2;
    let folder = tempfile::tempdir().unwrap();
    let (store, mut days) = (open(&folder).await, 0..);
    for group in [[true, true], [false, false], [false, true], [false, false], [true, false]] {
        let changes = group.map(|is_synced| Change {
            is_synced,
            ..Change::new(Need::Nothing, [spending(days.next().unwrap(), 1)])
        });
        join_all(changes.map(|change| store.writer.write(change))).await;
        assert_eq!(number(&store, "PRAGMA synchronous").await == FULL, group.contains(&true));
    }
}
