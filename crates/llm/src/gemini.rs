//! The format of Gemini's `generateContent`.

use std::num::NonZeroU64;
use std::time::Duration;

use entail_api::Tokens;
use serde_json::{Value, json};

use crate::model::{Read, count};

pub(crate) const ENDPOINT: &str = "https://generativelanguage.googleapis.com";

pub(crate) fn request(turns: &[String], reply_tokens: Option<NonZeroU64>) -> Value {
    let turns = turns.iter().zip(["user", "model"].iter().cycle());
    let contents = turns.map(|(text, role)| json!({ "role": role, "parts": [{ "text": text }] }));
    let mut request = json!({ "contents": contents.collect::<Value>() });
    if let Some(most) = reply_tokens {
        request["generationConfig"] = json!({ "maxOutputTokens": most });
    }
    request
}

/// `None` if the body is not of this format.
pub(crate) fn read(body: &Value) -> Option<Read> {
    let known = ["candidates", "promptFeedback", "usageMetadata"];
    known.iter().find_map(|key| body.get(key))?;
    let candidate = &body["candidates"][0];
    let parts = candidate["content"]["parts"].as_array().into_iter().flatten();
    let text =
        parts.filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str());
    let ending = match body["promptFeedback"]["blockReason"].as_str() {
        Some(reason) => format!("the prompt was blocked ({reason})"),
        None => match candidate["finishReason"].as_str() {
            _ if candidate.is_null() => "the service gave no candidate".into(),
            Some("MAX_TOKENS") => "the model ran out of tokens".into(),
            Some("STOP") | None => "the model stopped without a word".into(),
            Some(reason) => format!("the service stopped the model ({reason})"),
        },
    };
    let usage = &body["usageMetadata"];
    let tokens = count(&usage["promptTokenCount"]).map(|input| {
        let output = ["candidatesTokenCount", "thoughtsTokenCount"].iter();
        Tokens { input, output: output.filter_map(|key| count(&usage[key])).sum() }
    });
    let is_cut_off = candidate["finishReason"].as_str().is_some_and(|reason| reason != "STOP");
    Some(Read { text: text.collect(), ending, is_cut_off, tokens })
}

/// Gemini answers a wrong key with 400. Its OpenAI-compatible endpoint gives no details then.
pub(crate) fn is_key_wrong(error: &Value) -> bool {
    details(error).any(|detail| detail["reason"] == "API_KEY_INVALID")
        || error["message"].as_str().is_some_and(|text| text.contains("valid API key"))
}

/// Gemini words a minute's quota and a day's alike, and gives both a delay. Only the id differs.
pub(crate) fn is_quota_gone(error: &Value) -> bool {
    let violations = details(error).filter_map(|detail| detail["violations"].as_array()).flatten();
    violations.filter_map(|violation| violation["quotaId"].as_str()).any(|id| id.contains("PerDay"))
}

pub(crate) fn retry_delay(error: &Value) -> Option<Duration> {
    let delay = details(error).find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

fn details(error: &Value) -> impl Iterator<Item = &Value> {
    error["details"].as_array().into_iter().flatten()
}
