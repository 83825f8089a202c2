//! Two authorities, `ca` and `stranger`, and certificates from `ca`: `server`, which is for
//! 127.0.0.1 alone, and `tester`, for a client.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

pub struct Certificates(TempDir);

impl Certificates {
    pub fn new() -> Certificates {
        let folder = tempfile::tempdir().unwrap();
        let signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:false";
        let server = format!("{signed} -addext subjectAltName=IP:127.0.0.1");
        for (name, signer) in
            [("ca", ""), ("stranger", ""), ("server", &server), ("tester", signed)]
        {
            let flags = format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
                 -keyout {name}.key -out {name}.pem {signer}"
            );
            let mut openssl = Command::new("openssl");
            let made =
                openssl.args(flags.split_whitespace()).current_dir(&folder).output().unwrap();
            assert!(made.status.success(), "{made:?}");
            let key = folder.path().join(format!("{name}.key"));
            fs::set_permissions(key, fs::Permissions::from_mode(0o600)).unwrap();
        }
        Certificates(folder)
    }

    pub fn path(&self, file: &str) -> String {
        self.0.path().join(file).display().to_string()
    }
}
