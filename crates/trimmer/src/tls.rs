//! Gives `sslmode` and `sslrootcert` the meaning that they have in libpq, PostgreSQL's own client.
//!
//! sqlx takes the same words, but never falls back, ignores the roots below `verify-ca`, and adds
//! them to the system's. So they are translated into attempts, each in a mode that leaves no choice.

use std::env;
use std::path::{Path, PathBuf};

use sqlx::any::AnyConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use crate::Error;

/// Parameter, variable, and the values that ask for nothing more than sqlx does.
const UNSUPPORTED: &[(&str, &str, &[&str])] = &[
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
    ("sslcertmode", "PGSSLCERTMODE", &["allow"]),
    ("sslnegotiation", "PGSSLNEGOTIATION", &["postgres"]),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("channel_binding", "PGCHANNELBINDING", &["disable", "prefer"]),
    ("gssencmode", "PGGSSENCMODE", &["disable", "prefer"]),
    ("require_auth", "PGREQUIREAUTH", &[]),
];
/// Each spelling, of libpq's or of sqlx's.
const MODE: &[&str] = &["sslmode", "ssl-mode"];
const ROOT: &[&str] = &["sslrootcert", "ssl-root-cert", "ssl-ca"];
const CERTIFICATE: &[&str] = &["sslcert", "ssl-cert"];
const KEY: &[&str] = &["sslkey", "ssl-key"];
const WITHOUT_EFFECT: &[&str] = &["sslcompression", "sslsni"];
/// For sqlx, which would take `system` for a file's name.
const NO_FURTHER_ROOTS: &str = "/dev/null";

/// The ways to connect, in the order in which they are tried.
pub(crate) struct Plan {
    pub attempts: Vec<AnyConnectOptions>,
    /// The roots that are trusted instead of the system's.
    pub root_file: Option<PathBuf>,
}

struct Parameters(Vec<(String, String)>);

pub(crate) fn plan(url: &str) -> Result<Plan, Error> {
    use PgSslMode::*;
    let options: AnyConnectOptions = url.parse()?;
    let parameters = Parameters(options.database_url.query_pairs().into_owned().collect());
    parameters.refuse_unsupported()?;
    let named_root = parameters.get(ROOT, "PGSSLROOTCERT");
    let is_system = named_root.as_deref() == Some("system");
    let mode = parameters.mode(is_system)?;

    let server: PgConnectOptions = url.parse()?;
    let is_local_socket = server.get_socket().is_some() || server.get_host().starts_with('/');
    let mode = if is_local_socket { Disable } else { mode };
    let root = named_root.as_ref().map(PathBuf::from).or_else(|| in_home("root.crt"));
    let root_file = root.filter(|file| !is_system && !matches!(mode, Disable) && file.exists());
    if root_file.is_some() && in_home("root.crl").is_some_and(|file| file.exists()) {
        return Err(Error::Tls("revocation lists, as in root.crl, are not supported".into()));
    }
    let encrypted = if root_file.is_some() { "verify-ca" } else { "require" };
    let modes: &[&str] = match mode {
        Disable => &["disable"],
        Allow => &["disable", encrypted],
        Prefer => &[encrypted, "disable"],
        Require => &[encrypted],
        VerifyCa if root_file.is_some() => &["verify-ca"],
        // Anyone can get a certificate from the system's roots, so they need the host's name checked.
        VerifyFull if root_file.is_some() || is_system || named_root.is_none() => &["verify-full"],
        VerifyCa | VerifyFull => {
            let file = named_root.as_deref().unwrap_or("~/.postgresql/root.crt");
            return Err(Error::Tls(format!("the root certificate file {file} does not exist")));
        }
    };

    let root = root_file.as_deref().unwrap_or(Path::new(NO_FURTHER_ROOTS));
    let mut files = vec![(ROOT[0], root.to_path_buf())];
    if !matches!(mode, Disable) {
        files.extend(parameters.client_files()?);
    }
    let attempt = |mode: &&str| {
        let mut options = options.clone();
        let files = files.iter().map(|(name, file)| (name, file.to_string_lossy()));
        options.database_url.query_pairs_mut().append_pair(MODE[0], mode).extend_pairs(files);
        options
    };
    Ok(Plan { attempts: modes.iter().map(attempt).collect(), root_file })
}

impl Parameters {
    /// The URL's last word on it, or else the environment's.
    fn get(&self, names: &[&str], variable: &str) -> Option<String> {
        let given = self.0.iter().rev().find(|(name, _)| names.contains(&name.as_str()));
        let value = given.map(|(_, value)| value.clone()).or_else(|| env::var(variable).ok());
        value.filter(|value| !value.is_empty())
    }

    fn mode(&self, is_system: bool) -> Result<PgSslMode, Error> {
        let has = |name, value| self.0.iter().any(|pair| pair.0 == name && pair.1 == value);
        let is_in_url = self.0.iter().any(|(name, _)| MODE.contains(&name.as_str()));
        let mode = match self.get(MODE, "PGSSLMODE") {
            // Older ways to say `require`.
            _ if !is_in_url && (has("ssl", "true") || has("requiressl", "1")) => PgSslMode::Require,
            None if env::var("PGREQUIRESSL").is_ok_and(|it| it == "1") => PgSslMode::Require,
            None if is_system => PgSslMode::VerifyFull,
            None => PgSslMode::Prefer,
            Some(word) => word.parse().map_err(|_| {
                let modes = "disable, allow, prefer, require, verify-ca or verify-full";
                Error::Tls(format!("sslmode must be {modes}"))
            })?,
        };
        if is_system && !matches!(mode, PgSslMode::VerifyFull) {
            return Err(Error::Tls("sslrootcert=system needs sslmode=verify-full".into()));
        }
        Ok(mode)
    }

    /// The client's certificate and key, or nothing.
    fn client_files(&self) -> Result<Vec<(&'static str, PathBuf)>, Error> {
        let named = |names, variable| self.get(names, variable).map(PathBuf::from);
        let usual = || in_home("postgresql.crt").filter(|file| file.exists());
        let Some(certificate) = named(CERTIFICATE, "PGSSLCERT").or_else(usual) else {
            return Ok(Vec::new());
        };
        let key = named(KEY, "PGSSLKEY").or_else(|| in_home("postgresql.key")).unwrap_or_default();
        let files = vec![(CERTIFICATE[0], certificate), (KEY[0], key)];
        match files.iter().find(|(_, file)| !file.exists()) {
            Some((name, file)) => {
                Err(Error::Tls(format!("{name} {} does not exist", file.display())))
            }
            None => Ok(files),
        }
    }

    /// sqlx would skip these, and connect with less protection than was asked for.
    fn refuse_unsupported(&self) -> Result<(), Error> {
        for &(name, variable, harmless) in UNSUPPORTED {
            if self.get(&[name], variable).is_some_and(|it| !harmless.contains(&it.as_str())) {
                return Err(Error::Tls(format!(
                    "{name} ({variable}) is not supported as it is set"
                )));
            }
        }
        let known = [MODE, ROOT, CERTIFICATE, KEY, WITHOUT_EFFECT].concat();
        let is_known = |name: &str, value: &str| {
            known.contains(&name)
                || UNSUPPORTED.iter().any(|entry| entry.0 == name)
                || (name, value) == ("ssl", "true")
        };
        let mut on_tls = self.0.iter().filter(|(name, _)| name.to_lowercase().starts_with("ssl"));
        match on_tls.find(|(name, value)| !is_known(name, value)) {
            Some((name, _)) => Err(Error::Tls(format!("the parameter {name} is not supported"))),
            None => Ok(()),
        }
    }
}

fn in_home(name: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(".postgresql").join(name))
}
