//! A running `entail serve` with one worker, and a client for it.
//!
//! It gives no first tries unless a test asks for them, so a run waits behind one that is under way.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::{inputs, processes};

pub const JSON: (&str, &str) = ("content-type", "application/json");

pub struct Server {
    process: Child,
    url: String,
    environment: Vec<(String, String)>,
    pub data: TempDir,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub fn entail() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_entail"));
    command.env_clear().env("OPERATOR_SETTING", "not for workers").current_dir("/");
    command
}

pub fn serve_command(data: &TempDir) -> Command {
    let mut command = entail();
    command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data.path());
    command.env("ENTAIL_WORKERS", "1").env("ENTAIL_FIRST_TRY", "0");
    command
}

/// With an environment, the log goes into the data's folder.
fn launch(data: &TempDir, flags: &[&str], environment: &[(String, String)]) -> (Child, String) {
    let mut command = serve_command(data);
    let log = match environment {
        [] => Stdio::null(),
        _ => File::create(data.path().join("log")).unwrap().into(),
    };
    command.envs(environment.iter().cloned());
    if environment.iter().any(|(name, _)| name == "ENTAIL_NATS") {
        command.env_remove("ENTAIL_WORKERS");
    }
    listening(command.args(flags).stderr(log))
}

fn listening(command: &mut Command) -> (Child, String) {
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let url = line.trim_end().strip_prefix("Entail is listening on ").expect("the server starts");
    (process, url.to_string())
}

fn client() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

impl Server {
    pub fn start(flags: &[&str]) -> Server {
        Server::launched(flags, Vec::new())
    }

    /// A restart keeps the environment.
    pub fn with_environment(variables: &[(&str, &str)]) -> Server {
        let owned = variables.iter().map(|&(name, value)| (name.into(), value.into()));
        Server::launched(&[], owned.collect())
    }

    fn launched(flags: &[&str], environment: Vec<(String, String)>) -> Server {
        let data = tempfile::tempdir().unwrap();
        let (process, url) = launch(&data, flags, &environment);
        Server { process, url, environment, data }
    }

    pub fn restored_from(backup: &Path) -> Server {
        let data = tempfile::tempdir().unwrap();
        std::fs::copy(backup, data.path().join("entail.sqlite")).unwrap();
        Server::in_folder(data)
    }

    pub fn in_folder(data: TempDir) -> Server {
        let (process, url) = launch(&data, &[], &[]);
        Server { process, url, environment: Vec::new(), data }
    }

    /// The command names a folder of its own.
    pub fn of_command(mut command: Command) -> Server {
        let (process, url) = listening(command.stderr(Stdio::null()));
        Server { process, url, environment: Vec::new(), data: tempfile::tempdir().unwrap() }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn await_exit(&mut self) -> ExitStatus {
        processes::eventually(|| self.process.try_wait().unwrap())
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    pub fn start_again(&mut self) {
        self.start_again_with(&[]);
    }

    pub fn start_again_with(&mut self, flags: &[&str]) {
        (self.process, self.url) = launch(&self.data, flags, &self.environment);
    }

    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    pub fn worker(&self) -> u32 {
        processes::worker_of(self.process.id())
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let (head, mut body) = client().run(request.body(body).unwrap()).unwrap().into_parts();
        let body = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        Reply { status: head.status.as_u16(), headers: head.headers, body }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, request: &Value) -> Reply {
        self.send("POST", "/api/v1/runs", &[JSON], &request.to_string())
    }

    /// Returns the run as it was queued.
    pub fn submit(&self, request: &Value) -> Value {
        self.post(request).json(202)
    }

    /// Returns the run as it ended.
    pub fn complete(&self, request: &Value) -> Value {
        self.send("POST", "/api/v1/runs?wait=true", &[JSON], &request.to_string()).json(200)
    }

    /// Returns a run that is under way, and its worker.
    pub fn occupy(&self) -> (Value, u32) {
        let run = self.submit(&inputs::hard(60.0));
        self.await_start(&run);
        (run, self.worker())
    }

    /// Waits until a worker has reported on the run.
    pub fn await_start(&self, run: &Value) {
        self.events(run).find(|event| event["progress"].is_object()).expect("the run starts");
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").text();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.expect(name).parse().unwrap()
    }

    pub fn events(&self, run: &Value) -> impl Iterator<Item = Value> + use<> {
        let reply = client().get(format!("{}{}/events", self.url, path(run))).call().unwrap();
        assert_eq!(reply.headers()["content-type"], "text/event-stream");
        let lines = BufReader::new(reply.into_body().into_reader()).lines().map(Result::unwrap);
        lines.filter_map(|line| Some(serde_json::from_str(line.strip_prefix("data:")?).unwrap()))
    }

    pub fn await_end(&self, run: &Value) -> Value {
        self.events(run).for_each(drop);
        self.get(&path(run)).json(200)
    }

    pub fn cancel(&self, run: &Value) -> Reply {
        let token = format!("Bearer {}", run["token"].as_str().unwrap());
        self.send("POST", &format!("{}/cancel", path(run)), &[("authorization", &token)], "")
    }

    pub fn delete(&self, run: &Value) -> Reply {
        let token = format!("Bearer {}", run["token"].as_str().unwrap());
        self.send("DELETE", &path(run), &[("authorization", &token)], "")
    }

    #[track_caller]
    pub fn assert_still_solves(&self) {
        assert_eq!(self.complete(&inputs::easy())["result"]["answers"][0], "sat");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        assert_eq!(self.header("content-type"), "application/json");
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub fn id(run: &Value) -> &str {
    run["id"].as_str().unwrap()
}

pub fn path(run: &Value) -> String {
    format!("/api/v1/runs/{}", id(run))
}

#[track_caller]
pub fn assert_error(result: &Value, kind: &str, words: &str) {
    assert_eq!(result["error"]["kind"], kind, "{result}");
    assert!(result["error"]["message"].as_str().unwrap().contains(words), "{result}");
}
