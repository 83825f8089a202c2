//! A `nats-server` of one test's own, on loopback, and workers that connect to it.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::net::Ipv4Addr;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use tempfile::TempDir;

use crate::processes::{eventually, worker_of};
use crate::server::{Server, entail};

pub struct Nats {
    folder: TempDir,
    /// -1 until the broker has chosen one.
    pub port: i32,
    environment: Vec<(String, String)>,
    process: Option<Child>,
}

/// An `entail worker`.
pub struct Worker(Child);

impl Nats {
    pub fn start() -> Nats {
        Nats::with_settings("jetstream {}")
    }

    /// A cluster. Each node is named by its position, and sends messages over 4 KB as parcels.
    pub fn three_nodes() -> [Nats; 3] {
        // Nodes must know each other's ports beforehand, and a free one may be taken meanwhile.
        // So each process has a loopback address of its own.
        static PORT: AtomicU16 = AtomicU16::new(6222);
        let host = Ipv4Addr::from_bits(0x7f80_0000 | std::process::id());
        let addresses = [(); 3].map(|()| format!("{host}:{}", PORT.fetch_add(1, Relaxed)));
        let routes = addresses.each_ref().map(|it| format!("nats://{it}"));
        std::array::from_fn(|name| {
            let address = &addresses[name];
            Nats::with_settings(&format!(
                "server_name: \"{name}\"\nmax_payload: 4096\njetstream {{}}\n\
                 cluster {{ name: three, listen: \"{address}\", routes: {routes:?} }}"
            ))
        })
    }

    pub fn with_settings(settings: &str) -> Nats {
        Nats::with_environment(settings, Vec::new())
    }

    pub fn with_environment(settings: &str, environment: Vec<(String, String)>) -> Nats {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings"), settings).unwrap();
        let mut nats = Nats { folder, port: -1, environment, process: None };
        nats.start_again();
        nats
    }

    pub fn start_again(&mut self) {
        let log = self.folder.path().join("log");
        fs::write(&log, "").unwrap();
        let search = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut command = Command::new("nats-server");
        command.env("PATH", search).env("TMPDIR", self.folder.path()).current_dir(&self.folder);
        command.envs(self.environment.clone()).args([
            "-c",
            "settings",
            "-l",
            "log",
            "-a",
            "127.0.0.1",
            &format!("-p={}", self.port),
        ]);
        let process = self.process.insert(command.spawn().expect("the tests need nats-server"));
        self.port = eventually(|| {
            let text = fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "{text}");
            let (_, rest) = text.split_once("client connections on 127.0.0.1:")?;
            rest.contains("Server is ready").then(|| rest.lines().next()?.parse().ok())?
        });
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn server(&self) -> Server {
        Server::with_environment(&[("ENTAIL_NATS", &self.url())])
    }

    /// With one slot.
    pub fn worker(&self, name: &str) -> Worker {
        Worker::start(&["--nats", &self.url(), "--name", name])
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Worker {
    pub fn start(flags: &[&str]) -> Worker {
        Worker::try_start(flags).unwrap()
    }

    /// The error is what it wrote before it gave up.
    pub fn try_start(flags: &[&str]) -> Result<Worker, String> {
        let mut command = entail();
        command.args(["worker", "--workers", "1"]).args(flags);
        let mut worker =
            Worker(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(worker.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        if line.starts_with("Entail is ready") { Ok(worker) } else { Err(worker.await_exit().1) }
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }

    /// The sandboxed process that has its run, or will get its next.
    pub fn child(&self) -> u32 {
        worker_of(self.pid())
    }

    /// With its log.
    pub fn await_exit(&mut self) -> (ExitStatus, String) {
        let (status, mut log) = (eventually(|| self.0.try_wait().unwrap()), String::new());
        self.0.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        (status, log)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
