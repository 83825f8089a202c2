//! The page and its files. These need `cargo xtask frontend` to have run.

use std::fs;
use std::path::Path;

use crate::inputs;
use crate::server::{Server, id};

fn built(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/site").join(name);
    fs::read(path).unwrap_or_else(|_| panic!("no {name}; run `cargo xtask frontend`"))
}

#[test]
fn every_page_is_the_index_and_only_embeds_can_be_framed() {
    let server = Server::start(&[]);
    let run = server.submit(&inputs::easy());
    let id = id(&run);
    for (path, status, ancestors) in [
        ("/", 200, "'none'"),
        (&format!("/compare?runs={id},{id}"), 200, "'none'"),
        (&format!("/r/{id}"), 200, "'none'"),
        (&format!("/x/{id}"), 200, "'none'"),
        ("/lessons", 200, "'none'"),
        ("/c/none", 404, "'none'"),
        (&format!("/embed/{id}"), 200, "*"),
        ("/r/none", 404, "'none'"),
        ("/embed/none", 404, "*"),
    ] {
        let reply = server.get(path);
        assert_eq!(reply.status, status, "{path}");
        let index = String::from_utf8(built("index.html")).unwrap();
        let (before, after) = index.split_once("<title>Entail</title>").unwrap();
        assert!(reply.text().starts_with(before) && reply.text().ends_with(after), "{path}");
        assert_eq!(reply.header("content-type"), "text/html");
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"));
        assert!(policy.ends_with(&format!("frame-ancestors {ancestors}")), "{path}: {policy}");
    }
}

#[test]
fn files_come_in_the_best_coding_and_are_revalidated() {
    let server = Server::start(&[]);
    let get = |accepted: &str, tag: &str| {
        let headers = [("accept-encoding", accepted), ("if-none-match", tag)];
        server.send("GET", "/assets/frontend_bg.wasm", &headers, "")
    };
    let mut other_tag = "\"none\"".to_string();
    for (accepted, coding, extension) in
        [("gzip, br", "br", ".br"), ("br;q=0, gzip;q=0.5", "gzip", ".gz"), ("identity", "", "")]
    {
        let reply = get(accepted, &other_tag);
        assert_eq!((reply.status, reply.header("content-encoding")), (200, coding));
        assert_eq!(reply.header("content-type"), "application/wasm");
        assert!(reply.body == built(&format!("frontend_bg.wasm{extension}")));

        other_tag = reply.header("etag").to_string();
        let again = get(accepted, &other_tag);
        assert_eq!((again.status, again.body.len()), (304, 0));
    }
}
