//! Titles, deletion, stored comparisons, link previews and imports.

use serde_json::{Value, json};

use crate::inputs;
use crate::replay::{file_of, tampered};
use crate::server::{JSON, Reply, Server, assert_error, id, path};

const MARKUP: &str = "\"><script>alert('x')</script> & </title>";

/// With the token of `owner`.
fn send_as(server: &Server, owner: &Value, method: &str, path: &str, body: Value) -> Reply {
    let token = format!("Bearer {}", owner["token"].as_str().unwrap());
    server.send(method, path, &[JSON, ("authorization", &token)], &body.to_string())
}

fn import(server: &Server, file: &Value) -> Reply {
    server.send("POST", "/api/v1/imports?wait=true", &[JSON], &file.to_string())
}

#[test]
fn only_the_creator_retitles_and_the_result_stays() {
    let mut server = Server::start(&[]);
    let (run, other) = (server.complete(&inputs::easy()), server.complete(&inputs::easy()));
    let address = format!("{}/caption", path(&run));
    let caption = json!({"title": " Week\u{a0}3\n", "notes": "one\r\ntwo"});
    assert_eq!(server.send("PUT", &address, &[JSON], &caption.to_string()).status, 401);
    assert_eq!(send_as(&server, &other, "PUT", &address, caption.clone()).status, 403);
    assert_eq!(server.get(&path(&run)).json(200).get("title"), None);
    for (field, most) in [("title", 200), ("notes", 10_000)] {
        let send =
            |length| send_as(&server, &run, "PUT", &address, json!({field: "é".repeat(length)}));
        assert_eq!(send(most).status, 200);
        assert_error(&send(most + 1).json(400), "input", &format!("at most {most}"));
    }
    send_as(&server, &run, "PUT", &address, caption).json(200);

    server.kill();
    server.start_again();
    let stored = server.get(&path(&run)).json(200);
    assert_eq!((&stored["title"], &stored["notes"]), (&json!("Week 3"), &json!("one\ntwo")));
    assert_eq!(stored["result"], run["result"]);
}

#[test]
fn a_deleted_run_is_gone_from_every_route() {
    let server = Server::start(&[]);
    let other = server.complete(&inputs::easy());
    let (run, _) = server.occupy();
    assert_eq!(server.get(&format!("{}/file", path(&run))).status, 409);
    send_as(&server, &run, "PUT", &format!("{}/caption", path(&run)), json!({"title": "Secret"}));
    assert_eq!(server.send("DELETE", &path(&run), &[], "").status, 401);
    assert_eq!(send_as(&server, &other, "DELETE", &path(&run), json!({})).status, 403);
    assert_eq!(send_as(&server, &run, "DELETE", &path(&run), json!({})).status, 204);
    for route in ["", "/file", "/events"] {
        assert_error(&server.get(&(path(&run) + route)).json(410), "input", "deleted");
    }
    for page in ["r", "embed"] {
        let reply = server.get(&format!("/{page}/{}", id(&run)));
        assert_eq!(reply.status, 410);
        assert!(
            reply.text().contains("<title>Deleted · Entail") && !reply.text().contains("Secret")
        );
    }
    assert_eq!(server.get(&path(&other)).status, 200);
    server.assert_still_solves();
}

#[test]
fn a_preview_has_the_title_as_text_and_the_verdict() {
    let server = Server::start(&[]);
    let run = server.complete(&inputs::easy());
    let page = || server.get(&format!("/r/{}", id(&run))).text();
    assert!(page().contains(r#"<meta property="og:title" content="solve: Satisfiable">"#));
    let caption = json!({"title": MARKUP, "notes": MARKUP});
    send_as(&server, &run, "PUT", &format!("{}/caption", path(&run)), caption).json(200);
    let (page, plain) = (page(), server.get("/").text());
    assert!(page.contains(r#"og:title" content="&quot;&gt;&lt;script&gt;alert("#), "{page}");
    assert!(page.contains(r#"og:description" content="Satisfiable. Some values"#), "{page}");
    assert_eq!(page.matches('<').count(), plain.matches('<').count() + 4, "{page}");
}

#[test]
fn a_titled_comparison_has_a_lasting_link() {
    let server = Server::start(&[]);
    let (a, b) = (server.complete(&inputs::easy()), server.complete(&inputs::easy()));
    let create = |runs: Value| {
        let body = json!({"runs": runs, "title": "Two <ways>", "id": "mine"});
        server.send("POST", "/api/v1/comparisons", &[JSON], &body.to_string())
    };
    assert_error(&create(json!([id(&a)])).json(400), "input", "2 to 16 runs");
    assert_error(&create(json!(vec![id(&a); 17])).json(400), "input", "2 to 16 runs");
    create(json!(vec![id(&a); 12])).json(201);
    assert_error(&create(json!([id(&a), "none"])).json(404), "input", "no run");
    let made = create(json!([id(&b), id(&a)])).json(201);
    let address = format!("/api/v1/comparisons/{}", id(&made));
    assert!(server.get(&format!("/c/{}", id(&made))).text().contains("<title>Two &lt;ways&gt; ·"));

    let retitle = |owner| {
        send_as(&server, owner, "PUT", &format!("{address}/caption"), json!({"title": "New"}))
    };
    assert_eq!((retitle(&a).status, retitle(&made).status), (403, 200));
    let expected = json!({"id": id(&made), "runs": [id(&b), id(&a)], "title": "New", "notes": ""});
    assert_eq!(server.get(&address).json(200), expected);
    assert_eq!(send_as(&server, &a, "DELETE", &address, json!({})).status, 403);
    assert_eq!(send_as(&server, &made, "DELETE", &address, json!({})).status, 204);
    assert_eq!(server.get(&format!("/c/{}", id(&made))).status, 410);
    assert_eq!((server.get("/c/mine").status, server.get(&path(&a)).status), (404, 200));
}

#[test]
fn an_import_shows_this_server_s_result_whatever_the_file_says() {
    let (home, abroad) = (Server::start(&[]), Server::start(&["--max-timeout", "20"]));
    let request =
        json!({"job": "implies", "input": "x > 3", "other": "x > 5", "options": {"timeout": 50}});
    let file = file_of(&home, &request);
    let file = tampered(&file, &[("/title", json!(MARKUP)), ("/notes", json!("Cited"))]);
    let run = import(&abroad, &file).json(200);
    assert_eq!((&run["title"], &run["notes"]), (&json!(MARKUP), &json!("Cited")));
    assert_eq!(run["origin"]["standing"], "confirmed");
    assert!(run["origin"]["server"].as_str().unwrap().starts_with("127.0.0.1:"));
    assert_eq!(run["origin"]["created_ms"], file["created_ms"]);

    let certificate = "(declare-const forged Int) (assert (< forged forged)) (check-sat)";
    let lie = json!({"verdict": "holds", "certificate": certificate});
    let run = import(&abroad, &tampered(&file, &[("/result/forward", lie)])).json(200);
    assert_eq!(run["origin"]["standing"], "refuted");
    assert_eq!(run["result"]["forward"]["verdict"], "fails");
    for address in [path(&run), path(&run) + "/file", format!("/r/{}", id(&run))] {
        assert!(!abroad.get(&address).text().contains("forged"));
    }
    assert_eq!(send_as(&abroad, &run, "DELETE", &path(&run), json!({})).status, 204);
}

#[test]
fn imports_keep_to_the_limits_of_runs() {
    let server = Server::start(&["--rate-limit", "3"]);
    let file = file_of(&server, &inputs::easy());
    let as_form = [("content-type", "text/plain")];
    assert_eq!(server.send("POST", "/api/v1/imports", &as_form, &file.to_string()).status, 400);
    assert_error(&import(&server, &inputs::easy()).json(400), "input", "not a run file");
    let huge = tampered(&file, &[("/request/input", json!(" ".repeat((8 << 20) + 1)))]);
    assert_error(&import(&server, &huge).json(413), "input", "larger than 8 MiB");
    assert_error(&import(&server, &file).json(429), "limit", "too many runs");
}
