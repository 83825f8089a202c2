//! What the script's symbols are called in the encoded script.
//!
//! Each keeps its name, unless Z3, the encodings or a function of another signature have it. Under a
//! seed, all get random ones.

use crate::{Operation, Script};
use entail_logic::smtlib::is_operator;
use rustc_hash::{FxHashMap, FxHashSet};

/// Z3's, though not SMT-LIB's.
#[rustfmt::skip]
const Z3_WORDS: &[&str] = &[
    "true", "false", "lambda", "match", "par", "root-obj", "choice", "const", "is", "implies", "iff",
    "if", "equals", "equiv", "pi", "euler", "Set", "List", "RegLan", "RegEx", "Unicode", "Proof",
    "bool", "bv", "StringSequence", "FloatingPoint", "RoundingMode", "Float16", "Float32", "Float64",
    "Float128",
];

pub(super) struct Names {
    /// By `FunctionId`.
    pub functions: Vec<String>,
    variables: FxHashMap<String, String>,
    pub sorts: FxHashMap<String, String>,
    /// The names of functions and variables, which share a namespace.
    symbols: Namespace,
    sort_names: Namespace,
    quantifiers: Namespace,
}

#[derive(Default)]
struct Namespace {
    /// Each with the last number that was put after it.
    taken: FxHashMap<String, usize>,
    random: Option<fastrand::Rng>,
}

impl Namespace {
    fn seeded(seed: Option<u32>) -> Namespace {
        let random = seed.map(|seed| fastrand::Rng::with_seed(seed.into()));
        Namespace { random, ..Namespace::default() }
    }

    fn fresh(&mut self, wish: &str) -> String {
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
    pub fn new(script: &Script, seed: Option<u32>) -> Names {
        let mut symbols = Namespace::seeded(seed);
        // One that is declared again after a `pop` keeps its name.
        let mut by_signature = FxHashMap::default();
        let functions = script.functions.iter().map(|function| {
            let signature = (&function.name, &function.parameters, &function.result);
            by_signature.entry(signature).or_insert_with(|| symbols.fresh(&function.name)).clone()
        });
        let mut names = Names {
            functions: functions.collect(),
            variables: FxHashMap::default(),
            sorts: FxHashMap::default(),
            symbols,
            sort_names: Namespace::seeded(seed.map(|seed| !seed)),
            quantifiers: Namespace::default(),
        };
        if seed.is_none() {
            names.let_variables_shadow(script);
        }
        names
    }

    /// A variable may share a function's name, as it does in the script, unless another function
    /// has been given that name.
    fn let_variables_shadow(&mut self, script: &Script) {
        let pairs = script.functions.iter().zip(&self.functions);
        let kept: FxHashSet<_> =
            pairs.filter(|(it, name)| it.name == **name).map(|it| it.1).collect();
        self.variables.extend(kept.into_iter().map(|name| (name.clone(), name.clone())));
    }

    pub fn variable(&mut self, name: &str) -> &str {
        self.variables.entry(name.into()).or_insert_with(|| self.symbols.fresh(name))
    }

    pub fn sort(&mut self, name: &str) -> &str {
        let is_built_in = matches!(name, "Array" | "String");
        let fresh = || if is_built_in { name.into() } else { self.sort_names.fresh(name) };
        self.sorts.entry(name.into()).or_insert_with(fresh)
    }

    /// One word, which no other quantifier has: Z3 counts instances by name.
    pub fn quantifier(&mut self, wish: &str) -> String {
        self.quantifiers.fresh(&wish.replace(char::is_whitespace, "_"))
    }
}
