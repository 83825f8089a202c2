//! Results that the server must pass on without reading or holding them.

use entail_api::Run;
use serde_json::json;

use crate::inputs;
use crate::processes::status;
use crate::server::{JSON, Server, assert_error, path};

fn peak_megabytes(server: &Server) -> usize {
    status(server.pid(), "VmHWM").unwrap().trim_end_matches(" kB").parse::<usize>().unwrap() / 1000
}

#[test]
fn a_large_result_goes_every_way_out_and_in_and_never_fills_the_server() {
    let server = Server::start(&[]);
    server.assert_still_solves();
    let idle = peak_megabytes(&server);
    let run = server.complete(&inputs::verbose());
    let (address, stored) = (path(&run), server.get(&path(&run)));
    assert!(stored.body.len() > 3_000_000, "{}", stored.body.len());
    assert_eq!(stored.header("content-length"), stored.body.len().to_string());
    let typed: Run = serde_json::from_slice(&stored.body).unwrap();
    let page = format!("/r/{}", typed.id);
    std::thread::scope(|scope| {
        for _ in 0..30 {
            scope.spawn(|| assert!(server.get(&address).body == stored.body));
            scope.spawn(|| assert!(server.get(&page).text().contains("Satisfiable")));
        }
    });
    assert!(server.get(&format!("{address}/export.md")).text().contains("Satisfiable"));
    let file = server.get(&format!("{address}/file"));
    assert!(file.json(200)["result"] == run["result"]);
    let import = server.send("POST", "/api/v1/imports?wait=true", &[JSON], &file.text()).json(200);
    assert_eq!(import["origin"]["standing"], "confirmed", "{}", import["origin"]);
    // The import's body is the one thing that it holds whole.
    assert!(peak_megabytes(&server) < idle + 50, "{idle} {}", peak_megabytes(&server));
}

#[test]
fn options_neither_swell_in_memory_nor_come_back_at_length() {
    let server = Server::start(&[]);
    let with =
        |options| server.post(&json!({"job": "simplify", "input": "x > 0", "options": options}));
    assert_error(&with(json!({"keep": vec!["x"; 100_000]})).json(413), "input", "100000 values");
    with(json!({"keep": vec!["\",[{"; 90_000]})).json(202);
    let refusal = with(json!({"strategy": "x".repeat(1_000_000)}));
    assert!(refusal.status == 400 && refusal.body.len() < 5000);
}
