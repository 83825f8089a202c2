//! Builds the release binary, and packs it with the solvers, licences and shell completions.

use std::env::{self, consts::ARCH};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::frontend::{self, Profile};
use crate::{licences, solvers};

/// Laid out like `/usr/local`. The `Dockerfile` and `install/build.rs` take it from here.
const TREE: &str = "target/dist/entail";
/// Where the binary finds the solvers: once installed, and in `target`. This replaces the path in
/// `.cargo/config.toml`, which would lead out of an unpacked tarball.
const LINK_FLAGS: &str =
    "-C link-arg=-Wl,-rpath,$ORIGIN/../lib/entail:$ORIGIN/../z3/lib:$ORIGIN/../cvc5/lib";
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/entail"),
    ("fish", "share/fish/vendor_completions.d/entail.fish"),
    ("zsh", "share/zsh/site-functions/_entail"),
];

/// Returns the path of the release binary.
pub fn build(sh: &Shell) -> Result<PathBuf> {
    solvers::fetch(sh)?;
    frontend::build(sh, Profile::Release)?;
    let flags = format!("{} {LINK_FLAGS}", env::var("RUSTFLAGS").unwrap_or_default());
    cmd!(sh, "cargo build --locked --release --package entail --target-dir target")
        .env("RUSTFLAGS", flags)
        .run()?;
    Ok(sh.current_dir().join("target/release/entail"))
}

pub fn pack(sh: &Shell, binary: &Path) -> Result<()> {
    sh.remove_path("target/dist")?;
    let tree = sh.create_dir(TREE)?;
    sh.copy_file(binary, sh.create_dir(tree.join("bin"))?.join("entail"))?;
    // Some of cvc5's are under the LGPL, so they stay files that a user can replace.
    for library in sh.read_dir("target/cvc5/lib")?.into_iter().chain([solvers::z3_library(sh)?]) {
        sh.copy_file(library, sh.create_dir(tree.join("lib/entail"))?)?;
    }

    let docs = sh.create_dir(tree.join("share/doc/entail"))?;
    for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(file, &docs)?;
    }
    sh.write_file(docs.join("LICENSE-Z3"), licences::z3_notice()?)?;
    cmd!(sh, "cp --recursive target/cvc5/licenses {docs}/cvc5").run()?;
    sh.copy_file("install/cvc5-libraries.txt", docs.join("cvc5/LIBRARIES"))?;
    sh.write_file(docs.join("THIRD-PARTY-NOTICES"), licences::third_party_notices(sh)?)?;
    for (shell, path) in COMPLETIONS {
        let script = cmd!(sh, "{binary} completions {shell}").read()?;
        sh.write_file(tree.join(path), script + "\n")?;
    }

    let name = format!("entail-{}-{ARCH}-linux", env!("CARGO_PKG_VERSION"));
    let tarball = format!("target/dist/{name}.tar.gz");
    cmd!(sh, "tar --create --gzip --file {tarball} --directory target/dist --transform s,^entail,{name}, --owner 0 --group 0 --mode u+rw,go=rX entail").run()?;
    println!("{tarball}");
    Ok(())
}
