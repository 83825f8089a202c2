//! A database with the two tables, as the verifier sees it, and trimmers that run on it.

use std::fs;
use std::process::{Child, Stdio};

use nix::sys::signal::Signal;
use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::{NamedTempFile, TempDir};

use super::{assert_trimmed, message};
use crate::processes::{eventually, signal};
use crate::server::entail;

pub const POST: &str = "postconditionMessages";
pub const VIOLATION: &str = "violationConditionMessages";

pub struct Tables {
    pub url: String,
    _folder: Option<TempDir>,
}

/// Killed when dropped.
pub struct Running {
    process: Child,
    errors: NamedTempFile,
}

impl Tables {
    pub fn sqlite() -> Tables {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite:{}", folder.path().join("dss.db").display());
        Tables { url, _folder: Some(folder) }
    }

    pub fn at(url: String) -> Tables {
        Tables { url, _folder: None }
    }

    pub fn created(self) -> Tables {
        assert_eq!(self.trim("--once --create-tables").finish().0, 0);
        self
    }

    pub fn trim(&self, flags: &str) -> Running {
        let errors = NamedTempFile::new().unwrap();
        let mut command = entail();
        command.args(["trim", "--json", "--timeout", "30"]).args(flags.split(' '));
        command.env("ENTAIL_TRIM_DATABASE", &self.url).stdout(Stdio::piped());
        Running { process: command.stderr(errors.reopen().unwrap()).spawn().unwrap(), errors }
    }

    /// The first column of each row, which must be text.
    #[tokio::main(flavor = "current_thread")]
    pub async fn query(&self, sql: &str) -> Vec<String> {
        sqlx::any::install_default_drivers();
        let mut connection = AnyConnection::connect(&self.url).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await.unwrap();
        connection.close().await.unwrap();
        rows.iter().map(|row| sqlx::Row::get(row, 0)).collect()
    }

    pub fn count(&self, rows: &str) -> usize {
        self.query(&format!("SELECT CAST(count(*) AS TEXT) FROM {rows}"))[0].parse().unwrap()
    }

    /// A message's number is its block, and the higher the newer.
    pub fn insert(&self, table: &str, messages: impl IntoIterator<Item = (usize, String)>) {
        let rows = messages.into_iter().map(|(number, content)| {
            let time = format!("2025-01-01 00:{:02}:{:02}", number / 60, number % 60);
            format!("('run', '{number}', 'kind', '{content}', '{time}', TRUE)")
        });
        self.query(&format!(
            "INSERT INTO {table} (runId, blockId, messageType, messageContent, timestamp, handled)
             VALUES {}",
            rows.collect::<Vec<_>>().join(",")
        ));
    }

    pub fn insert_good(&self, table: &str, numbers: impl IntoIterator<Item = usize>) {
        self.insert(table, numbers.into_iter().map(|number| (number, message(number))));
    }

    pub fn twins(&self, table: &str) -> usize {
        self.count(&format!("{table} WHERE isShortenedFrom IS NOT NULL"))
    }

    pub fn await_twins(&self, table: &str, count: usize) {
        eventually(|| (self.twins(table) >= count).then_some(()));
    }

    /// Each link has its reverse, and a twin differs from its original only in the content.
    #[track_caller]
    pub fn assert_linked(&self, table: &str) {
        let same = ["runId", "blockId", "messageType", "timestamp", "handled"]
            .map(|column| format!("a.{column} = b.{column}"))
            .join(" AND ");
        for (link, reverse) in
            [("wasShortenedTo", "isShortenedFrom"), ("isShortenedFrom", "wasShortenedTo")]
        {
            let broken = self.count(&format!(
                "{table} a WHERE a.{link} IS NOT NULL AND (a.{reverse} IS NOT NULL OR NOT EXISTS (
                    SELECT 1 FROM {table} b WHERE b.id = a.{link} AND b.{reverse} = a.id AND {same}))"
            ));
            assert_eq!(broken, 0, "{link}");
        }
    }

    /// Just these messages have a twin, and it says the right thing.
    #[track_caller]
    pub fn assert_twins(&self, table: &str, numbers: impl IntoIterator<Item = usize>) {
        self.assert_linked(table);
        let twins = self.query(&format!(
            "SELECT messageContent FROM {table} WHERE isShortenedFrom IS NOT NULL ORDER BY timestamp"
        ));
        let numbers: Vec<usize> = numbers.into_iter().collect();
        assert_eq!(twins.len(), numbers.len());
        twins.iter().zip(numbers).for_each(|(twin, number)| assert_trimmed(twin, number));
    }
}

impl Running {
    pub fn signal(&self, which: Signal) {
        signal(self.process.id(), which);
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(&self.errors).unwrap()
    }

    pub fn await_words(&self, words: &str) {
        eventually(|| self.errors().contains(words).then_some(()));
    }

    /// The exit status and the result object.
    pub fn finish(&mut self) -> (i32, Value) {
        let status = eventually(|| self.process.try_wait().unwrap());
        let result = serde_json::from_reader(self.process.stdout.take().unwrap());
        (status.code().unwrap(), result.unwrap_or_else(|_| panic!("{}", self.errors())))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
