//! What the files in `deploy/` rely on.

use super::nats::{Nats, Worker};
use crate::server::Server;

const COMPOSE: &str = include_str!("../../../../deploy/compose.yaml");
const KUBERNETES: &str = include_str!("../../../../deploy/kubernetes.yaml");
/// Unless it is quoted, NATS takes this for a malformed number.
const PASSWORD: &str = "5e7bcd10";

/// The block of text under a key.
fn block(manifest: &str, key: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = manifest.lines().skip_while(|line| line.trim() != format!("{key}: |"));
    let depth = indent(lines.next().expect(key));
    lines.take_while(|line| indent(line) > depth).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_broker_of_each_manifest_wants_the_password_from_its_environment() {
    for (manifest, settings, reference) in [
        (COMPOSE, block(COMPOSE, "content").replace("$$", "$"), "${NATS_PASSWORD}"),
        (KUBERNETES, block(KUBERNETES, "nats.conf"), "$(NATS_PASSWORD)"),
    ] {
        let mut commands =
            manifest.lines().filter(|it| it.contains("command:") || it.contains("args:"));
        assert!(commands.all(|it| !it.contains("PASS")));
        let value = manifest.split('\'').find(|it| it.starts_with(&format!("\"{reference}")));
        let variable = ("QUOTED_PASSWORD".into(), value.unwrap().replace(reference, PASSWORD));
        let nats = Nats::with_environment(&settings, vec![variable]);
        let url = |password| nats.url().replace("//", &format!("//entail:{password}@"));
        Worker::start(&["--nats", &url(PASSWORD)]);
        for wrong in [url("$QUOTED_PASSWORD"), nats.url()] {
            let log = Worker::try_start(&["--nats", &wrong]).err().expect("it is refused");
            assert!(log.contains("authorization violation"), "{log}");
        }
    }
}

#[test]
fn metrics_are_refused_to_whoever_comes_through_a_proxy() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1"]);
    assert_eq!(server.get("/metrics").status, 200);
    for header in [("x-forwarded-for", "127.0.0.1"), ("forwarded", "for=192.0.2.1")] {
        assert_eq!(server.send("GET", "/metrics", &[header], "").status, 404);
    }
}
