//! What the script's symbols are called in the encoded script.
//!
//! Each keeps its name, unless Z3, the encodings or a function of another signature have it. Under a
//! seed, all get random ones.

use entail_logic::smtlib::is_operator;
use rustc_hash::FxHashMap;

use crate::Operation;

/// Z3's, though not SMT-LIB's.
#[rustfmt::skip]
const Z3_WORDS: &[&str] = &[
    "true", "false", "lambda", "match", "par", "root-obj", "choice", "const", "is", "implies", "iff",
    "if", "equals", "equiv", "pi", "euler", "Set", "List", "RegLan", "RegEx", "Unicode", "Proof",
    "bool", "bv", "StringSequence", "FloatingPoint", "RoundingMode", "Float16", "Float32", "Float64",
    "Float128",
];

pub(super) struct Names {
    pub symbols: Namespace,
    pub sorts: Namespace,
    quantifiers: Namespace,
}

#[derive(Default)]
pub(super) struct Namespace {
    /// Each with the last number that was put after it.
    taken: FxHashMap<String, usize>,
    random: Option<fastrand::Rng>,
}

impl Namespace {
    fn seeded(seed: Option<u32>) -> Namespace {
        let random = seed.map(|seed| fastrand::Rng::with_seed(seed.into()));
        Namespace { random, ..Namespace::default() }
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let stem = match &mut self.random {
            Some(random) => format!("{}_{}", random.lowercase(), random.u32(..1_000_000)),
            None => wish.replace(char::is_control, "_"),
        };
        let mut name = stem.clone();
        while is_reserved(&name) || self.taken.contains_key(&name) {
            let last = self.taken.entry(stem.clone()).or_insert(1);
            *last += 1;
            name = format!("{stem}!{last}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

fn is_reserved(name: &str) -> bool {
    let is_ours = || Operation::spelled(name).is_some() || name.starts_with("Seq_range.");
    let is_theory = || matches!(name.split_once('.'), Some(("seq" | "str" | "re", _)));
    // A number after a name frees it.
    let is_numbered = name.rsplit_once('!').is_some_and(|(_, end)| end.parse::<usize>().is_ok());
    !is_numbered && (is_operator(name) || Z3_WORDS.contains(&name) || is_theory() || is_ours())
}

impl Names {
    pub fn new(seed: Option<u32>) -> Names {
        let [symbols, sorts, quantifiers] =
            [seed, seed.map(|seed| !seed), None].map(Namespace::seeded);
        Names { symbols, sorts, quantifiers }
    }

    /// The printer sees to it that a variable hides nothing that is in use.
    pub fn variable(&mut self, name: &str) -> String {
        let is_plain =
            self.symbols.random.is_none() && !is_reserved(name) && !name.contains(char::is_control);
        if is_plain { name.into() } else { self.symbols.fresh(name) }
    }

    /// One word, which no other quantifier has: Z3 counts instances by name.
    pub fn quantifier(&mut self, wish: &str) -> String {
        self.quantifiers.fresh(&wish.replace(char::is_whitespace, "_"))
    }
}
