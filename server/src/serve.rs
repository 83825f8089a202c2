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

use crate::http::{self, App, Gates, LocalNames, Proxies, RateLimit};
use crate::metrics::Metrics;
use crate::queue::{Queue, StoredLedger, slots};
use crate::stopping::Signals;
use crate::store::{self, Folder};
use crate::worker::{Host, Leave, MemoryCap};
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
    /// The processor time that a new run gets ahead of the long ones; 0 turns first tries off
    #[arg(long, env = "ENTAIL_FIRST_TRY", value_name = "MS", default_value_t = 140)]
    first_try: u16,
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
    storage: store::Settings,
    #[command(flatten)]
    leave: Leave,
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
    let is_local =
        listener.local_addr()?.ip().to_canonical().is_loopback() && settings.proxies.is_empty();
    let mut signals = Signals::listen()?;
    // An upgrade of a large database takes a while, and may stop at any moment.
    let store = tokio::select! {
        store = settings.folder.open_for_server(settings.storage, settings.memory) => store?,
        _ = signals.next() => return Ok(()),
    };

    let has_broker = settings.broker.names_a_broker();
    let (store, metrics) = (Arc::new(store), Arc::new(Metrics::new(has_broker)));
    let ledger = StoredLedger { store: store.clone(), runtime: Handle::current() };
    let model = Model::new(&settings.llm, ledger).map_err(|failure| anyhow!(failure.message))?;
    let counted = metrics.clone();
    let host = Host::new(model).counting(move |attempt| counted.count_attempt(attempt));
    let (limit, first_try) =
        (settings.queue_limit, Duration::from_millis(settings.first_try.into()));
    let queue = Queue::recover(store.clone(), metrics.clone(), limit.get(), first_try).await?;
    tokio::spawn(store.clone().keep_tidy());
    let roster = if has_broker {
        Some(cluster::start_dispatch(&settings.broker, &queue, &host, metrics.clone()).await?)
    } else {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let workers = settings.workers.map_or(cores.clamp(2, 4), NonZeroUsize::get);
        let leave = Leave { is_given: settings.leave.is_given || is_local };
        slots::start(&queue, workers, settings.memory, leave, &host).await?;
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
        memory: settings.memory,
        gates: Gates::default(),
        rate_limit,
        max_timeout_s,
        proxies: settings.proxies,
        local_names: is_local.then(|| LocalNames::and_that_of(&settings.listen)),
        settings: settings.http,
    };
    writeln!(io::stdout(), "Entail is listening on http://{}", listener.local_addr()?)?;
    let (stop, stopped) = oneshot::channel();
    let serving = tokio::spawn(http::serve(listener, app, async { _ = stopped.await }));

    queue.drain(signals.first(Duration::from_secs(settings.drain.into())).await).await;
    let _ = stop.send(());
    let _ = timeout(LAST_ANSWERS, serving).await;
    store.purge().await.map(drop).context("cannot tidy the database; the next start will")
}
