//! What keeps users from one another, from the operator's secrets, and from other sites.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use serde_json::{Value, json};

use crate::inputs;
use crate::processes::status;
use crate::server::{JSON, Server, assert_error, id, path};

/// A process's arguments, environment and writable memory.
fn contents(process: u32) -> Vec<Vec<u8>> {
    let file = |name| format!("/proc/{process}/{name}");
    let memory = File::open(file("mem")).unwrap();
    let maps = fs::read_to_string(file("maps")).unwrap();
    // A thread's stack is large and nearly empty, and is used from its end.
    let regions = maps.lines().filter(|line| line.contains(" rw-p ")).filter_map(|line| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
        let start = if end - start >= 128 << 20 { end - (1 << 20) } else { start };
        let mut bytes = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut bytes, start).ok().map(|()| bytes)
    });
    regions.chain(["cmdline", "environ"].map(|name| fs::read(file(name)).unwrap())).collect()
}

fn holds(contents: &[Vec<u8>], text: &str) -> bool {
    contents.iter().any(|bytes| memchr::memmem::find(bytes, text.as_bytes()).is_some())
}

#[test]
fn a_worker_holds_no_secret_and_nothing_of_another_run() {
    let (key, name) = ("the-operator-s-key", "someone_else_s_name");
    let server = Server::with_environment(&[
        ("ENTAIL_LLM_PROVIDER", "openai"),
        ("ENTAIL_LLM_MODEL", "never-asked"),
        ("ENTAIL_LLM_ENDPOINT", "http://127.0.0.1:0"),
        ("ENTAIL_LLM_KEY", key),
    ]);
    let earlier = server.complete(&json!({"job": "simplify", "input": format!("{name} > 0")}));
    let (run, _) = server.occupy();
    server.events(&run).find(|event| event["progress"]["partial"].is_object()).unwrap();
    let worker = server.worker();
    let parent = status(worker, "PPid").unwrap().parse().unwrap();
    let (parents, workers) = (contents(parent), contents(worker));
    let folder = server.data.path().to_str().unwrap();

    assert!(holds(&parents, key) && holds(&parents, folder) && holds(&workers, "p19h18"));
    let tokens = [&earlier, &run].map(|run| run["token"].as_str().unwrap());
    for secret in [key, folder, name, id(&earlier), id(&run), tokens[0], tokens[1]] {
        assert!(!holds(&workers, secret), "{secret}");
    }
    let filters = status(worker, "Seccomp_filters");
    for thread in fs::read_dir(format!("/proc/{worker}/task")).unwrap() {
        let thread = thread.unwrap().file_name().to_str().unwrap().parse().unwrap();
        assert_eq!(status(thread, "Seccomp_filters"), filters);
    }
}

#[test]
fn a_run_leaves_no_state_for_the_next() {
    let server = Server::start(&[]);
    let output = |script: &str| {
        server.complete(&json!({"job": "solve", "input": script}))["result"]["output"].clone()
    };
    let probe = "(declare-const x Real) (assert (= (* 4 x) 1)) (check-sat) (get-value (x))";
    for meddling in [
        "(set-option :pp.decimal true)",
        "(set-option :rlimit 1)",
        "(set-option :print-success true)",
        "(set-option :global-declarations true) (push) (define-const x Real 7.0)",
        "(assert false)",
    ] {
        // The comment keeps the server from sharing an earlier result.
        let clean = json!("sat\n((x (/ 1.0 4.0)))\n");
        assert_ne!(output(&format!("{meddling} {probe}")), clean);
        assert_eq!(output(&format!("{probe} ; after {meddling}")), clean);
    }
}

#[test]
fn what_is_not_a_page_may_load_nothing_and_cannot_be_framed() {
    let server = Server::start(&[]);
    let run = path(&server.complete(&inputs::easy()));
    let of_run = ["", "/events", "/file", "/export.svg", "/export.md", "/export.tex", "/cancel"];
    let others = [
        "/api/v1/qr.svg?page=/",
        "/api/v1/openapi.json",
        "/api/v1/runs/none",
        "/assets/icon.svg",
        "/assets/index.html",
        "/embed",
        "/healthz",
        "/metrics",
    ];
    for address in of_run.map(|end| run.clone() + end).into_iter().chain(others.map(String::from)) {
        let reply = server.get(&address);
        assert_eq!(
            reply.header("content-security-policy"),
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "{address}"
        );
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
    }
}

/// Each method and path in the schema that is not for reading.
fn changing_routes(schema: &Value) -> Vec<(String, &str)> {
    let paths = schema["paths"].as_object().unwrap().iter();
    let routes = paths.flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| (method.to_uppercase(), &**path))
    });
    routes.filter(|(method, _)| method != "GET").collect()
}

#[test]
fn no_route_changes_anything_for_another_site() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1"]);
    let (run, _) = server.occupy();
    let token = format!("Bearer {}", run["token"].as_str().unwrap());
    let schema = server.get("/api/v1/openapi.json").json(200);
    let routes = changing_routes(&schema);
    assert!(routes.len() >= 8, "{routes:?}");
    let body = inputs::easy().to_string();
    let send = |method: &str, route: &str, header| {
        let headers = [JSON, ("host", "entail.test"), ("authorization", &token), header];
        server.send(method, &route.replace("{id}", id(&run)), &headers, &body)
    };
    for (method, route) in routes {
        for header in [
            ("sec-fetch-site", "cross-site"),
            ("sec-fetch-site", "same-site"),
            ("origin", "https://other.test"),
            ("origin", "http://entail.test:81"),
            ("origin", "null"),
        ] {
            assert_error(&send(&method, route, header).json(403), "input", "another site");
        }
        let asked = send("OPTIONS", route, ("origin", "https://other.test"));
        assert_eq!((asked.status, asked.header("access-control-allow-origin")), (405, ""));
    }
    assert_eq!(server.get(&path(&run)).json(200)["status"], "running");
    for own in [("sec-fetch-site", "same-origin"), ("origin", "https://entail.test")] {
        send("POST", "/api/v1/runs", own).json(202);
    }
}
