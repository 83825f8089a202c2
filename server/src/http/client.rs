//! Tells who sent a request: the address, through trusted proxies, and the name it gives itself.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::rejection::ExtensionRejection;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use ipnet::IpNet;
use sha2::{Digest, Sha256};

use super::App;
use crate::queue::Client;

#[derive(clap::Args)]
pub struct Proxies {
    /// Addresses or networks of reverse proxies whose X-Forwarded-For is believed
    #[arg(long = "trusted-proxy", env = "ENTAIL_TRUSTED_PROXY", value_name = "NETWORK")]
    #[arg(value_delimiter = ',', value_parser = network)]
    trusted: Vec<IpNet>,
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let parsed = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    parsed.map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

impl Proxies {
    pub fn is_empty(&self) -> bool {
        self.trusted.is_empty()
    }

    /// Each proxy appends its peer. All to the left of the first stranger is the stranger's word.
    fn sender(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut sender = peer.to_canonical();
        while self.trusted.iter().any(|network| network.contains(&sender))
            && let Some(hop) = hops.next().and_then(address_in)
        {
            sender = hop.to_canonical();
        }
        match sender {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => sender,
        }
    }
}

/// Some proxies add the port.
fn address_in(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip())).ok()
}

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(
        parts: &mut Parts,
        app: &Arc<App>,
    ) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, app).await?;
        let name = parts.headers.get("entail-client").map_or(0, |name| {
            let hash = Sha256::digest(name);
            i64::from_le_bytes(std::array::from_fn(|index| hash[index]))
        });
        Ok(Client { address: app.proxies.sender(peer.ip(), &parts.headers), name })
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn only_trusted_proxies_are_believed() {
        let proxies =
            Proxies { trusted: ["10.0.0.0/8", "::1"].map(|it| network(it).unwrap()).into() };
        let cases: &[(&str, &[&str], &str)] = &[
            ("192.0.2.1", &["192.0.2.9"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.9:4711"], "192.0.2.9"),
            ("::1", &["192.0.2.7, 192.0.2.9, 10.0.0.2"], "192.0.2.9"),
            ("10.0.0.1", &["192.0.2.7", "192.0.2.9"], "192.0.2.9"),
            ("10.0.0.1", &["é, 192.0.2.9"], "192.0.2.9"),
            ("10.0.0.1", &["192.0.2.7, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["2001:db8:1:2:3:4:5:6"], "2001:db8:1:2::"),
        ];
        for (peer, lines, sender) in cases {
            let mut headers = HeaderMap::new();
            for line in *lines {
                headers
                    .append("x-forwarded-for", HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            assert_eq!(proxies.sender(peer.parse().unwrap(), &headers).to_string(), *sender);
        }
    }
}
