//! The symbols that stand for names and for opaque values.
//!
//! A field, an index or a call is an uninterpreted function of its operands. One that all texts
//! apply to the same operands may as well be a constant, which can bear the name `p->len`.

use entail_logic::{Op, Pool, RoundingMode, Sort, Symbol, Term, smtlib};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is applied, to which sorts, with which result.
type Function = (String, Vec<Sort>, Sort);

#[derive(Default)]
pub(crate) struct Vocabulary {
    /// Those that a first reading found applied in one way only.
    lone: FxHashSet<Function>,
    functions: FxHashMap<Function, Symbol>,
    applications: FxHashMap<(Function, Vec<Term>), Term>,
}

impl Vocabulary {
    /// For the second reading, into another pool.
    pub fn settled(self) -> Vocabulary {
        let mut uses = FxHashMap::<Function, usize>::default();
        for (function, _) in self.applications.into_keys() {
            *uses.entry(function).or_default() += 1;
        }
        let lone = uses.into_iter().filter(|it| it.1 == 1).map(|it| it.0).collect();
        Vocabulary { lone, ..Vocabulary::default() }
    }

    /// `function` is a pattern such as `_->len`, and `text` the application as it is written.
    pub fn apply(
        &mut self,
        pool: &mut Pool,
        function: &str,
        operands: &[Term],
        sort: Sort,
        text: &str,
    ) -> Term {
        let parameters: Vec<Sort> = operands.iter().map(|&it| pool.sort(it).clone()).collect();
        let key = ((function.to_string(), parameters, sort), operands.to_vec());
        if let Some(&known) = self.applications.get(&key) {
            return known;
        }
        let (_, parameters, sort) = &key.0;
        let term = if operands.is_empty() || self.lone.contains(&key.0) {
            pool.fresh_constant(&symbol_name(text), sort.clone())
        } else {
            let fresh = || pool.fresh_symbol(&symbol_name(function), parameters, sort.clone());
            let symbol = *self.functions.entry(key.0.clone()).or_insert_with(fresh);
            pool.app(Op::Apply(symbol), operands)
        };
        self.applications.insert(key, term);
        term
    }
}

/// One that SMT-LIB can quote, and that no theory has.
pub(crate) fn symbol_name(text: &str) -> String {
    let plain = |c: char| match c {
        '|' | '\\' => '/',
        '`' | '"' => '\'',
        _ if c.is_control() => ' ',
        _ => c,
    };
    let name: String = text.chars().map(plain).collect();
    let is_taken = smtlib::is_operator(&name)
        || RoundingMode::from_name(&name).is_some()
        || ["true", "false", "_", "as", "exp", "sin", "cos", "tan", "sqrt"].contains(&&*name);
    match is_taken || name.starts_with(['.', '@']) {
        true => format!("_{name}"),
        false => name,
    }
}
