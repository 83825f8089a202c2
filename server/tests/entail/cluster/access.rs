//! Who may join: passwords, credentials, TLS and versions.

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use nkeys::KeyPair;
use serde_json::{Value, json};

use super::meddler::Meddler;
use super::nats::{Nats, Worker};
use super::{await_stage, await_worker, submit_easy};
use crate::server::Server;

#[track_caller]
fn assert_refused(flags: &[&str], words: &str) -> String {
    let log = Worker::try_start(flags).err().expect("the worker gives up");
    assert!(log.contains(words), "{log}");
    log
}

/// The server gets the settings as variables, and the worker as flags.
fn assert_admitted(flags: &[&str]) {
    let name = |flag: &str| format!("ENTAIL_{}", flag[2..].replace('-', "_").to_uppercase());
    let names: Vec<_> = flags.chunks(2).map(|pair| (name(pair[0]), pair[1])).collect();
    let variables: Vec<_> = names.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    let (server, _worker) = (Server::with_environment(&variables), Worker::start(flags));
    server.assert_still_solves();
}

#[test]
fn a_password_or_token_is_read_from_the_url_and_never_shown() {
    for (settings, secret) in
        [("user: lab, password: \"p@ss/w\"", "lab:p%40ss%2Fw"), ("token: sesame", "sesame")]
    {
        let nats = Nats::with_settings(&format!("jetstream {{}}\nauthorization {{ {settings} }}"));
        let url = |secret| nats.url().replace("//", &format!("//{secret}@"));
        assert_admitted(&["--nats", &url(secret)]);
        let log = assert_refused(&["--nats", &url("lab:hunter2")], "authorization violation");
        assert!(!log.contains("hunter2"), "{log}");
    }
    for start in [
        "http://lab:hunter2",
        "nats://hunter2/x",
        "nats://hunter2?x",
        "nats://hunter2#x",
        "hunter2,x",
    ] {
        let log = assert_refused(&["--nats", &format!("{start}@127.0.0.1")], "percent-encoded");
        assert!(!log.contains("hunter2"), "{log}");
    }
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, claims: Value) -> String {
    let encode = |part: Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims});
    let signed =
        format!("{}.{}", encode(json!({"typ": "JWT", "alg": "ed25519-nkey"})), encode(body));
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

#[test]
fn a_credentials_file_opens_a_broker_that_has_an_operator() {
    let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
    let [system, account] = [(); 2].map(|()| KeyPair::new_account());
    let limits = json!({"subs": -1, "conn": -1, "data": -1, "payload": -1, "mem_storage": -1});
    let nats = Nats::with_settings(&format!(
        "jetstream {{}}\noperator: {}\nsystem_account: {}\nresolver: MEMORY\nresolver_preload {{ {1}: {}, {}: {} }}",
        jwt(&operator, &operator, json!({"type": "operator", "version": 2})),
        system.public_key(),
        jwt(&operator, &system, json!({"type": "account", "version": 2})),
        account.public_key(),
        jwt(&operator, &account, json!({"type": "account", "version": 2, "limits": limits})),
    ));
    let claims = json!({"type": "user", "version": 2, "subs": -1, "data": -1, "payload": -1});
    let block =
        |name, text| format!("-----BEGIN {name}-----\r\n{text}\r\n------END {name}------\r\n");
    let file = tempfile::NamedTempFile::new().unwrap();
    let blocks = [
        block("NATS USER JWT", jwt(&account, &user, claims)),
        block("USER NKEY SEED", user.seed().unwrap()),
    ];
    fs::write(&file, blocks.concat()).unwrap();

    let url = nats.url();
    assert_admitted(&["--nats", &url, "--nats-credentials", file.path().to_str().unwrap()]);
    assert_refused(&["--nats", &url], "authorization violation");
    assert_refused(&["--nats", &url, "--nats-credentials", "/missing"], "cannot read /missing");
}

/// Makes `NAME.pem` and `NAME.key`, signed by `ca` or else by itself.
fn certify(folder: &Path, name: &str, signer: &str) -> [String; 2] {
    let flags = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
         -keyout {name}.key -out {name}.pem {signer}"
    );
    let made = Command::new("openssl").args(flags.split_whitespace()).current_dir(folder).output();
    assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    ["pem", "key"].map(|extension| format!("{}/{name}.{extension}", folder.display()))
}

#[test]
fn tls_checks_both_ends() {
    let folder = tempfile::tempdir().unwrap();
    let ([ca, _], [stranger, _]) =
        (certify(folder.path(), "ca", ""), certify(folder.path(), "stranger", ""));
    let signed = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    let [certificate, key] = certify(folder.path(), "member", signed);
    let nats = Nats::with_settings(&format!(
        "jetstream {{}}\ntls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {ca:?}, verify: true, timeout: 30 }}"
    ));
    let url = nats.url().replace("nats:", "tls:");
    let ours = ["--nats", &url, "--nats-certificate", &certificate, "--nats-key", &key];
    assert_admitted(&[&ours[..], &["--nats-ca", &ca]].concat());
    assert_refused(&[&ours[..], &["--nats-ca", &stranger]].concat(), "certificate");
    assert_refused(&["--nats", &url, "--nats-ca", &ca], "cannot connect");
    let plain = Nats::start();
    assert_refused(&["--nats", &plain.url(), "--nats-ca", &ca], "cannot connect");
}

#[test]
fn a_broker_without_jetstream_is_named_as_the_cause() {
    assert_refused(&["--nats", &Nats::with_settings("").url()], "--jetstream");
}

#[test]
fn a_server_refuses_a_worker_of_another_version() {
    let nats = Nats::start();
    let (server, meddler) = (nats.server(), Meddler::new(&nats));
    let mut refusal = meddler.pose_as_worker(json!({
        "name": "old", "versions": {"entail": "0.0.1", "z3": "4.8.12"},
        "slots": 4, "running": 0, "helping": 0, "draining": false,
    }));
    let expected = format!(
        "Entail 0.0.1 with Z3 4.8.12, but the server runs Entail {}",
        env!("CARGO_PKG_VERSION")
    );
    assert!(refusal().contains(&expected));
    await_worker(&server, "old", "slots", 4);
    await_stage(&server, &submit_easy(&server), "run another version");
    assert_eq!(server.metric("entail_workers{state=\"refused\"}"), 1.0);
    assert!(server.get("/status").text().contains("It runs Entail 0.0.1"));
}

#[test]
fn a_refused_worker_says_why_and_exits() {
    let nats = Nats::start();
    let mut worker = nats.worker("only");
    Meddler::new(&nats).refuse_worker("the versions differ");
    let (status, log) = worker.await_exit();
    assert_eq!(status.code(), Some(2));
    assert!(log.contains("the server has refused this worker: the versions differ"), "{log}");
}
