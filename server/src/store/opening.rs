//! Opens the database, for a server or for an operator's command beside one.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sqlx::SqlitePool;
use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

use super::Store;

static MIGRATOR: Migrator = sqlx::migrate!("../migrations");

#[derive(clap::Args)]
pub struct Folder {
    /// The folder of the database; a server creates it if need be
    #[arg(long, value_name = "DIR", env = "ENTAIL_DATA", default_value = "entail-data")]
    data: PathBuf,
}

impl Folder {
    /// Creates the database, or brings it up to this version.
    pub async fn open_for_server(&self) -> Result<Store> {
        let opened = async {
            fs::create_dir_all(&self.data)?;
            let lock = File::create(self.data.join("lock"))?;
            lock.try_lock().context("another server is using it")?;
            let options = self.options().create_if_missing(true);
            let writer = pool(1, options.journal_mode(SqliteJournalMode::Wal)).await?;
            refuse_if_newer(&writer).await?;
            MIGRATOR.run(&writer).await?;
            self.store(writer, Some(lock)).await
        };
        opened.await.with_context(|| self.cannot_open())
    }

    /// Leaves the schema as it is, since an older server may be using it.
    pub async fn open_for_command(&self) -> Result<Store> {
        let opened = async {
            ensure!(self.file().exists(), "there is none; `--data` names the server's folder");
            let writer = pool(1, self.options()).await?;
            refuse_if_newer(&writer).await?;
            self.store(writer, None).await
        };
        opened.await.with_context(|| self.cannot_open())
    }

    async fn store(&self, writer: SqlitePool, lock: Option<File>) -> Result<Store> {
        let readers = pool(4, self.options().read_only(true)).await?;
        Ok(Store { writer, readers, versions: entail_jobs::versions(), _lock: lock })
    }

    fn file(&self) -> PathBuf {
        self.data.join("entail.sqlite")
    }

    fn options(&self) -> SqliteConnectOptions {
        SqliteConnectOptions::new()
            .filename(self.file())
            // Overwrites what a user has deleted.
            .pragma("secure_delete", "on")
            // Gives back the room that a large run took in the write-ahead log.
            .pragma("journal_size_limit", "16777216")
            .synchronous(SqliteSynchronous::Normal)
    }

    fn cannot_open(&self) -> String {
        format!("cannot open the database in {}", self.data.display())
    }
}

async fn pool(size: u32, options: SqliteConnectOptions) -> sqlx::Result<SqlitePool> {
    let pool = SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    pool.connect_with(options).await
}

async fn refuse_if_newer(database: &SqlitePool) -> Result<()> {
    let query = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if query.fetch_all(database).await?.is_empty() {
        return Ok(());
    }
    let query = sqlx::query_scalar("SELECT ifnull(max(version), 0) FROM _sqlx_migrations");
    let found: i64 = query.fetch_one(database).await?;
    let known = MIGRATOR.iter().map(|migration| migration.version).max().unwrap_or(0);
    ensure!(
        found <= known,
        "it is from a newer version of Entail (schema {found}; this one knows up to {known}). \
         Upgrade Entail, or restore a backup from before the upgrade"
    );
    Ok(())
}
