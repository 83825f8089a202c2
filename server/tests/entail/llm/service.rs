//! A language-model service on loopback that gives prepared responses, and keeps what it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub const KEY: &str = "sk-test-7Hq2Zr9XwP4mK8vB";

#[derive(Clone)]
pub enum Response {
    /// Status, further header lines and body.
    Http(u16, String, String),
    /// Keeps the connection open.
    Silence,
}

#[derive(Clone)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub struct Service {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Service {
    /// The last response is repeated.
    pub fn start(responses: &[Response]) -> Service {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let service = Service { url, received: Arc::default() };
        let (received, responses) = (service.received.clone(), responses.to_vec());
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for (index, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let request = read(&stream);
                received.lock().unwrap().push(request);
                let Response::Http(status, headers, body) =
                    &responses[index.min(responses.len() - 1)]
                else {
                    waiting.push(stream);
                    continue;
                };
                let length = body.len();
                let head = format!("content-length: {length}\r\nconnection: close\r\n{headers}");
                // A client hangs up on a body that is too large.
                let _ = write!(stream, "HTTP/1.1 {status} Status\r\n{head}\r\n{body}");
            }
        });
        service
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    pub fn environment<'s>(&'s self, provider: &'s str) -> [(&'static str, &'s str); 4] {
        [
            ("ENTAIL_LLM_PROVIDER", provider),
            ("ENTAIL_LLM_ENDPOINT", &self.url),
            ("ENTAIL_LLM_MODEL", "tiny-1"),
            ("ENTAIL_LLM_KEY", KEY),
        ]
    }
}

fn read(stream: &TcpStream) -> Received {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    Received { head, body: serde_json::from_slice(&body).unwrap_or_default() }
}

pub fn answering(status: u16, body: Value) -> Response {
    Response::Http(status, String::new(), body.to_string())
}

pub fn openai_choice(content: Value, finish_reason: &str) -> Response {
    let message = json!({ "role": "assistant", "content": content });
    let choice = json!({ "index": 0, "message": message, "finish_reason": finish_reason });
    let usage = json!({ "prompt_tokens": 700, "completion_tokens": 9, "total_tokens": 709 });
    answering(200, json!({ "object": "chat.completion", "choices": [choice], "usage": usage }))
}

pub fn openai(text: &str) -> Response {
    openai_choice(text.into(), "stop")
}

pub fn gemini_candidate(content: Value, finish_reason: &str) -> Response {
    let candidate = json!({ "content": content, "finishReason": finish_reason, "index": 0 });
    let usage =
        json!({ "promptTokenCount": 700, "candidatesTokenCount": 4, "thoughtsTokenCount": 5 });
    answering(200, json!({ "candidates": [candidate], "usageMetadata": usage }))
}

pub fn gemini(text: &str) -> Response {
    let parts = json!([{ "text": "(assert false)", "thought": true }, { "text": text }]);
    gemini_candidate(json!({ "role": "model", "parts": parts }), "STOP")
}
