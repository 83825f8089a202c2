//! How long a link takes to open with many stored runs, against few.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Problem, open_link, percentile, show};
use crate::server::Server;

const FEW: usize = 1000;
const REAL_RUNS: usize = 20;
/// Python is needed for the build anyway, and brings SQLite.
const RUN_SQL: &str = "import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
for statement in sys.argv[2:]:
    for row in database.execute(statement): print(*row)";

pub fn run(sh: &Shell, entail: &Path, many: usize) -> Result<()> {
    let (small, large) = (sh.create_temp_dir()?, sh.create_temp_dir()?);
    let mut servers = Vec::new();
    for (data, count) in [(small.path(), FEW), (large.path(), many)] {
        let ids = fill(sh, entail, data, count)?;
        servers.push((Server::start(entail, data, &[])?, ids));
    }
    for pass in ["first opened, from the disk", "opened again"] {
        let mut ms = [Vec::new(), Vec::new()];
        for link in 0..FEW {
            for ((server, ids), ms) in servers.iter().zip(&mut ms) {
                ms.push(open_link(&server.client, &ids[link % ids.len()])?);
            }
        }
        show(&format!("{FEW} runs, {pass}"), &ms[0]);
        show(&format!("{many} runs, {pass}"), &ms[1]);
        println!("ratio of the medians: {:.2}", percentile(&ms[1], 50) / percentile(&ms[0], 50));
    }
    Ok(())
}

/// Copies a few real runs under random ids, and returns a random sample of these.
fn fill(sh: &Shell, entail: &Path, data: &Path, count: usize) -> Result<Vec<String>> {
    let server = Server::start(entail, data, &[])?;
    for number in 0..REAL_RUNS {
        server.client.complete(&Problem::new(number).request)?;
    }
    drop(server);
    let columns = "job, status, token_sha256, created_ms, ended_ms, entail_version, z3_version, \
        headline";
    let statements = [
        "PRAGMA cache_size = -200000".to_string(),
        format!("CREATE TEMP TABLE real AS SELECT id, {columns} FROM runs"),
        format!(
            "WITH RECURSIVE copies(n) AS
                 (SELECT {REAL_RUNS} UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {count})
             INSERT INTO runs (id, {columns})
             SELECT substr(lower(hex(randomblob(13))), 2), {columns}
             FROM copies JOIN real ON real.rowid = n % {REAL_RUNS} + 1"
        ),
        format!(
            "INSERT INTO texts SELECT runs.id, part, position, piece_id
             FROM runs JOIN real ON real.rowid = (runs.rowid - 1) % {REAL_RUNS} + 1
                 JOIN texts ON run_id = real.id
             WHERE runs.rowid > {REAL_RUNS}"
        ),
        format!("SELECT id FROM runs ORDER BY random() LIMIT {FEW}"),
    ];
    let file = data.join("entail.sqlite");
    let ids = cmd!(sh, "python3 -c {RUN_SQL} {file} {statements...}").quiet().read()?;
    // Takes the file out of the kernel's cache.
    cmd!(sh, "dd of={file} oflag=nocache conv=notrunc,fdatasync count=0 status=none")
        .quiet()
        .run()?;
    println!("{count} runs take {:.0} MB", file.metadata()?.len() as f64 / 1e6);
    Ok(ids.lines().map(String::from).collect())
}
