//! Does what takes a while, or much memory, beside the runtime and in its turn.

use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;

use super::gate::Gate;
use super::{App, Refusal};
use crate::queue::Client;
use crate::worker::Errand;

/// The turn lasts until the work is done, even if the client has hung up.
pub async fn in_turn<T: Send + 'static>(
    gate: &Gate,
    client: Client,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let pass = gate.enter(client).await;
    let done = spawn_blocking(move || {
        let _pass = pass;
        work()
    });
    Ok(done.await.map_err(anyhow::Error::from)?)
}

pub async fn run<T: DeserializeOwned + Send + 'static>(
    app: &App,
    client: Client,
    errand: Errand,
) -> Result<T, Refusal> {
    let gate = if errand.is_small() { &app.gates.reading } else { &app.gates.errands };
    let memory = app.memory;
    in_turn(gate, client, move || errand.run(memory)).await?.map_err(Refusal::of_errand)
}
