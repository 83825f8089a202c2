//! Refuses a build that would lack the solvers, and tells cargo of the folders that macros embed, in
//! which it would not notice a new file.

fn main() {
    // `cargo install --git` does not read `.cargo/config.toml`, and would link any Z3 that it finds.
    if std::env::var_os("Z3_LIBRARY_PATH_OVERRIDE").is_none() {
        println!(
            "cargo::error=install the package `entail-install`, which brings Z3, cvc5 and the page, \
             or run `cargo xtask build` in a checkout"
        );
    }
    println!("cargo::rerun-if-changed=../migrations");
    // A debug build reads the page from disk.
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=../target/site");
    }
}
