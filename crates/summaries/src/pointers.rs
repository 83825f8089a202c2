//! The symbols that a message's pointer-target set, `pts`, refers to.
//!
//! CPAchecker notes there where each allocation ends, as a formula such as `base + 4 * n@2`, and
//! puts the next allocation above that. So `n@2` matters even after `n` is overwritten. The set is a
//! serialised Java object in Base64, in which those formulas stand as SMT-LIB text.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const JAVA_STREAM: &[u8] = &[0xac, 0xed];

#[derive(Clone, Debug)]
pub(crate) enum Pinned {
    /// Every word of the set that could be a symbol.
    Words(BTreeSet<String>),
    /// The set is in a form that we cannot search.
    All,
}

impl Pinned {
    pub fn by(pts: &str) -> Pinned {
        let bytes = BASE64_STANDARD.decode(pts.trim()).unwrap_or_else(|_| pts.into());
        if !bytes.starts_with(JAVA_STREAM) && !str::from_utf8(&bytes).is_ok_and(is_plain) {
            return Pinned::All;
        }
        let text = String::from_utf8_lossy(&bytes);
        let ends_word = |c: char| c.is_whitespace() || c.is_control() || "()|\"\\,[]{}".contains(c);
        // Between bars, a name can hold any of those characters.
        let words = text.split(ends_word).chain(text.split('|'));
        let may_be_dropped = |word: &&str| word.contains('@') || word.starts_with("__VERIFIER");
        Pinned::Words(words.filter(may_be_dropped).map(String::from).collect())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Pinned::Words(words) if words.is_empty())
    }

    pub fn has(&self, symbol: &str) -> bool {
        match self {
            Pinned::Words(words) => words.contains(symbol),
            Pinned::All => true,
        }
    }
}

/// Whether symbols would stand in the text as they are spelled, unlike in hex or wrapped Base64.
fn is_plain(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || text.starts_with(['{', '[', '(']) || text.contains('@')
}
