//! The databases of earlier releases, small and large.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use entail_api::{Job, Run};
use entail_present::prelude::*;
use serde_json::{Value, json};

use crate::database::{operate_in, query};
use crate::processes::eventually;
use crate::server::{Server, serve_command};

fn databases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/databases")
}

/// Whether `new` has all that `old` has. It may have more fields.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().all(|(key, it)| keeps(&new[key], it)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn the_databases_of_all_releases_still_open() {
    let files = fs::read_dir(databases()).unwrap().map(|entry| entry.unwrap().path());
    let mut jobs_of_this_release = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "sqlite")) {
        let server = Server::restored_from(&file);
        let links: Vec<Value> =
            serde_json::from_slice(&fs::read(file.with_extension("json")).unwrap()).unwrap();
        for link in links {
            let page = link["page"].as_str().unwrap();
            assert_eq!(server.get(page).status, if link["deleted"] == true { 410 } else { 200 });
            let Some(verdict) = link["verdict"].as_str() else { continue };
            let address = format!("/api/v1/runs/{}", &page[3..]);
            let stored = server.get(&address).json(200);
            let run: Run = serde_json::from_value(stored.clone()).expect(page);
            assert!(keeps(&json!(run), &stored), "{page} loses a field");
            assert_eq!(run.result.unwrap().headline().verdict, verdict, "{page}");
            assert_eq!(run.title, link["title"].as_str().unwrap_or_default());
            for form in ["file", "export.md"] {
                assert_eq!(server.get(&format!("{address}/{form}")).status, 200, "{page}");
            }
            if file.file_stem().is_some_and(|it| it == env!("CARGO_PKG_VERSION")) {
                jobs_of_this_release.push(run.request.job());
            }
        }
        server.assert_still_solves();
    }
    for job in Job::ALL {
        assert!(jobs_of_this_release.contains(job), "no {job:?}: see `cargo xtask fixture`");
    }
}

#[test]
fn a_large_database_of_0_1_0_is_upgraded_whole_in_spite_of_kills() {
    let data = tempfile::tempdir().unwrap();
    let (folder, file) = (data.path(), data.path().join("entail.sqlite"));
    fs::copy(databases().join("0.1.0.sqlite"), &file).unwrap();
    let growth = r#"
        PRAGMA journal_mode = WAL;
        CREATE TEMP TABLE real AS SELECT * FROM runs;
        WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 6000)
        INSERT INTO runs (id, job, status, token_sha256, created_ms, ended_ms, entail_version,
                z3_version, request, result)
            SELECT 'copy' || n, job, status, token_sha256, created_ms, ended_ms, entail_version,
                z3_version, json_set(request, '$.input', (request ->> 'input') || ' ' || n),
                iif(n % 1500 = 0, json_set(result, '$.notes', json_array(hex(zeroblob(2e6)))), result)
            FROM copies JOIN real ON real.rowid = n % (SELECT count(*) FROM real) + 1;
        INSERT INTO runs (id, job, status, token_sha256, created_ms, entail_version, z3_version, request)
            VALUES ('waiting', 'solve', 'running', x'', 1, '0.1.0', '',
                '{"job":"solve","input":"(check-sat)","options":{}}');
        INSERT INTO pending VALUES ('waiting', '192.0.2.1', 0, NULL, 1, 0);
        INSERT INTO imports VALUES ('waiting',
            '{"server":"","created_ms":1,"versions":{"entail":"","z3":""}}',
            '{"job":"solve","answers":["unsat"],"output":"unsat\n","checks":[],"time_ms":1,"solver_calls":1}');
        SELECT json_array(id, json(request), json(result)) FROM runs
            WHERE ended_ms NOT NULL AND (rowid % 37 = 0 OR id LIKE 'copy%00')"#;
    let before = query(folder, growth).split_off(1);
    assert!(operate_in(folder, &["remove", "copy1"]).status.success());
    assert!(!operate_in(folder, &["stats"]).status.success());
    let size_before = file.metadata().unwrap().len();

    let moved = || match &*query(folder, "SELECT name FROM sqlite_schema WHERE name = 'texts'") {
        [] => 0,
        _ => query(folder, "SELECT DISTINCT run_id FROM texts").len(),
    };
    for _ in 0..2 {
        let mut command = serve_command(&data);
        let mut server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let earlier = moved();
        eventually(|| (moved() > earlier).then_some(()));
        server.kill().unwrap();
        server.wait().unwrap();
        assert!(moved() < 6000, "the upgrade was not interrupted");
    }

    let mut server = Server::in_folder(data);
    for row in before {
        let (id, request, result): (String, Value, Value) = serde_json::from_str(&row).unwrap();
        let run = server.get(&format!("/api/v1/runs/{id}")).json(200);
        assert!(keeps(&run, &request) && run["result"] == result, "{id} has changed");
        let verdict =
            serde_json::from_value::<Run>(run).unwrap().result.unwrap().headline().verdict;
        assert!(
            server.get(&format!("/r/{id}")).text().contains(&format!("=\"{verdict}. ")),
            "{id}"
        );
    }
    let run = server.await_end(&json!({"id": "waiting"}));
    assert_eq!(run["result"]["answers"][0], "sat");
    assert_ne!(run["origin"]["standing"].as_str().unwrap(), "confirmed");
    assert_eq!(server.get("/r/copy1").status, 410);
    server.kill();
    let folder = server.data.path();
    assert_eq!(query(folder, "SELECT id FROM runs WHERE id LIKE 'copy%'").len(), 5999);
    assert_eq!(query(folder, "PRAGMA integrity_check; PRAGMA foreign_key_check"), ["ok"]);
    assert!(file.metadata().unwrap().len() < size_before / 4);
}
