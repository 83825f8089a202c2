//! `entail serve`: its settings, and the start of store, workers and routes.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use axum::serve::ListenerExt;
use entail_api::limits::MAX_TIMEOUT_S;
use entail_llm::Model;
use tokio::net::TcpListener;
use tokio::runtime::Handle;

use crate::http::{self, App, RateLimit};
use crate::metrics::Metrics;
use crate::queue::{Queue, StoredLedger, slots};
use crate::store::Store;
use crate::worker::{Host, MemoryCap};

#[derive(clap::Args)]
pub struct Settings {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The folder for the database; it is created if need be
    #[arg(long, value_name = "DIR", default_value = "entail-data")]
    data: PathBuf,
    /// How many runs are worked on at once [default: one per core, from 2 to 4]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// How many runs one address may start in a minute; 0 turns the limit off
    #[arg(long, value_name = "PER_MINUTE", default_value_t = 3000)]
    rate_limit: u32,
    /// How many runs may be waiting or running at once
    #[arg(long, value_name = "N", default_value = "2000")]
    queue_limit: NonZeroUsize,
    /// The longest time limit that a run may ask for
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_TIMEOUT_S as i64))]
    max_timeout: u32,
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    llm: entail_llm::Settings,
}

#[tokio::main]
pub async fn run(settings: Settings) -> Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
    let listener = TcpListener::bind(&settings.listen)
        .await
        .with_context(|| format!("cannot listen on {}", settings.listen))?;
    let store = Store::open(&settings.data, entail_jobs::versions())
        .await
        .with_context(|| format!("cannot open the database in {}", settings.data.display()))?;

    let (store, metrics) = (Arc::new(store), Arc::new(Metrics::new()));
    let ledger = StoredLedger { store: store.clone(), runtime: Handle::current() };
    let model = Model::new(&settings.llm, ledger).map_err(|failure| anyhow!(failure.message))?;
    let counted = metrics.clone();
    let host = Host::new(model).counting(move |attempt| counted.count_attempt(attempt));
    let queue = Queue::recover(store.clone(), metrics.clone(), settings.queue_limit.get()).await?;
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let workers = settings.workers.map_or(cores.clamp(2, 4), NonZeroUsize::get);
    slots::start(&queue, workers, settings.memory, &host).await?;

    let rate_limit = RateLimit::per_minute(settings.rate_limit);
    let max_timeout_s = settings.max_timeout.into();
    let app = App { store, queue, metrics, host, rate_limit, max_timeout_s };
    writeln!(io::stdout(), "Entail is listening on http://{}", listener.local_addr()?)?;
    // An event is a small write, which Nagle's algorithm would hold back.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let service = http::router(app).into_make_service_with_connect_info::<SocketAddr>();
    Ok(axum::serve(listener, service).await?)
}
