//! What the operator sets about addresses and connections.

use std::num::NonZeroU16;
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[group(id = "http")]
pub struct Settings {
    /// The path that everything is served under, such as /entail
    #[arg(long, env = "ENTAIL_BASE_PATH", value_name = "PATH", default_value = "/")]
    #[arg(value_parser = base_path)]
    pub(super) base_path: String,
    /// How many connections may be open at once; further ones wait
    #[arg(long, env = "ENTAIL_CONNECTION_LIMIT", value_name = "N", default_value = "4096")]
    pub(super) connection_limit: NonZeroU16,
    /// How long a client may take over a request's head, or leave an answer unread; a body gets
    /// four times as long
    #[arg(long, env = "ENTAIL_CLIENT_TIMEOUT", value_name = "SECONDS", default_value = "30")]
    client_timeout: NonZeroU16,
}

impl Settings {
    pub(super) fn client_timeout(&self) -> Duration {
        Duration::from_secs(self.client_timeout.get().into())
    }

    pub(super) fn body_timeout(&self) -> Duration {
        4 * self.client_timeout()
    }
}

/// Empty, or such as `/a/b`. It holds nothing that a page, a header or a route would need escaped.
fn base_path(text: &str) -> Result<String, &'static str> {
    let names = text.split('/').filter(|name| !name.is_empty());
    let is_plain = |name: &str| {
        !name.starts_with('.')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~".contains(c))
    };
    if !names.clone().all(is_plain) {
        return Err("write a path such as /tools/entail, of ASCII letters, digits and `-_.~`");
    }
    match names.flat_map(|name| ["/", name]).collect::<String>() {
        path if path == "/healthz" || path == "/readyz" => Err("a probe has this path"),
        path => Ok(path),
    }
}

#[cfg(test)]
mod tests {
    use super::base_path;

    #[test]
    fn a_base_path_is_tidied_or_refused() {
        for (text, tidied) in
            [("/", ""), ("", ""), ("entail/", "/entail"), ("/~a/v1.0", "/~a/v1.0")]
        {
            assert_eq!(base_path(text).as_deref(), Ok(tidied));
        }
        for text in ["https://example.org/a", "/a/../b", "/a\"b", "/{id}", "/a b", "/é", "/healthz"]
        {
            assert!(base_path(text).is_err(), "{text}");
        }
    }
}
