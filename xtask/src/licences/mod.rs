//! Checks the licences of the code that Entail ships, and gathers their notices.

mod packages;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use spdx::{Expression, LicenseId, LicenseReq, ParseMode};
use xshell::Shell;

use packages::Package;

const UNICODE_DATA: &str = "Unicode-DFS-2016";

/// These ask for no more than a notice, so the whole can be offered as MIT or Apache-2.0.
const PERMITTED: &[&str] = &[
    "MIT",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "CDLA-Permissive-2.0",
    "ISC",
    "Unicode-3.0",
    UNICODE_DATA,
    "Zlib",
];

pub fn check(sh: &Shell) -> Result<()> {
    let packages = packages::shipped(sh)?;
    refuse_unfit(&packages)?;
    println!("The licences of {} shipped packages are permitted.", packages.len());
    Ok(())
}

/// The wheel has no licence file, so this is the one of Z3's repository, from its two facts.
pub fn z3_notice() -> Result<String> {
    let terms = standard_terms("MIT", "Microsoft Corporation. All rights reserved.")?;
    Ok(format!("Z3\n\n{terms}"))
}

pub fn third_party_notices(sh: &Shell) -> Result<String> {
    let packages = packages::shipped(sh)?;
    refuse_unfit(&packages)?;
    notices(&packages)
}

fn refuse_unfit(packages: &[Package]) -> Result<()> {
    let unfit: Vec<_> = packages
        .iter()
        .filter(|package| chosen(&package.licence).is_none())
        .map(|package| format!("\n  {}: `{}`", package.name, package.licence))
        .collect();
    ensure!(unfit.is_empty(), "Entail cannot ship these under its licence:{}", unfit.concat());
    Ok(())
}

/// The permitted licences that an SPDX expression names, if they suffice to meet it.
fn chosen(expression: &str) -> Option<Vec<LicenseId>> {
    // Older crates write `MIT/Apache-2.0`.
    let mode = ParseMode { allow_slash_as_or_operator: true, ..ParseMode::STRICT };
    let expression = Expression::parse_mode(expression, mode).ok()?;
    let permitted = |term: &LicenseReq| term.license.id().filter(|id| PERMITTED.contains(&id.name));
    let named = expression.requirements().filter_map(|term| permitted(&term.req)).collect();
    expression.evaluate(|term| permitted(term).is_some()).then_some(named)
}

/// Each text stands once, under the packages that share it.
fn notices(packages: &[Package]) -> Result<String> {
    let mut users_of_text = BTreeMap::<String, Vec<String>>::new();
    for package in packages {
        let mut texts = package.licence_files()?;
        if texts.is_empty() {
            texts.push(standard_terms(&package.licence, &package.authors)?);
        } else if package.licence.contains(UNICODE_DATA) {
            // The crate of character names holds the licences of its code, and not that of its data.
            texts.push(standard_terms(UNICODE_DATA, &package.authors)?);
        }
        for text in texts {
            let users = users_of_text.entry(text.trim().replace('\r', "")).or_default();
            users.push(format!("{} ({})\n", package.name, package.licence));
        }
    }
    let mut sections: Vec<_> = users_of_text
        .into_iter()
        .map(|(text, users)| format!("\n{}\n{}\n{text}\n", "=".repeat(80), users.concat()))
        .collect();
    sections.sort();
    Ok(format!("Entail contains code from these packages.\n{}", sections.concat()))
}

/// For a package that names its licence but holds no copy.
fn standard_terms(expression: &str, holders: &str) -> Result<String> {
    let licences = chosen(expression).context("the licence is not permitted")?;
    let texts: Vec<_> = licences.into_iter().map(LicenseId::text).collect();
    Ok(texts.join("\n").replace("<year> <copyright holders>", holders))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(name: &str, licence: &str) -> Package {
        let (name, licence) = (name.into(), licence.into());
        Package { name, licence, authors: "its authors".into(), folder: None }
    }

    #[test]
    fn a_choice_needs_one_permitted_licence_and_a_conjunction_all() {
        for licence in ["MIT/Apache-2.0", "GPL-3.0-only OR MIT", "(MIT OR Zlib) AND Unicode-3.0"] {
            refuse_unfit(&[package("fit", licence)]).unwrap();
        }
        for licence in ["GPL-3.0-only", "MIT AND AGPL-3.0-only", "MPL-2.0", "see the file", ""] {
            let packages = [package("fit", "MIT"), package("bad 1.0", licence)];
            let message = refuse_unfit(&packages).unwrap_err().to_string();
            assert!(message.ends_with(&format!("licence:\n  bad 1.0: `{licence}`")), "{message}");
        }
    }

    #[test]
    fn notices_hold_each_text_once_with_all_its_packages() {
        let sh = Shell::new().unwrap();
        let folder = sh.create_temp_dir().unwrap();
        sh.write_file(folder.path().join("vendor/Copying.txt"), "Own terms").unwrap();
        sh.write_file(folder.path().join("src/license.rs"), "fn main() {}").unwrap();
        let with_file =
            |name| Package { folder: Some(folder.path().into()), ..package(name, "ISC") };

        let text = notices(&[with_file("a"), with_file("b"), package("c", "MIT")]).unwrap();
        assert!(text.contains("a (ISC)\nb (ISC)\n\nOwn terms\n"), "{text}");
        assert!(text.contains("c (MIT)\n\nMIT License\n\nCopyright (c) its authors\n"), "{text}");
        assert!(!text.contains("fn main"), "{text}");
    }
}
