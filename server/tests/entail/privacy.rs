//! Who can read the data, what a deletion leaves behind, and who is served.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use crate::database::{assert_refused, operate};
use crate::inputs::{self, noise};
use crate::processes::eventually;
use crate::server::{JSON, Server, assert_error, entail, id, path};

fn files(folder: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Samples of all that is stored for the run, in the form in which it is stored.
async fn traces_of(database: &mut SqliteConnection, run: &str) -> Vec<Vec<u8>> {
    let query = "SELECT substr(zstd, length(zstd) / 2, 16) FROM texts JOIN pieces ON id = piece_id
                     WHERE run_id = ?1
                 UNION ALL SELECT CAST(title AS BLOB) FROM captions WHERE run_id = ?1";
    sqlx::query_scalar(query).bind(run).fetch_all(database).await.unwrap()
}

/// Another process reads, since closing a file here would drop this one's locks on the database.
fn count_on_disk(server: &Server, traces: &[Vec<u8>]) -> usize {
    let files = files(server.data.path()).filter(|file| !file.ends_with("reserve"));
    let bytes = std::process::Command::new("cat").args(files).output().unwrap().stdout;
    traces.iter().filter(|trace| memchr::memmem::find(&bytes, trace).is_some()).count()
}

#[test]
fn the_data_is_its_owner_s_alone_even_if_it_was_not() {
    let mut server = Server::start(&[]);
    let folder = server.data.path().to_owned();
    for _ in 0..2 {
        server.assert_still_solves();
        assert!(folder.join("entail.sqlite-wal").exists());
        server.kill();
        for path in files(&folder).chain([folder.clone()]) {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
        server.start_again();
    }
}

#[tokio::test]
async fn deleted_text_leaves_every_file_or_the_operator_is_told() {
    let server = Server::start(&[]);
    let [at_once, later, removed] = [1, 2, 3].map(|seed| {
        let input = format!("(echo \"{}\")", noise(seed, 300_000));
        let run = server.complete(&json!({"job": "solve", "input": input}));
        let token = format!("Bearer {}", run["token"].as_str().unwrap());
        let (route, title) = (format!("{}/caption", path(&run)), json!({"title": noise(seed, 30)}));
        server
            .send("PUT", &route, &[JSON, ("authorization", &token)], &title.to_string())
            .json(200);
        run
    });
    let url = format!("sqlite:{}", server.data.path().join("entail.sqlite").display());
    let mut database = SqliteConnection::connect(&url).await.unwrap();
    let of_first = traces_of(&mut database, id(&at_once)).await;
    assert!(count_on_disk(&server, &of_first) > 4);
    assert_eq!((server.delete(&at_once).status, count_on_disk(&server, &of_first)), (204, 0));

    // A reader, as a backup is, keeps the old state on the disk.
    let mut reading = database.begin().await.unwrap();
    let mut traces = traces_of(&mut reading, id(&later)).await;
    traces.extend(traces_of(&mut reading, id(&removed)).await);
    assert_eq!(server.delete(&later).status, 204);
    assert_refused(operate(&server, &["remove", id(&removed)]), "still on the disk");
    assert_eq!(server.get(&path(&removed)).status, 410);
    server.assert_still_solves();
    assert!(count_on_disk(&server, &traces) > 0);
    reading.rollback().await.unwrap();
    eventually(|| (count_on_disk(&server, &traces) == 0).then_some(()));
    assert!(operate(&server, &["remove", id(&removed)]).status.success());
}

#[test]
fn a_server_for_this_machine_answers_only_to_local_names() {
    let (local, proxied) = (Server::start(&[]), Server::start(&["--trusted-proxy", "127.0.0.1"]));
    let body = inputs::easy().to_string();
    for (method, route) in [("POST", "/api/v1/runs"), ("GET", "/metrics"), ("GET", "/")] {
        let send =
            |server: &Server, host| server.send(method, route, &[JSON, ("host", host)], &body);
        assert_error(&send(&local, "entail.test:8080").json(403), "input", "--trusted-proxy");
        assert!(send(&local, "localhost:8080").status < 300);
        assert!(send(&proxied, "entail.test:8080").status < 300);
    }
}

#[test]
fn without_seccomp_only_this_machine_is_served_unless_the_operator_allows_more() {
    // What this thread starts from now on finds no seccomp in the kernel.
    let (rules, lacking) =
        (BTreeMap::from([(libc::SYS_seccomp, Vec::new())]), SeccompAction::Errno(38));
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, lacking, architecture).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();

    let data = tempfile::tempdir().unwrap();
    for flags in [["0.0.0.0:0"].as_slice(), &["127.0.0.1:0", "--trusted-proxy", "127.0.0.1"]] {
        let mut serve = entail();
        serve.args(["serve", "--data"]).arg(data.path()).arg("--listen").args(flags);
        assert_refused(serve.output().unwrap(), "without seccomp");
    }
    Server::start(&[]).assert_still_solves();
    Server::start(&["--trusted-proxy", "127.0.0.1", "--allow-unsandboxed"]).assert_still_solves();
}
