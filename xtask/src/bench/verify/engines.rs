//! For each engine, the files of a corpus that it alone answers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::measure::measure;
use super::rows;

/// Those that `--engine` names, the likeliest to answer first.
const ENGINES: [&str; 11] = [
    "spacer",
    "invariants",
    "bmc",
    "arrays",
    "folds",
    "acceleration",
    "pdkind",
    "cegar",
    "pdr",
    "tpa",
    "k-induction",
];

/// A file counts for the engine that wins it under `auto`, if no other answers it when run alone
/// with `flags`.
pub fn run(entail: &Path, folder: &Path, flags: &[&str]) -> Result<()> {
    let mut winners: BTreeMap<String, (usize, Vec<String>)> = BTreeMap::new();
    for row in rows(folder)? {
        let (file, own) = (folder.join(&row.file), row.flags());
        let own: Vec<&str> = own.iter().map(String::as_str).collect();
        let auto = measure(entail, &file, &own)?;
        let Some(winner) = auto.engine.clone().filter(|_| auto.is_decided()) else { continue };
        let mut is_alone = true;
        for engine in ENGINES.into_iter().filter(|it| *it != winner) {
            let flags = [flags, &own, &["--engine", engine]].concat();
            is_alone = is_alone && !measure(entail, &file, &flags)?.is_decided();
        }
        let (won, alone) = winners.entry(winner).or_default();
        *won += 1;
        alone.extend(is_alone.then_some(row.file));
    }
    for (engine, (won, alone)) in winners {
        println!("{engine}: won {won}, alone {}", alone.len());
        alone.iter().for_each(|file| println!("  {file}"));
    }
    Ok(())
}
