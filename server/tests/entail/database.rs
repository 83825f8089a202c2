//! The database through the years: failing writes, backups, removals, and newer versions.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use crate::inputs;
use crate::processes::eventually;
use crate::server::{JSON, Server, assert_error, entail, id, path, serve_command};

/// Returns the first column of each row.
#[tokio::main(flavor = "current_thread")]
pub async fn query(folder: &Path, sql: &'static str) -> Vec<String> {
    let url = format!("sqlite:{}", folder.join("entail.sqlite").display());
    let mut database = SqliteConnection::connect(&url).await.unwrap();
    let rows = sqlx::query_scalar(sql).fetch_all(&mut database).await.unwrap();
    database.close().await.unwrap();
    rows
}

pub fn operate(server: &Server, arguments: &[&str]) -> Output {
    operate_in(server.data.path(), arguments)
}

pub fn operate_in(folder: &Path, arguments: &[&str]) -> Output {
    entail().args(arguments).arg("--data").arg(folder).output().unwrap()
}

#[track_caller]
pub fn assert_refused(output: Output, words: &str) {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && errors.contains(words), "{errors}");
}

/// To the server, no file can then grow past this size.
fn limit_files(server: &Server, bytes: &str) {
    let (pid, limit) = (server.pid().to_string(), format!("--fsize={bytes}:"));
    assert!(Command::new("prlimit").args(["--pid", &pid, &limit]).status().unwrap().success());
}

#[test]
fn a_full_disk_refuses_new_runs_and_loses_no_old_one() {
    // With an environment, the log is a file on that disk too.
    let mut server = Server::with_environment(&[("ENTAIL_WORKERS", "1")]);
    let ended = server.complete(&inputs::easy());
    let (running, _) = server.occupy();
    let waiting = server.submit(&json!({"job": "simplify", "input": inputs::REDUNDANT}));
    limit_files(&server, "1");

    for reply in [server.post(&inputs::easy()), server.cancel(&running)] {
        assert_error(&reply.json(503), "internal", "disk, which may be full");
        assert_eq!(reply.header("retry-after"), "60");
    }
    assert!(server.events(&waiting).any(|event| event.to_string().contains("may be full")));
    assert_eq!(server.get(&path(&ended)).json(200)["result"], ended["result"]);

    limit_files(&server, "unlimited");
    assert_eq!(server.await_end(&running)["status"], "cancelled");
    assert_eq!(server.await_end(&waiting)["result"]["guarantee"], "equivalent");
    server.assert_still_solves();
    server.kill();
    assert_eq!(query(server.data.path(), "PRAGMA integrity_check"), ["ok"]);
    assert_eq!(query(server.data.path(), "SELECT id FROM runs").len(), 4);
}

#[test]
fn a_run_that_does_not_fit_leaves_nothing_behind() {
    let mut server = Server::start(&[]);
    limit_files(&server, "1000000");
    let large = json!({"job": "solve", "input": inputs::noise(1, 2_000_000)});
    assert_error(&server.post(&large).json(503), "internal", "may be full");
    server.assert_still_solves();
    server.kill();
    assert_eq!(query(server.data.path(), "PRAGMA integrity_check"), ["ok"]);
    assert_eq!(query(server.data.path(), "SELECT status FROM runs"), ["done"]);
}

#[test]
fn a_backup_of_a_live_server_restores() {
    let server = Server::start(&[]);
    let ended = server.complete(&inputs::easy());
    let (running, _) = server.occupy();
    let waiting = server.submit(&json!({"job": "simplify", "input": inputs::REDUNDANT}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("it's a backup");
    let arguments = ["backup", file.to_str().unwrap()];
    assert!(operate(&server, &arguments).status.success());
    assert_refused(operate(&server, &arguments), "exists");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_refused(entail().args(arguments).output().unwrap(), "there is none");

    let restored = Server::restored_from(&file);
    assert_eq!(restored.get(&path(&ended)).text(), server.get(&path(&ended)).text());
    assert_eq!(restored.cancel(&running).json(200)["status"], "cancelled");
    assert_eq!(restored.await_end(&waiting)["status"], "done");
}

#[test]
fn the_operator_removes_any_run_beside_a_live_server() {
    let server = Server::start(&[]);
    let ended = server.complete(&json!({"job": "solve", "input": "; unwanted"}));
    let kept = server.complete(&inputs::easy());
    let runs = json!({"runs": [id(&ended), id(&kept)]}).to_string();
    let comparison = server.send("POST", "/api/v1/comparisons", &[JSON], &runs).json(201);
    let (running, _) = server.occupy();
    let [waiting, twin] = [(); 2].map(|()| server.submit(&json!({"job": "solve", "input": ""})));

    assert_refused(operate(&server, &["remove", id(&kept), "mistaken"]), "`mistaken`");
    let link = format!("https://example.org/entail/r/{}?step=2", id(&ended));
    assert!(operate(&server, &["remove", &link, id(&waiting), id(&comparison)]).status.success());
    server.cancel(&running).json(200);
    assert_eq!(server.await_end(&twin)["status"], "done");
    let comparison = format!("/api/v1/comparisons/{}", id(&comparison));
    let statuses = [path(&ended), path(&waiting), comparison, path(&kept)];
    assert_eq!(statuses.map(|path| server.get(&path).status), [410, 410, 410, 200]);
    eventually(|| (server.metric("entail_runs_waiting") == 0.0).then_some(()));
}

#[test]
fn a_database_from_a_newer_version_is_refused_and_left_alone() {
    let mut server = Server::start(&[]);
    let run = server.complete(&inputs::easy());
    server.kill();
    let upgrade =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                   VALUES (9999, 'the future', true, x'', 0)";
    query(server.data.path(), upgrade);
    let contents = || fs::read(server.data.path().join("entail.sqlite")).unwrap();
    let before = contents();
    assert_refused(serve_command(&server.data).output().unwrap(), "newer version of Entail");
    assert_refused(operate(&server, &["remove", id(&run)]), "newer version of Entail");
    assert!(contents() == before);
}
