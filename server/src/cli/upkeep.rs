//! `entail backup` and `entail remove`, which work whether or not a server is running.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::print;
use crate::store::{Folder, Kind, Store};

const NOT_ERASED: &str = "the links are dead, but their text is still on the disk";
/// How long `remove` waits for other readers of the database.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "To restore, copy the file into an empty folder as entail.sqlite, \
    and start the server with that folder as --data.")]
pub struct Backup {
    /// The file to create
    file: PathBuf,
    #[command(flatten)]
    folder: Folder,
}

#[derive(clap::Args)]
pub struct Remove {
    /// The ids or links of runs or stored comparisons
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    folder: Folder,
}

impl Backup {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let (store, name) = (self.folder.open_for_command().await?, self.file.display());
        store.back_up(&self.file).await.with_context(|| format!("cannot back up to {name}"))?;
        Ok(print::to_standard_output(&format!("Backed up to {name}\n"))?)
    }
}

impl Remove {
    /// Removes nothing if one of the ids is mistaken.
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let store = self.folder.open_for_command().await?;
        let mut found = Vec::new();
        for id in self.ids.iter().map(|link| id_in(link)) {
            found.push((id, kind_of(&store, id).await?));
        }
        for &(id, kind) in &found {
            store.delete(kind, &[id.into()]).await?;
        }
        store.erase().await.context(NOT_ERASED)?;
        let started = Instant::now();
        while !store.purge().await.context(NOT_ERASED)? {
            ensure!(
                started.elapsed() < PATIENCE,
                "{NOT_ERASED}: another program, such as a backup, is reading the database. \
                 Run this again when it has finished"
            );
            tokio::time::sleep(PATIENCE / 20).await;
        }
        let lines: String = found.iter().map(|(id, _)| format!("Removed {id}\n")).collect();
        Ok(print::to_standard_output(&lines)?)
    }
}

fn id_in(link: &str) -> &str {
    let path = link.trim().split(['?', '#']).next().unwrap_or_default();
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

async fn kind_of(store: &Store, id: &str) -> Result<Kind> {
    if store.comparison(id).await?.is_some() {
        Ok(Kind::Comparison)
    } else if store.status(id).await?.is_some() || store.was_deleted(id).await? {
        Ok(Kind::Run)
    } else {
        bail!("there is no run or comparison with the id `{id}`")
    }
}
