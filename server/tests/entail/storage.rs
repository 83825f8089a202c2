//! What runs take of the disk, the limits on that, and a disk that is really full.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::database::{assert_refused, operate, query};
use crate::inputs::{self, noise};
use crate::processes::eventually;
use crate::server::{JSON, Reply, Server, assert_error, id, path};

/// A file system of 24 MiB, in a namespace that lasts as long as this.
struct SmallDisk {
    holder: Child,
    folder: tempfile::TempDir,
}

impl SmallDisk {
    fn new() -> SmallDisk {
        let folder = tempfile::tempdir().unwrap();
        let script = r#"mount -t tmpfs -o size=24m none "$0" && echo mounted && read -r _"#;
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(folder.path());
        let mut holder = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "this test needs user namespaces");
        SmallDisk { holder, folder }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--mount", "--preserve-credentials", "--target"]);
        command.arg(self.holder.id().to_string()).arg(program);
        command
    }

    fn entail(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_entail"));
        command.args(arguments).arg("--data").arg(self.folder.path().join("data"));
        command
    }

    fn serve(&self) -> Server {
        Server::of_command(self.entail(&["serve", "--listen", "127.0.0.1:0", "--workers", "1"]))
    }

    /// As another program on the machine might.
    fn fill(&self) {
        let mut filler = self.command("sh");
        filler.args(["-c", r#"cat /dev/zero >> "$0/filler""#]).arg(self.folder.path());
        assert!(String::from_utf8(filler.output().unwrap().stderr).unwrap().contains("space"));
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        self.holder.kill().unwrap();
        self.holder.wait().unwrap();
    }
}

/// It takes three quarters of its size once it is compressed.
fn bulky(seed: u64, bytes: usize) -> Value {
    json!({"job": "solve", "input": format!(";{}", noise(seed, bytes))})
}

/// Returns the runs that were taken, and the refusal.
fn post_until_refused(server: &Server, bytes: usize) -> (Vec<Value>, Reply) {
    let mut runs = Vec::new();
    loop {
        let reply = server.post(&bulky(runs.len() as u64, bytes));
        if reply.status != 202 {
            return (runs, reply);
        }
        runs.push(reply.json(202));
        server.await_end(&runs[runs.len() - 1]);
    }
}

fn statistics(server: &Server) -> Value {
    serde_json::from_slice(&operate(server, &["stats", "--json"]).stdout).unwrap()
}

#[test]
fn a_text_is_stored_once_and_goes_with_the_last_run_that_has_it() {
    let server = Server::start(&[]);
    let fresh = |request: &Value| {
        let route = "/api/v1/runs?wait=true&fresh=true";
        server.send("POST", route, &[JSON], &request.to_string()).json(200)
    };
    let [first, second] = [(); 2].map(|()| fresh(&bulky(1, 1_000_000)));
    let [printed, _] = [(); 2].map(|()| fresh(&inputs::verbose()));
    assert!(printed["result"]["output"].as_str().unwrap().len() > 3_000_000);
    let all = statistics(&server);
    assert!(all["text_bytes"].as_u64() > Some(8_000_000), "{all}");
    assert!((700_000..800_000).contains(&all["stored_bytes"].as_u64().unwrap()), "{all}");
    assert_eq!((&all["runs"], &all["jobs"][0]["runs"]), (&json!(4), &json!(4)));
    let shown = String::from_utf8(operate(&server, &["stats"]).stdout).unwrap();
    assert!(shown.contains("4 runs") && shown.contains(id(&first)), "{shown}");

    assert_eq!(server.delete(&first).status, 204);
    assert_eq!(server.get(&path(&second)).json(200)["input"], first["input"]);
    assert_eq!(server.delete(&second).status, 204);
    assert!(statistics(&server)["file_bytes"].as_u64() < Some(200_000));
    assert_eq!(server.get(&path(&printed)).json(200)["result"], printed["result"]);
}

#[test]
fn an_address_has_a_daily_allowance() {
    let server = Server::start(&["--daily-allowance", "1", "--trusted-proxy", "127.0.0.1"]);
    let (runs, refusal) = post_until_refused(&server, 400_000);
    assert_eq!(runs.len(), 3);
    assert_error(&refusal.json(429), "limit", "as much as it may in one day");
    assert!((1..=86_401).contains(&refusal.header("retry-after").parse().unwrap()));
    let (elsewhere, body) = (("x-forwarded-for", "192.0.2.1"), bulky(9, 400_000).to_string());
    server.send("POST", "/api/v1/runs", &[JSON, elsewhere], &body).json(202);

    // Results count too. The reason is stored in place of one that does not fit.
    let echo = json!({"job": "solve", "input": format!("(echo \"{}\")", noise(10, 600_000))});
    let (route, echo) = ("/api/v1/runs?wait=true", echo.to_string());
    let run = server.send("POST", route, &[JSON, elsewhere], &echo).json(200);
    assert_error(&run["result"], "limit", "could not be stored, because your address");
}

#[test]
fn the_operator_s_cap_refuses_runs_until_one_is_deleted() {
    let server = Server::start(&["--max-storage", "1"]);
    assert_eq!(server.get("/readyz").text(), "ok\n");
    let (runs, refusal) = post_until_refused(&server, 60_000);
    assert!((15..23).contains(&runs.len()), "{}", runs.len());
    for refusal in [refusal, server.get("/readyz")] {
        assert_error(&refusal.json(503), "internal", "the size that its operator allows");
    }
    assert!(server.get("/status").text().contains("the size that its operator allows"));
    assert_eq!((server.get("/healthz").status, server.get(&path(&runs[0])).status), (200, 200));
    runs[..2].iter().for_each(|run| assert_eq!(server.delete(run).status, 204));
    assert_eq!(server.get("/readyz").status, 200);
    server.assert_still_solves();
}

#[test]
fn a_disk_that_runs_have_filled_takes_a_new_one_after_a_deletion() {
    let disk = SmallDisk::new();
    let server = disk.serve();
    let (runs, refusal) = post_until_refused(&server, 2_000_000);
    assert!(runs.len() >= 10, "{}", runs.len());
    assert_error(&refusal.json(503), "internal", "may be full");
    assert_eq!(server.delete(&runs[0]).status, 204);
    assert_eq!(server.complete(&bulky(99, 2_000_000))["status"], "done");
    assert_eq!(server.get(&path(&runs[1])).json(200)["input"], runs[1]["input"]);
}

#[test]
fn a_disk_that_something_else_has_filled_lets_runs_be_deleted_and_made() {
    let disk = SmallDisk::new();
    let mut server = disk.serve();
    let runs = [(1, 10), (2, 6_000_000), (3, 10), (4, 10), (5, 10)]
        .map(|(seed, bytes)| server.complete(&bulky(seed, bytes)));
    let (unended, _) = server.occupy();
    for run in [&runs[0], &unended, &runs[1]] {
        // The second time takes what the server has gained by emptying its log.
        for _ in 0..2 {
            disk.fill();
            server.get("/readyz");
        }
        assert_error(&server.get("/readyz").json(503), "internal", "may be full");
        assert_eq!(server.post(&inputs::easy()).status, 503);
        assert_eq!((server.delete(run).status, server.get(&path(run)).status), (204, 410));
        assert_eq!(server.post(&inputs::easy()).status, 202);
    }
    server.assert_still_solves();

    // The operator's command and a new server also find room.
    server.kill();
    disk.fill();
    assert!(disk.entail(&["remove", id(&runs[2])]).output().unwrap().status.success());
    disk.fill();
    let server = disk.serve();
    assert_eq!(runs.map(|run| server.get(&path(&run)).status), [410, 410, 410, 200, 200]);
}

#[test]
fn runs_that_are_only_in_the_log_do_not_use_up_the_reserve() {
    let disk = SmallDisk::new();
    let server = disk.serve();
    // A reader, as a backup is, keeps more in the log than the reserve has room for.
    let script = "import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1] + '/data/entail.sqlite')
print(database.execute('BEGIN').execute('SELECT count(*) FROM runs').fetchall(), flush=True)
sys.stdin.read()
os._exit(0)";
    let mut reader = disk.command("python3");
    reader.args(["-c", script]).arg(disk.folder.path());
    let mut reader = reader.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(reader.stdout.take().unwrap()).lines().next().is_some());
    let runs = [1, 2].map(|seed| server.complete(&bulky(seed, 3_000_000)));
    assert!(reader.wait().unwrap().success());
    disk.fill();
    assert_eq!(runs.map(|run| server.delete(&run).status), [204, 204]);
    assert_eq!(server.complete(&bulky(3, 2_000_000))["status"], "done");
}

#[test]
fn an_upgrade_without_room_is_not_begun() {
    let disk = SmallDisk::new();
    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.sqlite");
    let shell = |script: &str| {
        let mut shell = disk.command("sh");
        assert!(
            shell.args(["-c", script, old]).arg(disk.folder.path()).status().unwrap().success()
        );
    };
    shell(
        r#"cd "$1" && mkdir data && cp "$0" data/entail.sqlite && head -c 24500000 /dev/zero > big"#,
    );
    assert_refused(disk.entail(&["serve", "--listen", "127.0.0.1:0"]).output().unwrap(), "2 MB");
    shell(r#"! grep -q piece_id "$1"/data/* && rm "$1/big""#);
    disk.serve().assert_still_solves();
}

#[test]
fn a_database_that_has_no_room_to_be_written_anew_is_served_as_it_is() {
    let mut roomy = Server::start(&[]);
    let runs: Vec<Value> = (0..9).map(|seed| roomy.complete(&bulky(seed, 2_000_000))).collect();
    roomy.kill();
    query(roomy.data.path(), "PRAGMA auto_vacuum = NONE; VACUUM");
    let disk = SmallDisk::new();
    let mut copy = disk.command("cp");
    copy.arg("-r").arg(roomy.data.path()).arg(disk.folder.path().join("data"));
    std::fs::remove_file(roomy.data.path().join("reserve")).unwrap();
    assert!(copy.status().unwrap().success());

    let server = disk.serve();
    assert!(server.get(&path(&runs[0])).json(200)["input"] == runs[0]["input"]);
    let file_bytes = || {
        let output = disk.entail(&["stats", "--json"]).output().unwrap().stdout;
        serde_json::from_slice::<Value>(&output).unwrap()["file_bytes"].as_u64().unwrap()
    };
    runs[1..].iter().for_each(|run| assert_eq!(server.delete(run).status, 204));
    server.assert_still_solves();
    assert!(file_bytes() > 12_000_000);
    drop(server);
    let server = disk.serve();
    eventually(|| (file_bytes() < 3_000_000).then_some(()));
    assert!(server.get(&path(&runs[0])).json(200)["input"] == runs[0]["input"]);
}

#[test]
fn links_expire_only_if_the_operator_asks() {
    let mut server = Server::start(&[]);
    let [old, young] = [1, 2].map(|seed| server.complete(&bulky(seed, 10)));
    assert!(old["expires_ms"].is_null());
    let runs = json!({"runs": [id(&old), id(&young)]}).to_string();
    let comparison = server.send("POST", "/api/v1/comparisons", &[JSON], &runs).json(201);
    let links = [path(&old), format!("/api/v1/comparisons/{}", id(&comparison)), path(&young)];
    server.kill();
    let ageing = "DROP TRIGGER ended_runs_are_immutable;
                  UPDATE comparisons SET created_ms = created_ms - 31 * 86400000;
                  UPDATE runs SET created_ms = created_ms - iif(rowid = 1, 31, 29) * 86400000";
    query(server.data.path(), ageing);

    server.start_again();
    server.assert_still_solves();
    assert_eq!(links.each_ref().map(|link| server.get(link).status), [200, 200, 200]);
    server.kill();
    server.start_again_with(&["--expire-after", "30"]);
    let statuses = || links.each_ref().map(|link| server.get(link).status);
    eventually(|| (statuses() == [410, 410, 200]).then_some(()));
    let expires = young["created_ms"].as_i64().unwrap() + 86_400_000;
    assert_eq!(server.get(&path(&young)).json(200)["expires_ms"], expires);
}
