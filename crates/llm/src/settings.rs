//! What the operator sets, by flags or in the environment.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use entail_api::Failure;
use ureq::http::Uri;

use crate::gemini;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Provider {
    /// Google's Gemini API
    Gemini,
    /// Any OpenAI-compatible server, such as llama.cpp or Ollama
    Openai,
}

#[derive(Clone, Debug, clap::Args)]
#[group(id = "llm")]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// The kind of service that the strategy llm asks
    #[arg(long, env = "ENTAIL_LLM_PROVIDER", value_name = "NAME", help_heading = HEADING)]
    pub(crate) llm_provider: Option<Provider>,
    /// Its base address, such as http://127.0.0.1:11434/v1 [default for gemini: Google's]
    #[arg(long, env = "ENTAIL_LLM_ENDPOINT", value_name = "URL", help_heading = HEADING)]
    #[arg(hide_env_values = true)]
    pub(crate) llm_endpoint: Option<String>,
    /// The model's name at that service
    #[arg(long, env = "ENTAIL_LLM_MODEL", value_name = "NAME", help_heading = HEADING)]
    pub(crate) llm_model: Option<String>,
    /// A file that holds the key; or put the key itself in ENTAIL_LLM_KEY
    #[arg(long, env = "ENTAIL_LLM_KEY_FILE", value_name = "FILE", help_heading = HEADING)]
    #[arg(hide_env_values = true)]
    pub(crate) llm_key_file: Option<PathBuf>,
    /// The most requests in a day (UTC)
    #[arg(long, env = "ENTAIL_LLM_DAILY_REQUESTS", value_name = "N", help_heading = HEADING)]
    #[arg(default_value_t = 1000)]
    pub(crate) llm_daily_requests: u64,
    /// The most tokens in a day, input and output together [default: no limit]
    #[arg(long, env = "ENTAIL_LLM_DAILY_TOKENS", value_name = "N", help_heading = HEADING)]
    pub(crate) llm_daily_tokens: Option<u64>,
    /// The most tokens in one reply [default: the service's]
    #[arg(long, env = "ENTAIL_LLM_REPLY_TOKENS", value_name = "N", help_heading = HEADING)]
    pub(crate) llm_reply_tokens: Option<NonZeroU64>,
    /// The longest wait for one reply, within the run's own time limit
    #[arg(long, env = "ENTAIL_LLM_TIMEOUT", value_name = "SECONDS", help_heading = HEADING)]
    #[arg(default_value = "60")]
    pub(crate) llm_timeout: NonZeroU32,
}

const HEADING: &str = "Language model";

impl Settings {
    /// Where questions are posted. No error quotes it, since an address can hold a secret.
    pub(crate) fn address(&self, provider: Provider, model: &str) -> Result<Uri, Failure> {
        let endpoint = match (self.llm_endpoint.as_deref(), provider) {
            (Some(endpoint), _) => endpoint.trim().trim_end_matches('/'),
            (None, Provider::Gemini) => gemini::ENDPOINT,
            (None, Provider::Openai) => {
                return Err(Failure::input("the provider openai needs --llm-endpoint"));
            }
        };
        let malformed = || {
            Failure::input(
                "--llm-endpoint must be an http or https address without `@`, `?` or `#`",
            )
        };
        let base: Uri = endpoint.parse().map_err(|_| malformed())?;
        if !matches!(base.scheme_str(), Some("http" | "https"))
            || endpoint.contains(['@', '?', '#'])
        {
            return Err(malformed());
        }
        let version = |usual| if base.path() == "/" { usual } else { "" };
        let address = match provider {
            Provider::Gemini => {
                let model = model.trim_start_matches("models/");
                if !model.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
                    return Err(Failure::input("--llm-model is not the name of a Gemini model"));
                }
                format!("{endpoint}{}/models/{model}:generateContent", version("/v1beta"))
            }
            Provider::Openai => {
                let endpoint = endpoint.trim_end_matches("/chat/completions");
                format!("{endpoint}{}/chat/completions", version("/v1"))
            }
        };
        address.parse().map_err(|_| malformed())
    }
}
