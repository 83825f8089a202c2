//! Sorts the ways in which a service gives no reply.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use entail_api::{AttemptKind, NoText};
use serde_json::Value;
use ureq::http::Response;

use crate::{gemini, openai};

pub(crate) const REPLY_BYTES: u64 = 1 << 20;

pub(crate) struct Miss {
    pub why: NoText,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The model did no work.
    Refused,
    /// As above, but the service would take the limit on a reply under its newer name.
    OldLimitName,
    /// The model may have written a reply, which is then billed.
    ReplyLost,
}

impl Miss {
    pub fn lost(kind: AttemptKind, reason: impl Into<String>) -> Miss {
        Miss { why: NoText::new(kind, reason), cause: Cause::ReplyLost }
    }
}

/// In our own words, since the library's can quote the endpoint.
pub(crate) fn broken(error: &ureq::Error, timeout: Duration) -> Miss {
    use ErrorKind::{ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
    let unreachable = |why: &str| Miss {
        why: NoText::new(
            AttemptKind::Unavailable,
            format!("the service cannot be reached ({why})"),
        ),
        cause: Cause::Refused,
    };
    let broke_off =
        || Miss::lost(AttemptKind::Unavailable, "the exchange with the service broke off");
    match error {
        _ if is_untrusted(error) => {
            let mut miss = unreachable("its certificate is not trusted, or not for this host");
            miss.why.misconfigured = true;
            miss
        }
        ureq::Error::Timeout(_) => {
            let reason = format!("no reply came within {:.1} s", timeout.as_secs_f64());
            Miss::lost(AttemptKind::Timeout, reason)
        }
        ureq::Error::BodyExceedsLimit(_) => {
            let reason = format!("the service's answer is larger than {} MiB", REPLY_BYTES >> 20);
            Miss::lost(AttemptKind::ServiceError, reason)
        }
        ureq::Error::Io(error) => match error.kind() {
            ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof => broke_off(),
            kind => unreachable(&kind.to_string()),
        },
        ureq::Error::Protocol(_) => broke_off(),
        ureq::Error::HostNotFound => unreachable("its host is not known"),
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => unreachable("TLS failed"),
        _ => unreachable("no connection"),
    }
}

fn is_untrusted(error: &ureq::Error) -> bool {
    let tls = match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    matches!(tls, Some(rustls::Error::InvalidCertificate(_)))
}

/// `None` if the response is no refusal.
pub(crate) fn refusal<B>(response: &Response<B>, body: &Value) -> Option<Miss> {
    // Gemini's OpenAI-compatible endpoint wraps it in an array.
    let error = &body.get(0).unwrap_or(body)["error"];
    let status = match response.status() {
        status if !status.is_success() => status.as_u16().into(),
        _ if error.is_null() => return None,
        // A gateway that has already sent its status puts the real one here.
        status => error["code"].as_u64().unwrap_or(status.as_u16().into()),
    };
    let kind = match status {
        429 if gemini::is_quota_gone(error) || openai::is_quota_gone(error) => {
            AttemptKind::QuotaGone
        }
        429 => AttemptKind::RateLimited,
        408 | 504 => AttemptKind::Timeout,
        500.. => AttemptKind::Unavailable,
        _ => AttemptKind::ServiceError,
    };
    let is_key_wrong = matches!(status, 401 | 403) || status == 400 && gemini::is_key_wrong(error);
    let explanation = match status {
        300..=399 => Some("a redirect, which is not followed"),
        // The service's own words would be about the key, or the operator's account.
        _ if is_key_wrong => Some("it does not accept the operator's key"),
        402 => Some("the operator's account there has no credit"),
        429 if kind == AttemptKind::QuotaGone => Some("the operator's quota there is used up"),
        429 => Some("too many requests"),
        _ => error["message"].as_str().or(error.as_str()),
    };
    let explanation = explanation.map(|text| format!(": {text}")).unwrap_or_default();
    let wait = retry_after(response).or_else(|| gemini::retry_delay(error));
    let why = NoText {
        kind,
        reason: format!("the service answered {status}{explanation}"),
        retry_after_ms: wait.map(|wait| wait.as_millis().try_into().unwrap_or(u64::MAX)),
        // 404 and 405 are for an unknown model or a wrong endpoint.
        misconfigured: is_key_wrong || matches!(status, 300..=399 | 402 | 404 | 405),
    };
    let cause = match kind {
        AttemptKind::Timeout => Cause::ReplyLost,
        AttemptKind::ServiceError if openai::wants_new_limit_name(error) => Cause::OldLimitName,
        _ => Cause::Refused,
    };
    Some(Miss { why, cause })
}

fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let value = response.headers().get("retry-after")?.to_str().ok()?;
    let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until)
}
