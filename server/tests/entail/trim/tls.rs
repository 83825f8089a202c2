//! `sslmode` and `sslrootcert` against a real server, with `psql` as the yardstick.

use std::fs;
use std::process::Command;

use super::postgres::{Postgres, programs};
use super::tables::Tables;
use crate::llm::certificates::Certificates;
use crate::server::entail;

/// Each database takes connections of one kind, except `postgres`, which takes both.
const ACCESS: &str = "hostssl encrypted all all md5\nhostnossl plain all all md5\n\
    hostssl certified all all cert\nhost postgres all all md5\n";

struct Bench {
    server: Postgres,
    certificates: Certificates,
}

impl Bench {
    fn start() -> Bench {
        let (mut server, certificates) = (Postgres::start(), Certificates::new());
        for name in ["encrypted", "plain", "certified"] {
            Tables::at(server.url()).query(&format!("CREATE DATABASE {name}"));
        }
        server.restart_with_tls(&certificates, ACCESS);
        Bench { server, certificates }
    }

    /// A case is `HOST/DATABASE?QUERY`, then variables, and files in `~/.postgresql` as `~NAME=FILE`.
    /// `@` is the certificates' folder.
    fn run(&self, mut command: Command, case: &str) -> (Option<i32>, String) {
        let (home, case) =
            (tempfile::tempdir().unwrap(), case.replace('@', &self.certificates.path("")));
        let mut words = case.split(' ');
        let (host, rest) = words.next().unwrap().split_once('/').unwrap();
        let url = self.server.url().replace("127.0.0.1", host);
        let url = format!("{}{rest}", url.trim_end_matches("postgres"));
        fs::create_dir(home.path().join(".postgresql")).unwrap();
        for (name, value) in words.map(|word| word.split_once('=').unwrap()) {
            if let Some(name) = name.strip_prefix('~') {
                fs::copy(value, home.path().join(".postgresql").join(name)).unwrap();
            } else {
                command.env(name, value);
            }
        }
        let ended = command.env("HOME", home.path()).arg(url).output().unwrap();
        (ended.status.code(), String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap())
    }

    #[track_caller]
    fn check(&self, case: &str, connects: bool) -> String {
        let mut trim = entail();
        trim.args(["trim", "--once", "--create-tables", "--database"]);
        let (status, said) = self.run(trim, case);
        assert_eq!(status, Some(if connects { 0 } else { 2 }), "{case}: {said}");
        said
    }

    #[track_caller]
    fn compare(&self, case: &str, connects: bool) {
        let mut psql = Command::new(programs().join("psql"));
        psql.env_clear().args(["-X", "-w", "-c", "SELECT 1"]);
        let (status, said) = self.run(psql, case);
        assert_eq!(status == Some(0), connects, "psql, {case}: {said}");
        self.check(case, connects);
    }
}

#[test]
fn each_mode_connects_where_psql_does() {
    let bench = Bench::start();
    let roots = ["", "&sslrootcert=@ca.pem", "&sslrootcert=@stranger.pem"];
    // Whether it gets an encrypted connection with each of those roots, and whether a plain one.
    for (mode, encrypted, plain) in [
        ("disable", [false, false, false], true),
        ("allow", [true, true, false], true),
        ("prefer", [true, true, false], true),
        ("require", [true, true, false], false),
        ("verify-ca", [false, true, false], false),
        ("verify-full", [false, true, false], false),
    ] {
        for (root, connects) in roots.into_iter().zip(encrypted) {
            bench.compare(&format!("127.0.0.1/encrypted?sslmode={mode}{root}"), connects);
        }
        bench.compare(&format!("127.0.0.1/plain?sslmode={mode}{}", roots[1]), plain);
    }
    for (case, connects) in [
        ("127.0.0.1/plain?sslrootcert=@stranger.pem", true),
        ("localhost/encrypted?sslmode=verify-ca&sslrootcert=@ca.pem", true),
        ("localhost/encrypted?sslmode=verify-full&sslrootcert=@ca.pem", false),
        ("127.0.0.1/encrypted?sslmode=require&sslrootcert=@missing", true),
        (
            "127.0.0.1/encrypted?sslmode=verify-full&sslrootcert=@missing SSL_CERT_FILE=@ca.pem",
            false,
        ),
        ("127.0.0.1/encrypted?sslmode=verify-ca SSL_CERT_FILE=@ca.pem", false),
        (
            "127.0.0.1/encrypted?sslmode=verify-ca&sslrootcert=@stranger.pem SSL_CERT_FILE=@ca.pem",
            false,
        ),
        ("127.0.0.1/encrypted?sslmode=verify-ca&sslrootcert=@stranger.pem SSL_CERT_DIR=@", false),
        ("127.0.0.1/encrypted?sslmode=verify-full ~root.crt=@ca.pem", true),
        ("127.0.0.1/encrypted?sslmode=require ~root.crt=@stranger.pem", false),
        ("127.0.0.1/encrypted PGSSLMODE=verify-full PGSSLROOTCERT=@ca.pem", true),
        ("127.0.0.1/encrypted PGSSLMODE=require PGSSLROOTCERT=@stranger.pem", false),
        ("127.0.0.1/encrypted?sslmode=require PGSSLMODE=disable", true),
        ("127.0.0.1/postgres PGSSLMODE=verify_full", false),
        ("127.0.0.1/postgres?sslmod=verify-full", false),
        ("127.0.0.1/plain?ssl=true", false),
        ("127.0.0.1/certified", false),
        ("127.0.0.1/certified?sslcert=@tester.pem", false),
        ("127.0.0.1/certified?sslcert=@tester.pem&sslkey=@tester.key", true),
        ("127.0.0.1/certified ~postgresql.crt=@tester.pem ~postgresql.key=@tester.key", true),
    ] {
        bench.compare(case, connects);
    }

    // Older versions of `psql` lack `system`.
    for (case, connects) in [
        ("127.0.0.1/encrypted?sslrootcert=system SSL_CERT_FILE=@ca.pem", true),
        ("127.0.0.1/encrypted PGSSLROOTCERT=system SSL_CERT_FILE=@ca.pem", true),
        ("127.0.0.1/encrypted?sslmode=verify-full SSL_CERT_FILE=@ca.pem", true),
        ("127.0.0.1/postgres?sslrootcert=system SSL_CERT_FILE=@stranger.pem", false),
        ("localhost/postgres?sslrootcert=system SSL_CERT_FILE=@ca.pem", false),
        ("127.0.0.1/postgres?sslrootcert=system&sslmode=require SSL_CERT_FILE=@ca.pem", false),
    ] {
        bench.check(case, connects);
    }
    let refusal = bench.check("127.0.0.1/postgres?channel_binding=require", false);
    assert!(refusal.contains("channel_binding"), "{refusal}");
}
