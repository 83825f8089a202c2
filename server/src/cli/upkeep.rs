//! `entail backup` and `entail remove`, which work whether or not a server is running.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::print;
use crate::store::{Folder, Kind, Store};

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
        for (id, kind) in found {
            store.delete(kind, id).await?;
            print::to_standard_output(&format!("Removed {id}\n"))?;
        }
        store.checkpoint().await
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
