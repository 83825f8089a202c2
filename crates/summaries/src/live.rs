//! Which symbols of a summary its receiver can still refer to.

use std::collections::BTreeMap;

use crate::pointers::Pinned;

#[derive(Clone, Debug)]
pub(crate) enum Live {
    /// The receiver takes the highest index of each variable in the formula.
    HighestIndex,
    /// The message gives each variable's index.
    Indices(BTreeMap<String, i128>),
}

impl Live {
    /// Reads JSON from each variable to `"INDEX TYPE"`.
    pub fn from_ssa(json: &str) -> Result<Live, String> {
        let entries: BTreeMap<String, String> =
            serde_json::from_str(json).map_err(|_| "`.ssa` must hold a JSON object of strings")?;
        let index = |(name, entry): (String, String)| match entry
            .split_whitespace()
            .next()
            .and_then(|index| index.parse().ok())
        {
            Some(index) => Ok((name, index)),
            None => Err(format!("`.ssa` gives no index for `{name}`")),
        };
        entries.into_iter().map(index).collect::<Result<_, _>>().map(Live::Indices)
    }

    /// Those of a formula's symbols that are live or pinned.
    pub fn kept(&self, symbols: &[String], pinned: &Pinned) -> Vec<String> {
        let highest = highest(symbols);
        let is_kept = |symbol: &&String| match self {
            _ if pinned.has(symbol) => true,
            Live::Indices(indices) => is_live(indices, symbol),
            Live::HighestIndex => {
                !is_nondeterministic(symbol)
                    && indexed(symbol).is_none_or(|(name, index)| highest[name] == index)
            }
        };
        symbols.iter().filter(is_kept).cloned().collect()
    }
}

/// Keeping a symbol is always safe, so only what the map shows to be overwritten is dead, and the
/// values of nondeterministic calls.
fn is_live(indices: &BTreeMap<String, i128>, symbol: &str) -> bool {
    match indexed(symbol).and_then(|(name, index)| Some((index, *indices.get(name)?))) {
        Some((index, current)) => index >= current,
        None => !is_nondeterministic(symbol),
    }
}

/// A symbol that has the highest index of its name after trimming, but did not have it before.
pub(crate) fn newly_highest<'a>(before: &[String], after: &'a [String]) -> Option<&'a str> {
    let (was, is) = (highest(before), highest(after));
    let has_changed = |name, index| is.get(name) == Some(&index) && was.get(name) != Some(&index);
    let mut symbols = after.iter().map(String::as_str).filter(|name| !is_nondeterministic(name));
    symbols.find(|symbol| indexed(symbol).is_some_and(|(name, index)| has_changed(name, index)))
}

fn highest(symbols: &[String]) -> BTreeMap<&str, i128> {
    let mut highest = BTreeMap::new();
    for (name, index) in symbols.iter().filter_map(|symbol| indexed(symbol)) {
        let entry = highest.entry(name).or_insert(index);
        *entry = index.max(*entry);
    }
    highest
}

fn indexed(symbol: &str) -> Option<(&str, i128)> {
    let (name, index) = symbol.rsplit_once('@')?;
    Some((name, index.parse().ok().filter(|_| index.bytes().all(|b| b.is_ascii_digit()))?))
}

fn is_nondeterministic(symbol: &str) -> bool {
    symbol.starts_with("__VERIFIER_nondet")
}
