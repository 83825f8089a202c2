//! The HTTP client: whom it trusts, and where it may be sent.

use std::net::IpAddr;
use std::sync::Arc;

use entail_api::Failure;
use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::{Certificate, TlsConfig};

/// Reads the system's root certificates now, and never again.
pub(crate) fn for_address(address: &Uri) -> Result<Agent, Failure> {
    let roots = rustls_native_certs::load_native_certs().certs;
    if roots.is_empty() && address.scheme_str() == Some("https") {
        return Err(Failure {
            hint: Some("install ca-certificates, or name a file of them in SSL_CERT_FILE".into()),
            ..Failure::input(
                "the model's endpoint is https, and the system has no root certificates",
            )
        });
    }
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    #[expect(deprecated, reason = "only for lacking post-quantum key exchange")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(roots.into()).unversioned_rustls_crypto_provider(ring);
    // A redirect would take the key, or the user's formula, to a host that nobody chose.
    let config = Agent::config_builder().max_redirects(0).http_status_as_error(false);
    let config = if is_loopback(address) { config.proxy(None) } else { config };
    Ok(config.tls_config(tls.build()).build().into())
}

fn is_loopback(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
