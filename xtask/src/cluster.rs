//! A broker, a server and pinned workers on loopback, and what passes between them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, TempDir};

use crate::server::{Client, Server};
use crate::tools;

pub struct Cluster {
    entail: PathBuf,
    url: String,
    workers: Vec<Process>,
    server: Server,
    monitor: Client,
    broker: Process,
    _scratch: TempDir,
}

struct Process(Child);

/// The messages and bytes that the broker took in, and its and the server's processor seconds.
#[derive(Clone, Copy, Default)]
pub struct Traffic([f64; 4]);

impl Cluster {
    pub fn start(sh: &Shell, entail: &Path) -> Result<Cluster> {
        let scratch = sh.create_temp_dir()?;
        let mut command = Command::new(tools::nats_server(sh)?);
        command.args([
            "-js",
            "-sd",
            ".",
            "-a",
            "127.0.0.1",
            "-p=-1",
            "-m=-1",
            "--ports_file_dir",
            ".",
        ]);
        let broker = Process(command.current_dir(scratch.path()).stderr(Stdio::null()).spawn()?);
        let ports = scratch.path().join(format!("nats-server_{}.ports", broker.0.id()));
        let ports: Value =
            wait_for("the broker", || serde_json::from_slice(&fs::read(&ports).ok()?).ok())?;
        let address = |kind: &str| ports[kind][0].as_str().map(String::from).context("no port");
        let url = address("nats")?;
        let server = Server::start(entail, scratch.path(), &["--nats", &url])?;
        let monitor = Client { url: address("monitoring")?, ..server.client.clone() };
        let (entail, workers) = (entail.into(), Vec::new());
        Ok(Cluster { entail, url, workers, server, monitor, broker, _scratch: scratch })
    }

    pub fn client(&self) -> &Client {
        &self.server.client
    }

    /// It gets the next core, and so has one slot.
    pub fn add_worker(&mut self) -> Result<()> {
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", &self.workers.len().to_string()]).arg(&self.entail);
        command.args(["worker", "--nats", &self.url]).stdout(Stdio::null()).stderr(Stdio::null());
        self.workers.push(Process(command.spawn()?));
        let slots = || self.client().metric("entail_slots").ok();
        wait_for("a worker", || slots().filter(|&slots| slots == self.workers.len() as f64))
            .map(drop)
    }

    pub fn watch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Traffic)> {
        let before = self.traffic()?;
        let answer = work()?;
        Ok((answer, self.traffic()?.plus(before, -1.0)))
    }

    fn traffic(&self) -> Result<Traffic> {
        let figures: Value = serde_json::from_slice(&self.monitor.get("/varz")?)?;
        let figure = |name: &str| figures[name].as_f64().context("the broker gives no counts");
        let (broker, server) =
            (processor_seconds(self.broker.0.id())?, processor_seconds(self.server.pid())?);
        Ok(Traffic([figure("in_msgs")?, figure("in_bytes")?, broker, server]))
    }
}

impl Traffic {
    pub fn plus(self, other: Traffic, factor: f64) -> Traffic {
        Traffic(std::array::from_fn(|index| self.0[index] + factor * other.0[index]))
    }

    pub fn per(self, units: f64) -> String {
        let [messages, bytes, broker, server] = self.0.map(|total| total / units);
        let (kilobytes, broker, server) = (bytes / 1e3, broker * 1e3, server * 1e3);
        format!(
            "{messages:.1} messages, {kilobytes:.1} KB, {broker:.2} ms of the broker's processor, {server:.2} ms of the server's"
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn wait_for<T>(what: &str, attempt: impl Fn() -> Option<T>) -> Result<T> {
    let mut attempts = (0..200).inspect(|_| sleep(Duration::from_millis(50)));
    attempts.find_map(|_| attempt()).with_context(|| format!("{what} did not start"))
}

/// In user and system mode. Linux counts them in hundredths.
fn processor_seconds(process: u32) -> Result<f64> {
    let figures = fs::read_to_string(format!("/proc/{process}/stat"))?;
    figures.split(' ').skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? / 100.0)).sum()
}
