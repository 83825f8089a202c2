//! Clients that are slow, endless or too many, played over plain sockets.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use entail_api::limits::RUN_FILE_BYTES;
use serde_json::json;

use crate::inputs;
use crate::processes::eventually;
use crate::server::{JSON, Server, assert_error, path};

const HEALTH: &str = "GET /healthz HTTP/1.1\r\nconnection: close\r\n";

fn sending(server: &Server, text: &str) -> TcpStream {
    let mut client = TcpStream::connect(server.address()).unwrap();
    // This only keeps a broken test from hanging.
    client.set_read_timeout(Some(Duration::from_secs(50))).unwrap();
    client.write_all(text.as_bytes()).unwrap();
    client
}

/// The head of a request whose body is still to come.
fn announcing(server: &Server, route: &str, bytes: usize) -> TcpStream {
    let headers = format!("content-type: application/json\r\ncontent-length: {bytes}");
    sending(server, &format!("POST {route} HTTP/1.1\r\n{headers}\r\n\r\n"))
}

fn status(client: &mut TcpStream) -> String {
    let mut start = [0; "HTTP/1.1 200".len()];
    client.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start["HTTP/1.1 ".len()..]).into()
}

fn await_connections(server: &Server, others: usize) {
    let line = format!("entail_connections {}\n", others + 1);
    eventually(|| server.get("/metrics").text().contains(&line).then_some(()));
}

#[test]
fn a_head_has_a_size_and_a_time_limit() {
    let server = Server::start(&["--client-timeout", "2"]);
    for (bytes, expected) in [(64 << 10, "200"), ((64 << 10) + 1, "431")] {
        let padding = "a".repeat(bytes - HEALTH.len() - "a: \r\n\r\n".len());
        assert_eq!(
            status(&mut sending(&server, &format!("{HEALTH}a: {padding}\r\n\r\n"))),
            expected
        );
    }
    for mut client in [sending(&server, ""), sending(&server, HEALTH)] {
        assert_eq!(client.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_body_that_trickles_is_cut_off_and_a_long_run_is_not() {
    let server = Server::start(&["--client-timeout", "1"]);
    let mut client = announcing(&server, "/api/v1/runs", 100_000);
    let mut trickle = client.try_clone().unwrap();
    thread::spawn(move || {
        while trickle.write_all(b" ").is_ok() {
            thread::sleep(Duration::from_millis(300));
        }
    });
    assert_eq!(server.complete(&inputs::hard(4.5))["result"]["answers"][0], "unknown");
    assert_eq!(status(&mut client), "408");
}

#[test]
fn a_client_that_stops_reading_is_dropped() {
    let server = Server::start(&["--client-timeout", "2"]);
    let run = server.submit(&json!({"job": "solve", "input": " ".repeat(1 << 20)}));
    let mut client = sending(&server, &format!("GET {} HTTP/1.1\r\n\r\n", path(&run)).repeat(64));
    assert_eq!(status(&mut client), "200");
    await_connections(&server, 0);
    assert!(client.read_to_end(&mut Vec::new()).is_err());
}

#[test]
fn a_connection_past_the_limit_waits_for_a_place() {
    let server = Server::start(&["--connection-limit", "2"]);
    let first = sending(&server, "");
    await_connections(&server, 1);
    let _second = sending(&server, "");
    let mut third = sending(&server, &format!("{HEALTH}\r\n"));
    thread::sleep(Duration::from_millis(300));
    third.set_nonblocking(true).unwrap();
    assert!(third.peek(&mut [0]).is_err());
    third.set_nonblocking(false).unwrap();
    drop(first);
    assert_eq!(status(&mut third), "200");
}

#[test]
fn an_import_is_limited_in_size_and_counted_before_it_is_read() {
    let server = Server::start(&["--rate-limit", "2"]);
    let import = |bytes: usize| {
        server.send("POST", "/api/v1/imports", &[JSON], &("?".to_string() + &" ".repeat(bytes - 1)))
    };
    assert_error(&import(RUN_FILE_BYTES).json(400), "input", "not a run file");
    assert_error(&import(RUN_FILE_BYTES + 1).json(413), "input", "at most 64 MiB");
    // One more may have been earned in the meantime.
    eventually(|| (import(1).status == 429).then_some(()));
    assert_eq!(status(&mut announcing(&server, "/api/v1/imports", RUN_FILE_BYTES)), "429");
}
