//! `entail worker`: its settings, its start and its end.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::broker::Broker;
use super::messages::BEAT;
use super::roster::Member;
use super::settings::IfDown;
use super::slot::{Floor, Phase, Slot};
use super::workshop::Workshop;
use crate::logging;
use crate::queue::Seat;
use crate::stopping::Signals;
use crate::worker::{Leave, MemoryCap};

#[derive(clap::Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Settings {
    /// How many runs are worked on at once [default: one per core]
    #[arg(long, env = "ENTAIL_WORKERS", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// What the status page calls this worker [default: the host's name]
    #[arg(long, env = "ENTAIL_NAME")]
    name: Option<String>,
    /// How long runs are still worked on after SIGTERM, before they are handed back
    #[arg(long, env = "ENTAIL_DRAIN", value_name = "SECONDS", default_value_t = 25)]
    drain: u32,
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    leave: Leave,
    #[command(flatten)]
    log: logging::Settings,
    #[command(flatten)]
    broker: super::Settings,
}

#[tokio::main]
pub async fn run(settings: Settings) -> Result<()> {
    settings.log.start();
    let signals = Signals::listen()?;
    let count = settings.workers.map_or_else(std::thread::available_parallelism, Ok)?.get();
    let name = match settings.name {
        Some(name) => name,
        None => nix::unistd::gethostname()?.to_string_lossy().into_owned(),
    };
    let floor = Arc::new(Floor {
        broker: Broker::connect(&settings.broker, IfDown::KeepTrying).await?,
        phase: watch::Sender::new(Phase::Open),
        running: 0.into(),
        helping: 0.into(),
    });
    let mut slots = JoinSet::new();
    for seat in std::iter::repeat_n(Seat::Regular, count).chain([Seat::Extra]) {
        let workshop = Workshop::open(seat, settings.memory, settings.leave).await?;
        slots.spawn(Slot { floor: floor.clone(), seat, workshop }.serve());
    }
    let (described, versions) = (floor.clone(), entail_jobs::versions());
    let describe = move || Member {
        name: name.clone(),
        versions: versions.clone(),
        slots: count,
        running: described.running.load(Relaxed),
        helping: described.helping.load(Relaxed),
        draining: *described.phase.borrow() != Phase::Open,
    };
    let (_service, refusal) = Member::enrol(&floor.broker, Box::new(describe)).await?;
    if floor.broker.connection().is_some() {
        floor.broker.client.flush().await?;
    }
    writeln!(
        io::stdout(),
        "Entail is ready for {} at once",
        entail_present::counted(count, "run")
    )?;

    let patience = tokio::select! {
        patience = signals.first(Duration::from_secs(settings.drain.into())) => patience,
        why = refusal => bail!("the server has refused this worker: {why}"),
    };
    floor.phase.send_replace(Phase::Draining);
    let mut drained = async || while slots.join_next().await.is_some() {};
    tokio::select! {
        () = drained() => {}
        () = patience => {}
    }
    floor.phase.send_replace(Phase::Closing);
    // If the broker does not hear of it in time, it takes this worker for lost.
    let _ = timeout(BEAT, drained()).await;
    floor.broker.flush().await;
    Ok(())
}
