//! The format of OpenAI's chat completions, which llama.cpp, Ollama and others also speak.

use std::num::NonZeroU64;

use entail_api::Tokens;
use serde_json::{Value, json};

use crate::model::{Read, count};

/// OpenAI's reasoning models refuse the old name, but Ollama ignores the new one without a word. So
/// the old one is sent until it is refused.
const OLD_LIMIT_NAME: &str = "max_tokens";
const NEW_LIMIT_NAME: &str = "max_completion_tokens";
/// Servers have many words for a proper end, so these are the others.
const CUTTING_OFF: &[&str] = &["length", "model_length", "content_filter", "error", "abort"];

pub(crate) fn request(
    model: &str,
    turns: &[String],
    reply_tokens: Option<NonZeroU64>,
    has_new_name: bool,
) -> Value {
    let turns = turns.iter().zip(["user", "assistant"].iter().cycle());
    let messages = turns.map(|(text, role)| json!({ "role": role, "content": text }));
    let mut request = json!({ "model": model, "messages": messages.collect::<Value>() });
    if let Some(most) = reply_tokens {
        request[if has_new_name { NEW_LIMIT_NAME } else { OLD_LIMIT_NAME }] = json!(most);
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
        (_, Some("length")) => "the model ran out of tokens".into(),
        (_, Some("stop") | None) => "the model stopped without a word".into(),
        (_, Some(reason)) => format!("the service stopped the model ({reason})"),
    };
    let usage = &body["usage"];
    let tokens = count(&usage["prompt_tokens"]).map(|input| {
        // Gemini counts a model's reasoning only in the total.
        let rest = count(&usage["total_tokens"]).unwrap_or(0).saturating_sub(input);
        Tokens { input, output: count(&usage["completion_tokens"]).unwrap_or(0).max(rest) }
    });
    let is_cut_off = CUTTING_OFF.iter().any(|&reason| choice["finish_reason"] == reason);
    let text = message["content"].as_str().unwrap_or_default().into();
    Some(Read { text, ending, is_cut_off, tokens })
}

pub(crate) fn wants_new_limit_name(error: &Value) -> bool {
    error["message"].as_str().is_some_and(|text| text.contains(NEW_LIMIT_NAME))
}

pub(crate) fn is_quota_gone(error: &Value) -> bool {
    error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota"
}
