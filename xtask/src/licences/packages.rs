//! Lists the third-party packages that the binary and the page are made from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::frontend::{PACKAGES, TARGET};
use crate::npm;

const LICENCE_FILES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

pub struct Package {
    /// With its version.
    pub name: String,
    /// An SPDX expression, or empty.
    pub licence: String,
    pub authors: String,
    pub folder: Option<PathBuf>,
}

impl Package {
    /// Those in subfolders too, which cover code that the package took from elsewhere.
    pub fn licence_files(&self) -> Result<Vec<String>> {
        let mut texts = BTreeSet::new();
        for entry in self.folder.iter().flat_map(WalkDir::new) {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let is_named_so = LICENCE_FILES.iter().any(|start| name.starts_with(start));
            if is_named_so && entry.file_type().is_file() && !name.ends_with(".rs") {
                texts.insert(String::from_utf8_lossy(&fs::read(entry.path())?).into_owned());
            }
        }
        Ok(texts.into_iter().collect())
    }
}

pub fn shipped(sh: &Shell) -> Result<Vec<Package>> {
    let standard_library = Package {
        name: "Rust's standard library".into(),
        licence: "MIT OR Apache-2.0".into(),
        authors: "The Rust Project Contributors".into(),
        folder: None,
    };
    Ok([standard_library].into_iter().chain(crates(sh)?).chain(npm_packages(sh)?).collect())
}

fn crates(sh: &Shell) -> Result<Vec<Package>> {
    // `cargo metadata` also lists the crates of tests, and of features that are off.
    let tree = ["tree", "--locked", "--edges=normal", "--prefix=none", "--format={p}"];
    let native = cmd!(sh, "cargo {tree...} --package=entail").read()?;
    let page = cmd!(sh, "cargo {tree...} {PACKAGES...} --target={TARGET}").read()?;
    let used: BTreeSet<_> = (native.lines().chain(page.lines()))
        .map(|line| line.split_once(" (").map_or(line, |(name, _)| name))
        .collect();

    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let metadata = cmd!(sh, "cargo metadata --locked --format-version=1 --filter-platform={host} --filter-platform={TARGET}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let listed = metadata["packages"].as_array().context("cargo listed no packages")?;
    let mut packages = Vec::new();
    for name in used.into_iter().filter(|name| !name.is_empty()) {
        let entry = listed
            .iter()
            .find(|entry| format!("{} v{}", text(&entry["name"]), text(&entry["version"])) == name)
            .with_context(|| format!("cargo does not describe {name}"))?;
        let is_ours = entry["source"].is_null();
        if !is_ours {
            let authors: Vec<String> = serde_json::from_value(entry["authors"].clone())?;
            packages.push(Package {
                name: name.into(),
                licence: text(&entry["license"]).into(),
                authors: if authors.is_empty() { "its authors".into() } else { authors.join(", ") },
                folder: Path::new(text(&entry["manifest_path"])).parent().map(Path::to_owned),
            });
        }
    }
    Ok(packages)
}

fn npm_packages(sh: &Shell) -> Result<Vec<Package>> {
    npm::install(sh, "static")?;
    let lock: Value = serde_json::from_str(&sh.read_file("static/package-lock.json")?)?;
    let locked = lock["packages"].as_object().context("npm locked no packages")?;
    let bundled = locked.iter().filter(|(_, entry)| entry["dev"] != true);
    let packages = bundled.filter_map(|(path, entry)| {
        let (_, name) = path.rsplit_once("node_modules/")?;
        Some(Package {
            name: format!("{name} v{}", text(&entry["version"])),
            licence: text(&entry["license"]).into(),
            authors: "its authors".into(),
            folder: Some(sh.current_dir().join("static").join(path)),
        })
    });
    Ok(packages.collect())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
