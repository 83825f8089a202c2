//! Stores this release's database among those that every later release must open and show.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::server::{Server, id};

const DATABASE: &str = concat!("server/tests/databases/", env!("CARGO_PKG_VERSION"), ".sqlite");
const TITLE: &str = "Lecture 3: <b>façades</b> & 証明";

pub fn add(sh: &Shell, entail: &Path) -> Result<()> {
    ensure!(!sh.path_exists(DATABASE), "{DATABASE} exists, and is never replaced");
    let scratch = sh.create_temp_dir()?;
    let data = scratch.path();
    let server = Server::start(entail, data, &[])?;
    let client = &server.client;

    let (mut runs, mut links) = (Vec::new(), Vec::new());
    for (request, verdict) in [from_the_gallery(sh)?, beyond_the_gallery(sh)?].concat() {
        let run = client.complete(&request)?;
        let page = format!("/{}/{}", if run["job"] == "exercise" { 'x' } else { 'r' }, id(&run));
        links.push(json!({"page": page, "verdict": verdict}));
        runs.push(run);
    }
    client.change("PUT", &runs[0], "/caption", &json!({"title": TITLE, "notes": "Two\nlines."}))?;
    links[0]["title"] = TITLE.into();

    let file =
        serde_json::from_slice(&client.get(&format!("/api/v1/runs/{}/file", id(&runs[0])))?)?;
    let import = client.post("/api/v1/imports?wait=true", &file)?;
    let page = format!("/r/{}", id(&import));
    links.push(json!({"page": page, "verdict": links[0]["verdict"], "title": TITLE}));

    let comparison = json!({"runs": [id(&runs[0]), id(&import)], "title": "Here and there"});
    let stored = client.post("/api/v1/comparisons", &comparison)?;
    links.push(json!({"page": format!("/c/{}", id(&stored)), "title": stored["title"]}));

    let deleted = client.complete(&json!({"job": "solve", "input": ""}))?;
    client.change("DELETE", &deleted, "", &Value::Null)?;
    links.push(json!({"page": format!("/r/{}", id(&deleted)), "deleted": true}));

    let list = Path::new(DATABASE).with_extension("json");
    sh.write_file(list, serde_json::to_string_pretty(&links)? + "\n")?;
    Ok(cmd!(sh, "{entail} backup {DATABASE} --data {data}").run()?)
}

/// The first example of each job, language and verdict.
fn from_the_gallery(sh: &Shell) -> Result<Vec<(Value, Value)>> {
    let gallery: Vec<Value> = serde_json::from_str(&sh.read_file("examples/gallery.json")?)?;
    let (mut kinds, mut chosen) = (HashSet::new(), Vec::new());
    for example in &gallery {
        let files = example["files"].as_array().context("an example has no files")?;
        let files: Vec<_> = files.iter().filter_map(Value::as_str).map(Path::new).collect();
        if kinds.insert((&example["job"], files[0].extension(), &example["verdict"])) {
            let mut request = json!({"job": example["job"], "options": example["options"]});
            let second = if example["job"] == "mpa" { "predicates" } else { "other" };
            for (field, file) in ["input", second].into_iter().zip(files) {
                request[field] = sh.read_file(Path::new("examples").join(file))?.into();
            }
            chosen.push((request, example["verdict"].clone()));
        }
    }
    Ok(chosen)
}

/// Exercises, recordings and an error.
fn beyond_the_gallery(sh: &Shell) -> Result<Vec<(Value, Value)>> {
    let (formula, lustre) = ("x >= 3 || x >= 5", sh.read_file("examples/verify/counter.lus")?);
    let exercise = |answers: &[&str]| {
        let exercise = json!({"kind": "shorter", "shorter_than": 8, "answers": answers});
        json!({"job": "exercise", "input": formula, "exercise": exercise})
    };
    let recorded = |engine| json!({"job": "verify", "input": lustre, "options": {"engine": engine, "record": true}});
    let requests = [
        (exercise(&[]), "Exercise"),
        (exercise(&["x >= 3"]), "Correct"),
        (exercise(&["x >= 5"]), "Not equivalent"),
        (recorded("pdr"), "Unsafe"),
        (recorded("k-induction"), "Unsafe"),
        (json!({"job": "simplify", "input": formula, "options": {"record": true}}), "Equivalent"),
        (json!({"job": "solve", "input": "(assert y)"}), "Bad input"),
    ];
    Ok(requests.map(|(request, verdict)| (request, verdict.into())).into())
}
