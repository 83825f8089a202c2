//! A broker of three nodes, which loses some.

use async_nats::jetstream::stream::{Config, Info};
use serde_json::json;

use super::meddler::Meddler;
use super::nats::Nats;
use super::{assert_solved_once, await_slots, await_stage, status, submit_easy};
use crate::inputs::EASY;
use crate::processes::eventually;
use crate::server::Server;

fn leader(stream: &Info) -> Option<usize> {
    stream.cluster.as_ref()?.leader.as_ref()?.parse().ok()
}

/// The work queue and the object store, once each has a leader and so many replicas.
fn await_streams(meddler: &Meddler, replicas: usize) -> [Info; 2] {
    eventually(|| {
        let mut streams: [Info; 2] = meddler.streams()?.try_into().ok()?;
        streams.sort_by_key(|it| it.config.name.starts_with("OBJ_"));
        let is_whole = |it: &Info| {
            let followers = it.cluster.iter().flat_map(|it| &it.replicas).filter(|it| it.current);
            leader(it).is_some() && followers.count() + 1 == replicas
        };
        streams.iter().all(is_whole).then_some(streams)
    })
}

/// A server makes both streams with three replicas. They are then made again with one.
fn leave_single_replicas(node: &Nats, meddler: &Meddler) -> [Info; 2] {
    let server = node.server();
    let streams = await_streams(meddler, 3);
    drop(server);
    streams.map(|it| meddler.remake_stream(Config { num_replicas: 1, ..it.config }))
}

/// Both the request and the result go through the object store.
fn assert_solves_a_long_script(server: &Server) {
    let text = "long ".repeat(4000);
    let run = server.submit(&json!({"job": "solve", "input": format!("(echo \"{text}\") {EASY}")}));
    let result = &server.await_end(&run)["result"];
    assert_eq!(result["answers"], json!(["sat"]), "{}", result["error"]);
    assert!(result["output"].as_str().unwrap().contains(&text));
}

#[test]
fn runs_outlive_the_leading_node_and_the_status_tells_of_a_second_loss() {
    let mut nodes = Nats::three_nodes();
    let meddler = Meddler::new(&nodes[0]);
    leave_single_replicas(&nodes[0], &meddler);
    let server = nodes[0].server();
    let first = leader(&await_streams(&meddler, 3)[0]).unwrap();
    let (second, last) = ((first + 1) % 3, (first + 2) % 3);
    let _worker = nodes[second].worker("only");
    await_slots(&server, 1);

    nodes[first].kill();
    assert_solves_a_long_script(&server);
    await_slots(&server, 1);

    nodes[second].kill();
    await_slots(&server, 0);
    eventually(|| {
        let (status, page) = (status(&server), server.get("/status").text());
        let says_so = |text: &str| text.contains("work queue is out of order");
        let is_down = status["broker"] == false && server.metric("entail_broker_connected") == 0.0;
        (is_down && says_so(status["problem"].as_str()?) && says_so(&page)).then_some(())
    });
    let run = submit_easy(&server);
    await_stage(&server, &run, "work queue is out of order");
    // Links must open, so a server starts even now.
    let another = nodes[last].server();
    eventually(|| (status(&another)["broker"] == false).then_some(()));
    drop(another);

    nodes[first].start_again();
    assert_solved_once(&server, &run, 2);
    eventually(|| status(&server)["problem"].is_null().then_some(()));
}

#[test]
fn a_queue_whose_only_node_is_lost_is_made_anew() {
    let mut nodes = Nats::three_nodes();
    let [orders, _] = leave_single_replicas(&nodes[0], &Meddler::new(&nodes[0]));
    let lost = leader(&orders).unwrap();
    nodes[lost].kill();
    let left = &nodes[(lost + 1) % 3];
    let (server, _worker) = (left.server(), left.worker("only"));
    assert_solved_once(&server, &submit_easy(&server), 1);
}
