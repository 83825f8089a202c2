//! Opens the database, for a server or for an operator's command beside one.

use std::fs::File;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sqlx::SqlitePool;
use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};

use super::reserve::Reserve;
use super::space::Space;
use super::{Allowances, Eraser, Folder, Settings, Store, Writer, conversion};
use crate::worker::MemoryCap;

static MIGRATOR: Migrator = sqlx::migrate!("../migrations");

impl Folder {
    /// Creates the database, or brings it up to this version.
    pub async fn open_for_server(&self, settings: Settings, memory: MemoryCap) -> Result<Store> {
        let opened = async {
            let lock = self.claim()?;
            let options = self.options().journal_mode(SqliteJournalMode::Wal);
            let store = self.open(options, settings, Some(lock)).await?;
            if store.schema().await? <= conversion::SCHEMA {
                store.check_room_to_move().await?;
                MIGRATOR.run_to(conversion::SCHEMA, &store.writer.pool).await?;
                store.move_texts(memory).await.context("the next start goes on from here")?;
            }
            MIGRATOR.run(&store.writer.pool).await?;
            if let Err(error) = store.let_file_shrink().await {
                tracing::warn!("the database keeps the room of deleted runs for now: {error:#}");
            }
            store.make_ready().await
        };
        opened.await.with_context(|| self.cannot_open())
    }

    /// Leaves the schema as it is, since an older server may be using it.
    pub async fn open_for_command(&self) -> Result<Store> {
        let opened = async {
            ensure!(self.database().exists(), "there is none; `--data` names the server's folder");
            self.open(self.options(), Settings::default(), None).await?.make_ready().await
        };
        opened.await.with_context(|| self.cannot_open())
    }

    async fn open(
        &self,
        options: SqliteConnectOptions,
        settings: Settings,
        lock: Option<File>,
    ) -> Result<Store> {
        let (folder, reserve) = (self.clone(), Reserve::new(self.clone()));
        reserve.lend_if_full();
        let file = File::options().write(true).open(self.database())?;
        let space = Arc::new(Space { folder, file, cap_bytes: settings.cap_bytes(), reserve });
        let store = Store {
            writer: Writer::start(pool(1, options).await?, space.clone()),
            readers: pool(4, self.options().read_only(true)).await?,
            eraser: Eraser::new(space),
            allowances: Allowances::new(settings.allowance_bytes()),
            lifetime: settings.lifetime(),
            versions: entail_jobs::versions(),
            _lock: lock,
        };
        let (found, known) = (store.schema().await?, latest_schema());
        ensure!(
            found <= known,
            "it is from a newer version of Entail (schema {found}; this one knows up to {known}). \
             Upgrade Entail, or restore a backup from before the upgrade"
        );
        Ok(store)
    }

    fn options(&self) -> SqliteConnectOptions {
        SqliteConnectOptions::new()
            .filename(self.database())
            // Overwrites what a user has deleted.
            .pragma("secure_delete", "on")
            // Keeps the write-ahead log near 1 MB, and gives back what a large run took of it.
            .pragma("wal_autocheckpoint", "250")
            .pragma("journal_size_limit", "2097152")
    }

    fn cannot_open(&self) -> String {
        format!("cannot open the database in {}", self.data.display())
    }
}

impl Store {
    /// The number of the last migration that it has had.
    pub(super) async fn schema(&self) -> Result<i64> {
        let query = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
        if query.fetch_all(&self.writer.pool).await?.is_empty() {
            return Ok(0);
        }
        let query = sqlx::query_scalar("SELECT ifnull(max(version), 0) FROM _sqlx_migrations");
        Ok(query.fetch_all(&self.writer.pool).await?[0])
    }

    /// From here on every change is small, and needs no temporary file that a full disk could refuse.
    async fn make_ready(self) -> Result<Store> {
        sqlx::raw_sql("PRAGMA temp_store = MEMORY").execute(&self.writer.pool).await?;
        self.eraser.space.reserve.take_back();
        Ok(self)
    }

    /// SQLite can give pages back only in a file that has been written for that, which is done once.
    async fn let_file_shrink(&self) -> Result<()> {
        const INCREMENTAL: i64 = 2;
        let mode = sqlx::query_scalar("PRAGMA auto_vacuum").persistent(false);
        let mode: Vec<i64> = mode.fetch_all(&self.writer.pool).await?;
        if mode != [INCREMENTAL] {
            self.eraser.space.reserve.lend();
            let rewrite = sqlx::raw_sql("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
            rewrite.execute(&self.writer.pool).await?;
        }
        Ok(())
    }
}

pub(super) fn latest_schema() -> i64 {
    MIGRATOR.iter().map(|migration| migration.version).max().unwrap_or(0)
}

async fn pool(size: u32, options: SqliteConnectOptions) -> sqlx::Result<SqlitePool> {
    let pool = SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    // A last connection that closes takes the log's files along, and a full disk gives no new ones.
    pool.idle_timeout(None).max_lifetime(None).connect_with(options).await
}
