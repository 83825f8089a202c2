//! The connection, the tables, and the few words in which SQLite and PostgreSQL differ.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions, install_default_drivers};
use sqlx::{AnyPool, AssertSqlSafe};

use crate::{Error, Settings, Table, may_pass, tls};

const CONNECT_LIMIT: Duration = Duration::from_secs(3);

pub(crate) struct Dialect {
    /// SQLite has one writer, and waiting in the pool is quicker than waiting in its lock.
    connections: u32,
    id_type: &'static str,
    /// Keeps two trimmers from creating one table at once.
    begin_alone: &'static str,
    /// The database's clock in milliseconds, on which all trimmers agree.
    pub now: &'static str,
    /// Steps over the rows that another trimmer is claiming at this moment.
    pub skip_locked: &'static str,
}

const SQLITE: Dialect = Dialect {
    connections: 1,
    id_type: "INTEGER PRIMARY KEY AUTOINCREMENT",
    begin_alone: "BEGIN IMMEDIATE",
    now: "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
    skip_locked: "",
};

const POSTGRES: Dialect = Dialect {
    connections: 4,
    id_type: "SERIAL PRIMARY KEY",
    begin_alone: "BEGIN; SELECT pg_advisory_xact_lock(hashtext('trimmerClaims'))",
    now: "CAST(EXTRACT(EPOCH FROM now()) * 1000 AS BIGINT)",
    skip_locked: "FOR NO KEY UPDATE SKIP LOCKED",
};

/// Where a database is, and the ways to connect to it.
pub struct Address {
    dialect: &'static Dialect,
    /// One or two.
    attempts: Vec<AnyConnectOptions>,
    root_file: Option<PathBuf>,
}

impl Address {
    pub fn new(url: &str, settings: &Settings) -> Result<Address, Error> {
        let url = match url.split_once(':') {
            Some(("sqlite", path)) if settings.create_tables && !path.contains('?') => {
                format!("{url}?mode=rwc")
            }
            Some(("sqlite", _)) => url.to_string(),
            Some(("postgres" | "postgresql", _)) => {
                let tls::Plan { attempts, root_file } = tls::plan(url)?;
                return Ok(Address { dialect: &POSTGRES, attempts, root_file });
            }
            _ => return Err(Error::Scheme),
        };
        Ok(Address { dialect: &SQLITE, attempts: vec![url.parse()?], root_file: None })
    }

    /// The only roots that may vouch for the server. sqlx trusts the system's too, so the caller
    /// must put this file in their place.
    pub fn root_file(&self) -> Option<&Path> {
        self.root_file.as_deref()
    }
}

pub struct Database {
    pub(crate) pool: AnyPool,
    pub(crate) dialect: &'static Dialect,
    attempts: Vec<AnyConnectOptions>,
}

impl Database {
    /// Connects on first use, and again whenever a connection is lost. Needs a Tokio runtime.
    pub fn new(Address { dialect, attempts, .. }: Address) -> Database {
        install_default_drivers();
        let options = AnyPoolOptions::new().max_connections(dialect.connections);
        let pool = options.acquire_timeout(CONNECT_LIMIT).connect_lazy_with(attempts[0].clone());
        Database { pool, dialect, attempts }
    }

    /// Under `allow` and `prefer`, finds the way that the server takes. The pool then keeps to it.
    async fn choose_attempt(&self) -> Result<(), Error> {
        let [first, second] = &self.attempts[..] else { return Ok(()) };
        // An open connection would pass for a success of the first way.
        if self.pool.size() > 0 && self.pool.acquire().await.is_ok() {
            return Ok(());
        }
        self.pool.set_connect_options(first.clone());
        let refusal = match self.pool.acquire().await {
            Err(error) if !may_pass(&error) => error,
            connected => return Ok(connected.map(drop)?),
        };
        self.pool.set_connect_options(second.clone());
        let Err(error) = self.pool.acquire().await else { return Ok(()) };
        self.pool.set_connect_options(first.clone());
        Err(Error::BothAttempts(refusal.into(), error.into()))
    }

    /// Leaves a database that lacks the messages' tables untouched, unless told to create them.
    pub(crate) async fn prepare(&self, create_tables: bool) -> Result<(), Error> {
        self.choose_attempt().await?;
        let mut transaction = self.pool.begin_with(self.dialect.begin_alone).await?;
        for table in Table::ALL {
            if create_tables {
                sqlx::raw_sql(self.definition(table)).execute(&mut *transaction).await?;
            }
            let probe = format!(
                "SELECT id, runId, blockId, messageType, messageContent, timestamp, handled,
                    wasShortenedTo, isShortenedFrom FROM {table} LIMIT 0"
            );
            let probed = sqlx::raw_sql(AssertSqlSafe(probe)).execute(&mut *transaction).await;
            probed.map_err(|error| Error::Table(table.name(), error))?;
        }
        transaction.commit().await?;

        // PostgreSQL wants the right to create a table even where it exists.
        if sqlx::raw_sql("SELECT owner FROM trimmerClaims LIMIT 0")
            .execute(&self.pool)
            .await
            .is_err()
        {
            let mut transaction = self.pool.begin_with(self.dialect.begin_alone).await?;
            sqlx::raw_sql(crate::claims::DEFINITION).execute(&mut *transaction).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// The links are no foreign keys. A pair would hold each other in place, and a link that was
    /// cleared instead would have the remaining row trimmed again.
    fn definition(&self, table: Table) -> AssertSqlSafe<String> {
        AssertSqlSafe(format!(
            "CREATE TABLE IF NOT EXISTS {table} (
                id {},
                runId TEXT,
                blockId TEXT,
                messageType TEXT,
                messageContent TEXT NOT NULL,
                timestamp TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
                handled BOOLEAN NOT NULL DEFAULT FALSE,
                wasShortenedTo INTEGER,
                isShortenedFrom INTEGER
            );
            CREATE INDEX IF NOT EXISTS {table}Untrimmed ON {table} (timestamp, id)
                WHERE wasShortenedTo IS NULL AND isShortenedFrom IS NULL",
            self.dialect.id_type
        ))
    }
}
