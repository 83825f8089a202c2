//! A PostgreSQL server of one test's own, on loopback, with its data in a temporary folder.

use std::fs;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use nix::sys::prctl::set_pdeathsig;
use nix::sys::signal::Signal;
use nix::unistd::{Uid, User, chown};
use tempfile::TempDir;

use crate::llm::certificates::Certificates;
use crate::processes::{eventually, signal};

pub const PASSWORD: &str = "open-sesame";

pub struct Postgres {
    folder: TempDir,
    port: u16,
    process: Option<Child>,
}

/// Debian keeps the server's programs off the `PATH`.
pub fn programs() -> PathBuf {
    let on_path: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders = on_path.into_iter().chain(versions.map(|it| it.path().join("bin")));
    let initdb = folders.find_map(|folder| folder.join("initdb").canonicalize().ok());
    let found = initdb.and_then(|initdb| initdb.parent().map(PathBuf::from));
    found.expect("the tests need PostgreSQL's server; on Debian, install the package postgresql")
}

/// PostgreSQL refuses to run as root.
fn stand_in() -> Option<User> {
    Uid::effective().is_root().then(|| User::from_name("nobody").unwrap().unwrap())
}

impl Postgres {
    pub fn start() -> Postgres {
        // Unlike the checkout or `TMPDIR`, this is within every user's reach.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let password = folder.path().join("password");
        fs::write(&password, PASSWORD).unwrap();
        if let Some(user) = stand_in() {
            for path in [folder.path(), &password] {
                chown(path, Some(user.uid), Some(user.gid)).unwrap();
            }
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut server = Postgres { folder, port, process: None };
        let flags = "-D data -U tester -A md5 --pwfile password -E UTF8 --no-locale --no-sync";
        let made = server.command("initdb").args(flags.split(' ')).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        server.start_again();
        server
    }

    pub fn url(&self) -> String {
        format!("postgres://tester:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    /// `access` is the text of `pg_hba.conf`.
    pub fn restart_with_tls(&mut self, certificates: &Certificates, access: &str) {
        self.stop();
        let data = self.folder.path().join("data");
        for name in ["server.pem", "server.key", "ca.pem"] {
            fs::copy(certificates.path(name), data.join(name)).unwrap();
            if let Some(user) = stand_in() {
                chown(&data.join(name), Some(user.uid), Some(user.gid)).unwrap();
            }
        }
        let settings = "ssl = on\nssl_cert_file = 'server.pem'\nssl_ca_file = 'ca.pem'\n";
        fs::write(data.join("postgresql.auto.conf"), settings).unwrap();
        fs::write(data.join("pg_hba.conf"), access).unwrap();
        self.start_again();
    }

    pub fn start_again(&mut self) {
        let log = self.folder.path().join("log");
        let mut command = self.command("postgres");
        command.args([
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-F",
            "-p",
            &self.port.to_string(),
        ]);
        command.stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap());
        let process = self.process.insert(command.spawn().unwrap());
        eventually(|| {
            let said = fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "{said}");
            said.contains("ready to accept connections").then_some(())
        });
    }

    /// Breaks off every connection.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take()
            && process.try_wait().unwrap().is_none()
        {
            signal(process.id(), Signal::SIGINT);
            process.wait().unwrap();
        }
    }

    #[expect(unsafe_code)]
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(programs().join(program));
        command.env_clear().current_dir(&self.folder);
        if let Some(user) = stand_in() {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        // SAFETY: the closure makes one system call. It ends the server even if the test is killed.
        unsafe { command.pre_exec(|| Ok(set_pdeathsig(Signal::SIGQUIT)?)) };
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
