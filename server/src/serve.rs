//! `entail serve`: its settings, and the start of store, workers and routes.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use entail_api::limits::MAX_TIMEOUT_S;
use entail_llm::Model;
use socket2::SockRef;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::http::{self, App, Proxies, RateLimit};
use crate::metrics::Metrics;
use crate::queue::{Queue, StoredLedger, slots};
use crate::stopping::Signals;
use crate::store::Folder;
use crate::worker::{Host, MemoryCap};
use crate::{cluster, logging};

/// How long a server that has drained waits for clients to take their answers.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(mut_arg("mebibytes", |memory| memory.conflicts_with("nats")))]
pub struct Settings {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, env = "ENTAIL_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    folder: Folder,
    /// How many runs are worked on at once [default: one per core, from 2 to 4]
    #[arg(long, env = "ENTAIL_WORKERS", value_name = "N", conflicts_with = "nats")]
    workers: Option<NonZeroUsize>,
    /// How many runs one address may start in a minute; 0 turns the limit off
    #[arg(long, env = "ENTAIL_RATE_LIMIT", value_name = "PER_MINUTE", default_value_t = 3000)]
    rate_limit: u32,
    /// How many runs may be waiting or running at once
    #[arg(long, env = "ENTAIL_QUEUE_LIMIT", value_name = "N", default_value = "2000")]
    queue_limit: NonZeroUsize,
    /// The longest time limit that a run may ask for
    #[arg(long, env = "ENTAIL_MAX_TIMEOUT", value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_TIMEOUT_S as i64))]
    max_timeout: u32,
    /// How long accepted runs are still worked on after SIGTERM
    #[arg(long, env = "ENTAIL_DRAIN", value_name = "SECONDS", default_value_t = 25)]
    drain: u32,
    #[command(flatten)]
    proxies: Proxies,
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    http: http::Settings,
    #[command(flatten)]
    log: logging::Settings,
    #[command(flatten)]
    llm: entail_llm::Settings,
    #[command(flatten)]
    broker: cluster::Settings,
}

#[tokio::main]
pub async fn run(settings: Settings) -> Result<()> {
    settings.log.start();
    let listener = TcpListener::bind(&settings.listen)
        .await
        .with_context(|| format!("cannot listen on {}", settings.listen))?;
    // A class connects all at once, and a connection past the backlog waits a second or more.
    SockRef::from(&listener).listen(libc::SOMAXCONN)?;
    let signals = Signals::listen()?;
    let store = settings.folder.open_for_server().await?;

    let has_broker = settings.broker.names_a_broker();
    let (store, metrics) = (Arc::new(store), Arc::new(Metrics::new(has_broker)));
    let ledger = StoredLedger { store: store.clone(), runtime: Handle::current() };
    let model = Model::new(&settings.llm, ledger).map_err(|failure| anyhow!(failure.message))?;
    let counted = metrics.clone();
    let host = Host::new(model).counting(move |attempt| counted.count_attempt(attempt));
    let queue = Queue::recover(store.clone(), metrics.clone(), settings.queue_limit.get()).await?;
    let roster = if has_broker {
        Some(cluster::start_dispatch(&settings.broker, &queue, &host, metrics.clone()).await?)
    } else {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let workers = settings.workers.map_or(cores.clamp(2, 4), NonZeroUsize::get);
        slots::start(&queue, workers, settings.memory, &host).await?;
        None
    };

    let rate_limit = RateLimit::per_minute(settings.rate_limit);
    let max_timeout_s = settings.max_timeout.into();
    let app = App {
        store: store.clone(),
        queue: queue.clone(),
        metrics,
        roster,
        host,
        rate_limit,
        max_timeout_s,
        proxies: settings.proxies,
        settings: settings.http,
    };
    writeln!(io::stdout(), "Entail is listening on http://{}", listener.local_addr()?)?;
    let (stop, stopped) = oneshot::channel();
    let serving = tokio::spawn(http::serve(listener, app, async { _ = stopped.await }));

    queue.drain(signals.first(Duration::from_secs(settings.drain.into())).await).await;
    let _ = stop.send(());
    let _ = timeout(LAST_ANSWERS, serving).await;
    store.checkpoint().await.context("cannot tidy the database; the next start will")
}
