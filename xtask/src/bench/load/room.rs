//! What large results take of the server's memory and of its disk.

use std::path::Path;
use std::thread;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use xshell::Shell;

use crate::server::{Server, id, peak_bytes};

const OPENS: usize = 30;
const POSTS: usize = 101;
const WIDE_NODE: &str =
    "node m(a:int^5000) returns(ok:bool); var c:int; let c=0->pre c+1; ok=c<200; tel";

pub fn run(sh: &Shell, entail: &Path) -> Result<()> {
    // 4 MB of output beside 8 MB of input, all of which the run's JSON holds.
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = (0..4_000_000).map(|_| random.alphanumeric()).collect();
    let echo = json!({"job": "solve", "input": format!("(echo \"{noise}\") ;{noise}")});
    let wide = json!({"job": "verify", "input": WIDE_NODE});
    for (name, mut request) in [("a node with 5,000 inputs", wide), ("a script of 8 MB", echo)] {
        request["options"] = json!({"timeout": 60});
        memory(sh, entail, name, &request)?;
    }
    let (line, lines, all) = (&noise[..2000], "line ".repeat(4), "lines ".repeat(470));
    let script = format!(
        "(define-fun line () String \"{line}\") (define-fun lines () String (str.++ {lines}))
         (check-sat) (get-value ({all}))"
    );
    let verbose = json!({"job": "solve", "input": script});
    for query in ["", "&fresh=true"] {
        disk(sh, entail, &verbose, query)?;
    }
    Ok(())
}

fn memory(sh: &Shell, entail: &Path, name: &str, request: &Value) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let server = Server::start(entail, scratch.path(), &[])?;
    let run = server.client.complete(request)?;
    ensure!(run["status"] == "done", "the server answered {run}");
    let stored = peak_bytes(server.pid())?;
    let routes = [format!("/r/{}", id(&run)), format!("/api/v1/runs/{}", id(&run))];
    let sizes: Result<Vec<_>> = thread::scope(|scope| {
        let client = &server.client;
        let open = |route| scope.spawn(move || client.get(route).map(|body| body.len()));
        let opens: Vec<_> =
            routes.iter().map(String::as_str).cycle().take(2 * OPENS).map(open).collect();
        opens.into_iter().map(|it| it.join().map_err(|_| anyhow!("a client panicked"))?).collect()
    });
    let [size, stored, opened] =
        [sizes?[1] as f64, stored, peak_bytes(server.pid())?].map(|bytes| bytes / 1e6);
    println!(
        "{name}: a run of {size:.2} MB; the server's peak is {stored:.0} MB once it is stored, \
         and {opened:.0} MB after {OPENS} opens of page and JSON at once"
    );
    Ok(())
}

fn disk(sh: &Shell, entail: &Path, request: &Value, query: &str) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let server = Server::start(entail, scratch.path(), &[])?;
    let size = || -> u64 {
        let files = ["entail.sqlite", "entail.sqlite-wal"].map(|name| scratch.path().join(name));
        files.iter().flat_map(|file| file.metadata()).map(|it| it.len()).sum()
    };
    let (before, mut printed) = (size(), 0);
    for _ in 0..POSTS {
        let run = server.client.post(&format!("/api/v1/runs?wait=true{query}"), request)?;
        printed += run["result"]["output"].as_str().map_or(0, str::len);
    }
    let [printed, added] = [printed as f64, size() as f64 - before as f64].map(|it| it / 1e6);
    println!("{POSTS} posts{query} print {printed:.0} MB, and add {added:.2} MB with the log");
    Ok(())
}
