//! Keeps a server that is meant for this machine alone from answering to other names.
//!
//! Another site can point its own name at 127.0.0.1. To a browser, its pages and this server then
//! have one origin.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Refusal;

/// With the name that the operator gave in `--listen`.
#[derive(Clone)]
pub struct LocalNames(Arc<str>);

impl LocalNames {
    pub fn and_that_of(listen: &str) -> LocalNames {
        LocalNames(name_in(listen.as_bytes()).unwrap_or_default().into())
    }

    fn include(&self, host: &[u8]) -> bool {
        name_in(host).is_some_and(|name| {
            let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
            name == "localhost"
                || name.ends_with(".localhost")
                || name == *self.0
                || address.is_ok_and(|address| address.to_canonical().is_loopback())
        })
    }
}

fn name_in(host: &[u8]) -> Option<String> {
    let authority = Authority::try_from(host).ok()?;
    Some(authority.host().trim_end_matches('.').to_ascii_lowercase()).filter(|it| !it.is_empty())
}

/// A browser always names the host.
pub async fn check(State(names): State<LocalNames>, request: Request, next: Next) -> Response {
    if request.headers().get_all(header::HOST).iter().all(|host| names.include(host.as_bytes())) {
        return next.run(request).await;
    }
    let message = "this server answers only to local names, such as localhost; \
                   behind a proxy, start it with --trusted-proxy";
    Refusal::input(StatusCode::FORBIDDEN, message).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_of_this_machine_are_local() {
        let names = LocalNames::and_that_of("Desk:8080");
        for host in ["localhost", "LOCALHOST.:80", "a.localhost", "127.0.0.2:1", "[::1]:80", "desk"]
        {
            assert!(names.include(host.as_bytes()), "{host}");
        }
        for host in ["", "example.org", "localhost.example.org", "127.0.0.1.example.org:80"]
            .into_iter()
            .chain(["notlocalhost", "192.0.2.1", "localhost@example.org", "desk.example.org"])
        {
            assert!(!names.include(host.as_bytes()), "{host}");
        }
    }
}
