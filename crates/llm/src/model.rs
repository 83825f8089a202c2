//! One question to the service: book it, send it, and sort what comes back.

use std::net::IpAddr;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use entail_api::{AttemptKind, Chat, Completion, Failure, NoText, Tokens};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;

use crate::key::Key;
use crate::settings::Provider;
use crate::{Allowance, Ledger, Settings, gemini, openai};

const REPLY_BYTES: u64 = 1 << 20;
const REASON_CHARS: usize = 400;
/// For booking a question before the service has counted it. Formulas take more tokens than prose.
const BYTES_PER_TOKEN: u64 = 3;
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

pub struct Model {
    name: String,
    provider: Provider,
    address: Uri,
    key: Option<Key>,
    agent: Agent,
    timeout: Duration,
    reply_tokens: Option<NonZeroU64>,
    allowance: Allowance,
    ledger: Box<dyn Ledger>,
}

/// A successful response, in either format.
pub(crate) struct Read {
    pub text: String,
    /// Why the text would be empty.
    pub ending: String,
    pub tokens: Option<Tokens>,
}

/// A count of tokens, unless it is so large that sums of such could overflow.
pub(crate) fn count(value: &Value) -> Option<u64> {
    value.as_u64().filter(|&count| count <= u32::MAX.into())
}

impl Model {
    /// `None` if the operator has set no model. Nothing is contacted yet.
    pub fn new(
        settings: &Settings,
        ledger: impl Ledger + 'static,
    ) -> Result<Option<Model>, Failure> {
        let name = settings.llm_model.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let (provider, name) = match (settings.llm_provider, name) {
            (Some(provider), Some(name)) => (provider, name.to_string()),
            (None, None) if settings.llm_endpoint.is_none() => return Ok(None),
            _ => return Err(Failure::input("a model needs both --llm-provider and --llm-model")),
        };
        let address = settings.address(provider, &name)?;
        let key = Key::read(settings.llm_key_file.as_deref())?;
        if key.is_none() && settings.llm_endpoint.is_none() {
            return Err(Failure::input("Gemini needs a key, in ENTAIL_LLM_KEY or --llm-key-file"));
        }
        // A redirect would take the key, or the user's formula, to a host that nobody chose.
        let mut config = Agent::config_builder().max_redirects(0).http_status_as_error(false);
        #[expect(deprecated, reason = "only for lacking post-quantum key exchange")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        config = config
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build());
        if is_loopback(&address) {
            config = config.proxy(None);
        }
        Ok(Some(Model {
            name,
            provider,
            address,
            key,
            agent: config.build().into(),
            timeout: Duration::from_secs(settings.llm_timeout.get().into()),
            reply_tokens: settings.llm_reply_tokens,
            allowance: Allowance {
                requests: settings.llm_daily_requests,
                tokens: settings.llm_daily_tokens,
            },
            ledger: Box::new(ledger),
        }))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sends one request at most, and blocks no longer than the chat's patience.
    pub fn complete(&self, chat: &Chat) -> Completion {
        let day = UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() / SECONDS_PER_DAY);
        let bytes: u64 = chat.turns.iter().map(|turn| turn.len() as u64).sum();
        let booked = bytes.div_ceil(BYTES_PER_TOKEN);
        match self.ledger.book(day, booked, self.allowance) {
            Some(true) => {}
            Some(false) => {
                let reason = "too little is left of today's budget, which is renewed at 00:00 UTC";
                return NoText::new(AttemptKind::BudgetSpent, reason).into();
            }
            None => {
                let reason = "the request could not be booked against today's budget";
                return NoText::new(AttemptKind::Unavailable, reason).into();
            }
        }
        let started = Instant::now();
        let read = self.exchange(chat);
        let latency_ms = started.elapsed().as_micros() as f64 / 1000.0;
        let tokens = read.as_ref().ok().and_then(|read| read.tokens);
        let counted = match (&read, tokens) {
            (_, Some(tokens)) => tokens.input + tokens.output,
            (Ok(read), None) => booked + (read.text.len() as u64).div_ceil(BYTES_PER_TOKEN),
            // The service may have worked on it.
            (Err(why), None) if why.kind == AttemptKind::Timeout => booked,
            (Err(_), None) => 0,
        };
        self.ledger.correct(day, booked, counted);
        let text = read.and_then(|Read { text, ending, .. }| match text.trim() {
            "" => Err(NoText::new(AttemptKind::Empty, ending)),
            _ => Ok(text),
        });
        Completion { text: self.made_public(text), latency_ms, tokens }
    }

    fn exchange(&self, chat: &Chat) -> Result<Read, NoText> {
        let timeout = self.timeout.min(Duration::from_millis(chat.patience_ms));
        let (body, header, scheme) = match self.provider {
            Provider::Gemini => {
                (gemini::request(&chat.turns, self.reply_tokens), "x-goog-api-key", "")
            }
            Provider::Openai => {
                let body = openai::request(&self.name, &chat.turns, self.reply_tokens);
                (body, "authorization", "Bearer ")
            }
        };
        let request = self.agent.post(&self.address).config().timeout_global(Some(timeout));
        let mut request = request.build().content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header(header, format!("{scheme}{}", key.reveal()));
        }
        let broken = |error| broken(&error, timeout);
        let mut response = request.send(body.to_string()).map_err(broken)?;
        let bytes = response.body_mut().with_config().limit(REPLY_BYTES).read_to_vec();
        let body: Value = serde_json::from_slice(&bytes.map_err(broken)?).unwrap_or_default();
        if !response.status().is_success() || !body["error"].is_null() {
            return Err(refusal(&response, &body["error"]));
        }
        let read = match self.provider {
            Provider::Gemini => gemini::read(&body),
            Provider::Openai => openai::read(&body),
        };
        let reason = "the service's answer is not in its provider's format";
        read.ok_or_else(|| NoText::new(AttemptKind::ServiceError, reason))
    }

    fn made_public(&self, text: Result<String, NoText>) -> Result<String, NoText> {
        let key = self.key.as_ref();
        let text = text.map_err(|why| {
            let struck = key.map(|key| key.strike_from_error(&why.reason));
            let reason = struck.unwrap_or(why.reason).chars().take(REASON_CHARS).collect();
            NoText { reason, ..why }
        })?;
        Ok(match key {
            Some(key) => key.strike_from_reply(text),
            None => text,
        })
    }
}

fn is_loopback(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// In our own words, since the library's can quote the endpoint.
fn broken(error: &ureq::Error, timeout: Duration) -> NoText {
    let unreachable = |why: &str| {
        NoText::new(AttemptKind::Unavailable, format!("the service cannot be reached ({why})"))
    };
    match error {
        ureq::Error::Timeout(_) => {
            let reason = format!("no reply came within {:.1} s", timeout.as_secs_f64());
            NoText::new(AttemptKind::Timeout, reason)
        }
        ureq::Error::BodyExceedsLimit(_) => {
            let reason = format!("the service's answer is larger than {} MiB", REPLY_BYTES >> 20);
            NoText::new(AttemptKind::ServiceError, reason)
        }
        ureq::Error::Io(error) => unreachable(&error.kind().to_string()),
        ureq::Error::HostNotFound => unreachable("its host is not known"),
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => unreachable("TLS failed"),
        _ => unreachable("the exchange broke off"),
    }
}

fn refusal<B>(response: &Response<B>, error: &Value) -> NoText {
    let status = response.status().as_u16();
    let kind = match status {
        429 if gemini::is_quota_gone(error) || openai::is_quota_gone(error) => {
            AttemptKind::QuotaGone
        }
        429 => AttemptKind::RateLimited,
        408 | 504 => AttemptKind::Timeout,
        500.. => AttemptKind::Unavailable,
        _ => AttemptKind::ServiceError,
    };
    let explanation = match status {
        300..=399 => Some("a redirect, which is not followed"),
        // The service's own words would be about the key, or the operator's account.
        401 | 403 => Some("it does not accept the operator's key"),
        429 if kind == AttemptKind::QuotaGone => Some("the operator's quota there is used up"),
        429 => Some("too many requests"),
        _ => error["message"].as_str().or(error.as_str()),
    };
    let explanation = explanation.map(|text| format!(": {text}")).unwrap_or_default();
    let wait = retry_after(response).or_else(|| gemini::retry_delay(error));
    NoText {
        kind,
        reason: format!("the service answered {status}{explanation}"),
        retry_after_ms: wait.map(|wait| wait.as_millis().try_into().unwrap_or(u64::MAX)),
    }
}

fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let value = response.headers().get("retry-after")?.to_str().ok()?;
    let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until)
}
