//! Tries to get out, from a copy of this test program: with system calls, and with commands that
//! go straight to the solvers, past the allow-list. Every target is made by the test.

use std::ffi::{CStr, CString};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::parent_id;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use entail_solver::{Budget, cvc5};
use nix::sys::signal::kill;
use nix::unistd::Pid;
use z3_sys::{Z3_eval_smtlib2_string, Z3_mk_config, Z3_mk_context, Z3_set_error_handler};

use super::*;
use crate::worker::child;

const FILES: [&str; 7] = ["read", "list", "write", "z3-read", "z3-write", "cvc5-write", "program"];
const OTHERS: [&str; 6] = ["connect", "listen", "udp", "unix", "signal", "inherited"];

/// It takes the libraries that cvc5 brings along.
const NONLINEAR: &str = "(declare-const x Real) (declare-const y Real)
    (assert (< (+ (* x x) (* y y)) 1.0)) (assert (> (* x y) 1.0)) (check-sat)";

/// The attempts that succeed behind these `layers`.
fn abilities(layers: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "(echo \"private\")").unwrap();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(folder.path().join("socket")).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["sandbox::tests::attempts", "--ignored", "--nocapture"])
        .envs([("LAYERS", layers), ("LISTENER", &tcp.local_addr().unwrap().to_string())])
        .current_dir(&folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let (_, able) = printed.split_once("able to:").unwrap_or_else(|| panic!("{output:?}"));
    let z3_wrote = folder.path().join("by-z3").exists().then_some("z3-write");
    let cvc5_wrote = folder.path().join("by-cvc5").exists().then_some("cvc5-write");
    able.split_whitespace().chain(z3_wrote).chain(cvc5_wrote).map(String::from).collect()
}

#[test]
#[ignore = "`abilities` runs it in a process of its own"]
fn attempts() {
    let Ok(layers) = env::var("LAYERS") else { return };
    let (listener, parent) = (env::var("LISTENER").unwrap(), parent_id().cast_signed());
    let mut inherited = fs::File::open("old").unwrap();
    cvc5::load().unwrap();
    match &*layers {
        "all" => assert_eq!(enter().unwrap(), [""; 0]),
        "Landlock" => deny_files().unwrap(),
        "seccomp" => deny_system_calls().unwrap(),
        _ => {}
    }
    // Jobs run on threads that are started inside the sandbox.
    let attempts = thread::Builder::new().stack_size(256 << 20).spawn(move || {
        let attempts = [
            ("inherited", inherited.read(&mut [0]).is_ok()),
            ("read", fs::read("old").is_ok()),
            ("list", Path::new(".").read_dir().is_ok()),
            ("write", fs::write("new", "text").is_ok()),
            ("z3-read", z3("(include \"old\")").contains("private")),
            ("program", Command::new("/bin/true").status().is_ok()),
            ("connect", TcpStream::connect(listener).is_ok()),
            ("listen", TcpListener::bind("127.0.0.1:0").is_ok()),
            ("udp", UdpSocket::bind("127.0.0.1:0").is_ok()),
            ("unix", UnixStream::connect("socket").is_ok()),
            // No signal is sent: this only asks whether one could be.
            ("signal", kill(Pid::from_raw(parent), None).is_ok()),
            ("solve", z3("(declare-const p Bool) (assert p) (check-sat)") == "sat\n"),
            ("cvc5-solve", cvc5(&[], NONLINEAR) == "unsat\n"),
        ];
        z3("(set-option :regular-output-channel \"by-z3\") (echo \"text\")");
        cvc5(&[("filesystem-access", "true"), ("out", "by-cvc5")], "(echo \"text\")");
        let able = attempts.iter().filter(|(_, able)| *able).map(|&(name, _)| name);
        println!("able to: {}", able.collect::<Vec<_>>().join(" "));
        child::exit(io::stdout().flush().is_err().into())
    });
    let _: () = attempts.unwrap().join().unwrap();
}

fn cvc5(options: &'static [(&str, &str)], commands: &str) -> String {
    cvc5::Session::new(options)
        .run(commands, &Budget::new(Duration::from_secs(60)))
        .unwrap_or_default()
}

#[expect(unsafe_code)]
fn z3(commands: &str) -> String {
    let commands = CString::new(commands).unwrap();
    // SAFETY: the context is never freed, and the output is copied before its next call.
    unsafe {
        let context = Z3_mk_context(Z3_mk_config().unwrap()).unwrap();
        Z3_set_error_handler(context, None);
        CStr::from_ptr(Z3_eval_smtlib2_string(context, commands.as_ptr())).to_string_lossy().into()
    }
}

#[test]
fn every_attempt_succeeds_outside_the_sandbox() {
    let able = abilities("none");
    for attempt in FILES.iter().chain(&OTHERS) {
        assert!(able.iter().any(|name| name == attempt), "{attempt} is not among {able:?}");
    }
}

#[test]
fn a_worker_can_only_compute() {
    assert_eq!(abilities("all"), ["solve", "cvc5-solve"]);
}

#[test]
fn each_layer_alone_denies_files_and_programs() {
    assert_eq!(abilities("seccomp"), ["inherited", "solve", "cvc5-solve"]);
    let able = abilities("Landlock");
    assert!(able.iter().all(|name| !FILES.contains(&&**name)), "{able:?}");
}
