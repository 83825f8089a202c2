//! One question to the service: book it, send it, and sort what comes back.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, UNIX_EPOCH};

use entail_api::{AttemptKind, Chat, Completion, Failure, NoText, Tokens};
use serde_json::Value;
use ureq::Agent;
use ureq::http::Uri;

use crate::key::Key;
use crate::refusal::{Cause, Miss, REPLY_BYTES, broken, refusal};
use crate::settings::Provider;
use crate::{Allowance, Ledger, Settings, agent, gemini, openai};

const REASON_CHARS: usize = 400;
/// For booking a question before the service has counted it. Formulas take more tokens than prose.
const BYTES_PER_TOKEN: u64 = 3;
/// Charged for a reply that never arrived, if the operator has not limited replies.
const LOST_REPLY_TOKENS: u64 = 4096;
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

pub struct Model {
    name: String,
    provider: Provider,
    address: Uri,
    key: Option<Key>,
    agent: Agent,
    timeout: Duration,
    reply_tokens: Option<NonZeroU64>,
    /// The service has refused `max_tokens`.
    wants_new_limit_name: AtomicBool,
    allowance: Allowance,
    ledger: Box<dyn Ledger>,
}

/// A successful response, in either format.
pub(crate) struct Read {
    pub text: String,
    /// Why the text would be empty, or is cut off.
    pub ending: String,
    pub is_cut_off: bool,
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
        let agent = agent::for_address(&address)?;
        Ok(Some(Model {
            name,
            provider,
            address,
            key,
            agent,
            timeout: Duration::from_secs(settings.llm_timeout.get().into()),
            reply_tokens: settings.llm_reply_tokens,
            wants_new_limit_name: AtomicBool::new(false),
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

    /// Blocks no longer than the chat's patience.
    pub fn complete(&self, chat: &Chat) -> Completion {
        let started = Instant::now();
        let timeout = self.timeout.min(Duration::from_millis(chat.patience_ms));
        let has_new_name = self.wants_new_limit_name.load(Relaxed);
        let mut read = self.booked_exchange(chat, has_new_name, timeout);
        if !has_new_name && read.as_ref().is_err_and(|miss| miss.cause == Cause::OldLimitName) {
            self.wants_new_limit_name.store(true, Relaxed);
            read = self.booked_exchange(chat, true, timeout.saturating_sub(started.elapsed()));
        }
        let latency_ms = match &read {
            Err(miss) if miss.why.kind == AttemptKind::BudgetSpent => 0.0,
            _ => started.elapsed().as_micros() as f64 / 1000.0,
        };
        let tokens = read.as_ref().ok().and_then(|read| read.tokens);
        let text = read.map_err(|miss| miss.why).and_then(|read| match read.text.trim() {
            "" => Err(NoText::new(AttemptKind::Empty, read.ending)),
            _ if read.is_cut_off => Err(NoText::new(AttemptKind::CutOff, read.ending)),
            _ => Ok(read.text),
        });
        Completion { text: self.made_public(text), latency_ms, tokens }
    }

    fn booked_exchange(
        &self,
        chat: &Chat,
        has_new_name: bool,
        timeout: Duration,
    ) -> Result<Read, Miss> {
        let day = UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() / SECONDS_PER_DAY);
        let bytes: u64 = chat.turns.iter().map(|turn| turn.len() as u64).sum();
        let booked = bytes.div_ceil(BYTES_PER_TOKEN);
        let unsent =
            |kind, reason| Err(Miss { why: NoText::new(kind, reason), cause: Cause::Refused });
        match self.ledger.book(day, booked, self.allowance) {
            Some(true) => {}
            Some(false) => {
                let reason = "too little is left of today's budget, which is renewed at 00:00 UTC";
                return unsent(AttemptKind::BudgetSpent, reason);
            }
            None => {
                let reason = "the request could not be booked against today's budget";
                return unsent(AttemptKind::Unavailable, reason);
            }
        }
        let read = self.exchange(chat, has_new_name, timeout);
        let counted = match &read {
            Ok(Read { tokens: Some(tokens), .. }) => tokens.input + tokens.output,
            Ok(read) => booked + (read.text.len() as u64).div_ceil(BYTES_PER_TOKEN),
            Err(miss) if miss.cause == Cause::ReplyLost => {
                let reply = self.reply_tokens.map_or(LOST_REPLY_TOKENS, NonZeroU64::get);
                booked + reply.min(u32::MAX.into())
            }
            Err(_) => 0,
        };
        self.ledger.correct(day, booked, counted);
        read
    }

    fn exchange(&self, chat: &Chat, has_new_name: bool, timeout: Duration) -> Result<Read, Miss> {
        let (body, header, scheme) = match self.provider {
            Provider::Gemini => {
                (gemini::request(&chat.turns, self.reply_tokens), "x-goog-api-key", "")
            }
            Provider::Openai => {
                let body =
                    openai::request(&self.name, &chat.turns, self.reply_tokens, has_new_name);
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
        if let Some(miss) = refusal(&response, &body) {
            return Err(miss);
        }
        let read = match self.provider {
            Provider::Gemini => gemini::read(&body),
            Provider::Openai => openai::read(&body),
        };
        let reason = "the service's answer is not in its provider's format";
        read.ok_or_else(|| Miss::lost(AttemptKind::ServiceError, reason))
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
