//! An `entail serve` with default settings on a free port of loopback, and a client for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;
use ureq::Agent;

/// Dropping it kills it without warning.
pub struct Server {
    process: Child,
    pub client: Client,
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub agent: Agent,
}

impl Server {
    pub fn start(entail: &Path, data: &Path, flags: &[&str]) -> Result<Server> {
        let mut process = Command::new(entail)
            .env_clear()
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(data)
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(File::create(data.join("log"))?)
            .spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no pipe")?).read_line(&mut line)?;
        let url = line.split_whitespace().last().context("the server did not start")?.to_string();
        let agent = Agent::config_builder().proxy(None).build().into();
        Ok(Server { process, client: Client { url, agent } })
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn workers(&self) -> Result<Vec<u32>> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid()))?.flatten();
        // A thread may end meanwhile.
        let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
        let children = lists.collect::<Vec<_>>().join(" ");
        Ok(children.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Client {
    pub fn get(&self, path: &str) -> Result<Vec<u8>> {
        whole_body(self.agent.get(format!("{}{path}", self.url)).call()?)
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        header: (&str, &str),
        body: &Value,
    ) -> Result<Value> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("content-type", "application/json")
            .header(header.0, header.1);
        let text = whole_body(self.agent.run(request.body(body.to_string())?)?)?;
        Ok(if text.is_empty() { Value::Null } else { serde_json::from_slice(&text)? })
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("POST", path, ("entail-client", "xtask"), body)
    }

    /// Returns the run as it ended, from a computation of its own.
    pub fn complete(&self, request: &Value) -> Result<Value> {
        self.post("/api/v1/runs?wait=true&fresh=true", request)
    }

    /// With the run's token. `part` follows the run's address.
    pub fn change(&self, method: &str, run: &Value, part: &str, body: &Value) -> Result<Value> {
        let token = format!("Bearer {}", run["token"].as_str().context("no token")?);
        self.send(
            method,
            &format!("/api/v1/runs/{}{part}", id(run)),
            ("authorization", &token),
            body,
        )
    }

    pub fn metric(&self, name: &str) -> Result<f64> {
        let text = String::from_utf8(self.get("/metrics")?)?;
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        Ok(value.with_context(|| format!("no metric {name}"))?.parse()?)
    }
}

fn whole_body(mut response: ureq::http::Response<ureq::Body>) -> Result<Vec<u8>> {
    Ok(response.body_mut().with_config().limit(u64::MAX).read_to_vec()?)
}

pub fn id(run: &Value) -> &str {
    run["id"].as_str().unwrap_or_default()
}

pub fn resident_bytes(process: u32) -> Result<f64> {
    memory(process, "VmRSS:")
}

pub fn peak_bytes(process: u32) -> Result<f64> {
    memory(process, "VmHWM:")
}

fn memory(process: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let mut words = status.split_whitespace().skip_while(|&word| word != field);
    Ok(words.nth(1).context("the process has died")?.parse::<f64>()? * 1024.0)
}
