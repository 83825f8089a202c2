//! Where the broker is, and how to get in.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::locked;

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
        let read = |(position, url): (usize, &String)| {
            let address = url.trim().parse::<ServerAddr>().ok().filter(|it| !it.is_websocket())?;
            let url = address.clone().into_inner();
            // With a bare `/`, `?`, `#` or `,` in a secret, its start would pass for a host.
            let is_plain =
                url.path().len() <= 1 && url.query().is_none() && url.fragment().is_none();
            let is_in_place = position == 0 || !address.has_user_pass();
            (is_plain && is_in_place && !address.host().is_empty()).then_some(address)
        };
        self.nats.iter().enumerate().map(read).collect::<Option<_>>().context(
            "--nats takes nats://HOST:PORT or tls://HOST:PORT; \
             a password or token goes into the first URL, percent-encoded",
        )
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
    static LAST_FAULT: Mutex<String> = Mutex::new(String::new());
    let is_news =
        |fault: String| std::mem::replace(&mut *locked(&LAST_FAULT), fault.clone()) != fault;
    match event {
        Event::Connected => {
            locked(&LAST_FAULT).clear();
            tracing::info!("connected to the broker");
        }
        // It comes again at each attempt to connect.
        Event::ClientError(error) if is_news(error.to_string()) => {
            tracing::warn!("cannot connect to the broker: {error}");
        }
        Event::Disconnected => tracing::warn!("the broker is down"),
        Event::ServerError(error) if is_news(error.to_string()) => {
            tracing::warn!("the broker says: {error}");
        }
        _ => {}
    }
}
