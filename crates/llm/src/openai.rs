//! The format of OpenAI's chat completions, which llama.cpp, Ollama and others also speak.

use std::num::NonZeroU64;

use entail_api::Tokens;
use serde_json::{Value, json};

use crate::model::{Read, count};

pub(crate) fn request(model: &str, turns: &[String], reply_tokens: Option<NonZeroU64>) -> Value {
    let turns = turns.iter().zip(["user", "assistant"].iter().cycle());
    let messages = turns.map(|(text, role)| json!({ "role": role, "content": text }));
    let mut request = json!({ "model": model, "messages": messages.collect::<Value>() });
    if let Some(most) = reply_tokens {
        request["max_tokens"] = json!(most);
    }
    request
}

/// `None` if the body is not of this format.
pub(crate) fn read(body: &Value) -> Option<Read> {
    let choice = &body.get("choices")?[0];
    let message = &choice["message"];
    let ending = match (message["refusal"].as_str(), choice["finish_reason"].as_str()) {
        _ if choice.is_null() => "the service gave no candidate".into(),
        (Some(refusal), _) => format!("the model refused ({refusal})"),
        (_, Some("length")) => "the model ran out of tokens before it wrote anything".into(),
        (_, Some("stop") | None) => "the model stopped without a word".into(),
        (_, Some(reason)) => format!("the service stopped the model ({reason})"),
    };
    let usage = &body["usage"];
    let tokens = count(&usage["prompt_tokens"])
        .map(|input| Tokens { input, output: count(&usage["completion_tokens"]).unwrap_or(0) });
    Some(Read { text: message["content"].as_str().unwrap_or_default().into(), ending, tokens })
}

pub(crate) fn is_quota_gone(error: &Value) -> bool {
    error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota"
}
