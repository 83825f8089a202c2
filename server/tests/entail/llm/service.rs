//! A language-model service on loopback that gives prepared responses, and keeps what it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::certificates::Certificates;

pub const KEY: &str = "sk-test-7Hq2Zr9XwP4mK8vB";

#[derive(Clone)]
pub enum Response {
    /// Status, further header lines and body.
    Http(u16, String, String),
    /// Keeps the connection open.
    Silence,
    /// Closes it without a word.
    HangUp,
    /// Depends on the request.
    Chosen(fn(&Received) -> Response),
}

#[derive(Clone)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

trait Stream: Read + Write {}
impl<S: Read + Write> Stream for S {}

pub struct Service {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Service {
    /// The last response is repeated.
    pub fn start(responses: &[Response]) -> Service {
        Service::listen(responses, None)
    }

    pub fn with_tls(responses: &[Response], certificates: &Certificates) -> Service {
        let chain = vec![CertificateDer::from_pem_file(certificates.path("server.pem")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(certificates.path("server.key")).unwrap();
        #[expect(deprecated, reason = "only for lacking post-quantum key exchange")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let config =
            ServerConfig::builder_with_provider(ring).with_safe_default_protocol_versions();
        let config = config.unwrap().with_no_client_auth().with_single_cert(chain, key);
        Service::listen(responses, Some(config.unwrap().into()))
    }

    fn listen(responses: &[Response], tls: Option<Arc<ServerConfig>>) -> Service {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let service = Service { url, received: Arc::default() };
        let (received, responses) = (service.received.clone(), responses.to_vec());
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for (index, socket) in listener.incoming().map(Result::unwrap).enumerate() {
                let mut stream: Box<dyn Stream> = match tls.clone() {
                    Some(tls) => {
                        Box::new(StreamOwned::new(ServerConnection::new(tls).unwrap(), socket))
                    }
                    None => Box::new(socket),
                };
                let Ok(request) = read(&mut stream) else { continue };
                let response = match &responses[index.min(responses.len() - 1)] {
                    Response::Chosen(choose) => choose(&request),
                    response => response.clone(),
                };
                received.lock().unwrap().push(request);
                match response {
                    Response::Http(status, headers, body) => {
                        let length = body.len();
                        let head =
                            format!("content-length: {length}\r\nconnection: close\r\n{headers}");
                        // A client hangs up on a body that is too large.
                        let _ = write!(stream, "HTTP/1.1 {status} Status\r\n{head}\r\n{body}");
                    }
                    Response::Silence => waiting.push(stream),
                    _ => {}
                }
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

fn read(stream: impl Read) -> std::io::Result<Received> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let body = serde_json::from_slice(&body).unwrap_or_default();
    Ok(Received { head, body, at: Instant::now() })
}

pub fn limited(status: u16, retry_after: &str) -> Response {
    Response::Http(status, format!("retry-after: {retry_after}\r\n"), String::new())
}

/// As Gemini's OpenAI-compatible endpoint gives it.
pub fn wrapped_wrong_key() -> Response {
    let message = "Please pass a valid API key";
    let error = json!({ "code": 400, "message": message, "status": "INVALID_ARGUMENT" });
    answering(400, json!([{ "error": error }]))
}

/// One of OpenAI's, which proposes `x >= 3`.
pub fn reasoning_model(request: &Received) -> Response {
    let message = "Unsupported parameter: 'max_tokens' is not supported with this model. \
        Use 'max_completion_tokens' instead.";
    let error =
        json!({ "message": message, "param": "max_tokens", "code": "unsupported_parameter" });
    match request.body.get("max_tokens") {
        Some(_) => answering(400, json!({ "error": error })),
        None => openai("(>= x 3)"),
    }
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
