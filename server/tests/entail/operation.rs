//! Settings, the log, and serving under a base path.

use std::fs;

use serde_json::{Value, json};

use crate::inputs;
use crate::server::{JSON, Server, entail, id, path};

#[test]
fn every_flag_has_a_variable_and_wins_over_it() {
    let help = entail().args(["serve", "--help"]).output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let flags = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    assert!(flags.clone().count() > 15, "{help}");
    for flag in flags {
        let variable = format!("[env: ENTAIL_{}", flag.to_uppercase().replace('-', "_"));
        assert!(help.contains(&variable), "--{flag} has no variable");
    }
    // The server is started with `--listen`.
    let server = Server::with_environment(&[("ENTAIL_MAX_TIMEOUT", "7"), ("ENTAIL_LISTEN", "?")]);
    assert!(server.post(&inputs::hard(8.0)).text().contains("at most 7 s"));
}

#[test]
fn the_log_is_json_and_has_no_user_s_text() {
    let server =
        Server::with_environment(&[("ENTAIL_LOG_FORMAT", "json"), ("ENTAIL_LOG_LEVEL", "debug")]);
    let runs = [
        json!({"job": "simplify", "input": "private > 0 && private > 1 // private"}),
        json!({"job": "solve", "input": "(assert private)"}),
        json!({"job": "solve", "input": "(set-logic private) (set-option :private 1) (check-sat)"}),
        json!({"job": "verify", "input": "int main() { private(); }"}),
    ]
    .map(|request| server.complete(&request));
    let token = runs[0]["token"].as_str().unwrap();
    let headers = [JSON, ("authorization", &format!("Bearer {token}")), ("user-agent", "private")];
    let caption = format!("{}/caption", path(&runs[0]));
    server.send("PUT", &caption, &headers, r#"{"title": "private"}"#).json(200);
    server.send("POST", "/api/v1/imports", &headers, r#"{"format": "private"}"#).json(400);
    server.post(&json!({"job": "private"})).json(400);
    for address in ["/private", "/r/private", "/api/v1/qr.svg?page=/private"] {
        server.get(address);
    }

    let log = fs::read_to_string(server.data.path().join("log")).unwrap();
    for secret in runs.iter().map(id).chain(["private", token]) {
        assert!(!log.contains(secret), "{log}");
    }
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let has = |field: &str, value: &str| lines.iter().any(|line| line[field] == value);
    assert!(has("message", "ended") && has("route", "/api/v1/runs/{id}/caption"), "{log}");
}

#[test]
fn every_address_that_is_given_out_has_the_base_path() {
    let server = Server::start(&["--base-path", "/tools/entail/"]);
    let get = |path: &str| server.get(&format!("/tools/entail{path}"));
    let body = inputs::easy().to_string();
    let created = server.send("POST", "/tools/entail/api/v1/runs?wait=true", &[JSON], &body);
    let run = created.json(200);
    assert_eq!(server.get(created.header("location")).json(200)["id"], run["id"]);

    let link = format!("http://{}/tools/entail/r/{}", server.address(), id(&run));
    assert!(get(&format!("{}/export.md", path(&run))).text().contains(&link));
    let file = get(&format!("{}/file", path(&run))).json(200);
    assert_eq!(file["server"], format!("{}/tools/entail", server.address()));
    assert_eq!(get("/api/v1/openapi.json").json(200)["servers"], json!([{"url": "/tools/entail"}]));
    for page in ["", "/", "/lessons", &format!("/r/{}", id(&run))] {
        let html = get(page).text();
        assert!(
            html.contains("src=\"/tools/entail/assets/app.js\"") && !html.contains("\"/assets")
        );
    }
    assert!(get(&format!("/r/{}", id(&run))).text().contains("solve: Satisfiable"));

    assert_eq!((get("/healthz").status, server.get("/healthz").status), (200, 200));
    assert!(server.get("/").text().contains("<title>Entail</title>"));
    for outside in [&*path(&run), "/metrics", "/tools/entailed", "/tools/entail/none"] {
        server.get(outside).json(404);
    }
}
