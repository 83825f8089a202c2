//! Builds the page into `target/site`.

use anyhow::Result;
use wasm_bindgen_cli_support::{Bindgen, Output};
use xshell::{Shell, cmd};

use crate::{npm, stamp};

/// The page's two modules. Built by one command, they share their dependencies and link side by side.
pub const PACKAGES: [&str; 2] = ["--package=entail-frontend", "--package=entail-languages"];
pub const TARGET: &str = "wasm32-unknown-unknown";
const SITE: &str = "target/site";
const STAMP: &str = "target/site.stamp";
const MODULES: [&str; 2] = ["frontend", "languages"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build.
    Dev,
    /// Small, with a compressed copy of each file.
    Release,
}

pub fn build(sh: &Shell, profile: Profile) -> Result<()> {
    add_target(sh)?;
    let name = if profile == Profile::Release { "wasm" } else { "wasm-dev" };
    cmd!(sh, "cargo build {PACKAGES...} --target {TARGET} --profile {name} --target-dir target")
        .run()?;
    let modules = MODULES.map(|module| format!("target/{TARGET}/{name}/entail_{module}.wasm"));
    if !sh.path_exists(SITE) {
        sh.remove_path(STAMP)?;
    }
    // Compressing is slow, and a new page makes cargo compile the server again.
    let inputs = [&modules[0], &modules[1], "static", "lessons", file!()];
    stamp::when_modified(sh, &inputs, STAMP, || assemble(sh, &modules, profile))
}

fn assemble(sh: &Shell, modules: &[String], profile: Profile) -> Result<()> {
    // Whatever is left in the site would be embedded, a stale compressed copy too.
    sh.remove_path(SITE)?;
    npm::run(sh, "static", "build")?;
    let root = sh.current_dir();
    for (name, module) in MODULES.into_iter().zip(modules) {
        let mut output = Bindgen::new()
            .input_path(root.join(module))
            .out_name(name)
            .web(true)?
            .typescript(false)
            .omit_default_module_path(false)
            .generate_output()?;
        name_by_size(&mut output);
        output.emit(root.join(SITE))?;
    }
    if profile == Profile::Release {
        npm::run(sh, "static", "shrink")?;
    }
    Ok(())
}

/// `shrink.js` sorts the functions by name. With a size in place of each name's hash, the copies of
/// a generic function that are most alike stand side by side, and compress better.
fn name_by_size(output: &mut Output) {
    let functions = &mut output.wasm_mut().funcs;
    let sizes: Vec<_> = functions.iter_local().map(|(id, body)| (id, body.size())).collect();
    for (id, size) in sizes {
        if let Some(name) = &mut functions.get_mut(id).name
            && let Some((path, hash)) = name.rsplit_once("::h")
        {
            *name = format!("{path}::{size:07}h{hash}");
        }
    }
}

pub fn add_target(sh: &Shell) -> Result<()> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {TARGET}").read()?;
    if !sh.path_exists(libraries) {
        cmd!(sh, "rustup target add {TARGET}").run()?;
    }
    Ok(())
}
