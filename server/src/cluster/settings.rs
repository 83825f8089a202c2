//! Where the broker is, and how to get in.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

/// Three of these without an answer end a connection that has died silently.
const PING_EVERY: Duration = Duration::from_secs(2);
const RECONNECT_AFTER: Duration = Duration::from_millis(250);

#[derive(Clone, clap::Args)]
#[group(id = "broker")]
pub struct Settings {
    /// The NATS broker through which runs reach workers, as nats:// or tls://[USER:PASSWORD@]HOST
    #[arg(long, env = "ENTAIL_NATS", value_name = "URL,...", value_delimiter = ',')]
    #[arg(hide_env_values = true, help_heading = "Cluster")]
    nats: Vec<String>,
    /// A .creds file for the broker
    #[arg(long, env = "ENTAIL_NATS_CREDENTIALS", value_name = "FILE", requires = "nats")]
    #[arg(help_heading = "Cluster")]
    nats_credentials: Option<PathBuf>,
    /// The authority that signed the broker's certificate [default: those of the system]
    #[arg(long, env = "ENTAIL_NATS_CA", value_name = "FILE", requires = "nats")]
    #[arg(help_heading = "Cluster")]
    nats_ca: Option<PathBuf>,
    /// A certificate to show the broker
    #[arg(long, env = "ENTAIL_NATS_CERTIFICATE", value_name = "FILE", requires = "nats_key")]
    #[arg(requires = "nats", help_heading = "Cluster")]
    nats_certificate: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, env = "ENTAIL_NATS_KEY", value_name = "FILE", requires = "nats_certificate")]
    #[arg(help_heading = "Cluster")]
    nats_key: Option<PathBuf>,
}

/// What to do if the broker does not answer at the start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfDown {
    Fail,
    KeepTrying,
}

impl Settings {
    pub fn names_a_broker(&self) -> bool {
        !self.nats.is_empty()
    }

    /// A broker that answers and refuses us is always an error, since waiting would not help.
    pub(super) async fn connect(&self, if_down: IfDown) -> Result<Client> {
        let addresses = self.addresses()?;
        let place = format!("{}:{}", addresses[0].host(), addresses[0].port());
        let options = async || self.options(&addresses[0]).await;
        let error = match options().await?.connect(&addresses).await {
            Ok(client) => return Ok(client),
            Err(error) => error,
        };
        let is_patient = if_down == IfDown::KeepTrying && is_unanswered(&error);
        ensure!(is_patient, "cannot connect to the broker at {place}: {error}");
        tracing::warn!("waiting for the broker at {place}: {error}");
        Ok(options().await?.retry_on_initial_connect().connect(&addresses).await?)
    }

    /// Errors do not quote the URL, which may hold a password.
    fn addresses(&self) -> Result<Vec<ServerAddr>> {
        ensure!(self.names_a_broker(), "name the broker with --nats URL");
        let read = |url: &String| {
            let address = url.trim().parse::<ServerAddr>().ok();
            address.filter(|it| !it.host().is_empty() && !it.is_websocket()).ok_or_else(|| {
                anyhow!(
                    "--nats takes nats://HOST:PORT or tls://HOST:PORT; percent-encode a password"
                )
            })
        };
        self.nats.iter().map(read).collect()
    }

    async fn options(&self, first: &ServerAddr) -> Result<ConnectOptions> {
        let mut options = ConnectOptions::new()
            .name("entail")
            .ping_interval(PING_EVERY)
            .reconnect_delay_callback(|attempts| RECONNECT_AFTER * u32::from(attempts > 1))
            .event_callback(async |event| log(&event));
        // The library does not read these from the URL.
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        options = match (first.username().map(decoded), first.password().map(decoded)) {
            (Some(user), Some(password)) => options.user_and_password(user, password),
            (Some(token), None) => options.token(token),
            (None, _) => options,
        };
        for path in [&self.nats_credentials, &self.nats_ca, &self.nats_certificate, &self.nats_key]
        {
            let Some(path) = path else { continue };
            std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        if let Some(path) = &self.nats_credentials {
            let read = options.credentials_file(path).await;
            options = read.with_context(|| format!("{} is no .creds file", path.display()))?;
        }
        if let Some(path) = &self.nats_ca {
            options = options.add_root_certificates(path.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.nats_certificate.clone().zip(self.nats_key.clone()) {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}

fn is_unanswered(error: &ConnectError) -> bool {
    use ConnectErrorKind::{Dns, Io, TimedOut};
    // This is how a certificate that either side rejects comes to us.
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    let is_rejection = cause.is_some_and(|cause| cause.kind() == io::ErrorKind::InvalidData);
    matches!(error.kind(), Dns | Io | TimedOut) && !is_rejection
}

fn log(event: &Event) {
    match event {
        Event::Connected => tracing::info!("connected to the broker"),
        Event::Disconnected => tracing::warn!("the broker is down"),
        Event::ServerError(error) => tracing::warn!("the broker says: {error}"),
        _ => {}
    }
}
