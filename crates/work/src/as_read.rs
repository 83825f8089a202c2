//! What a result shows of the formulas that it is about.

use std::collections::HashSet;

use entail_api::{AsRead, ReadSymbol, Source, limits};
use entail_logic::{Op, Pool, Symbol, Term, infix};

use crate::display::{self, WIDTH};

/// A formula with more nodes than this is not printed whole just to be cut off.
const PRINTED_NODES: usize = limits::READ_CHARS;
const NAME_CHARS: usize = 100;

/// Each text comes with its one formula, or with its predicates.
pub fn describe(pool: &mut Pool, texts: &[(Source, Vec<Term>)], guessed: &[Symbol]) -> Vec<AsRead> {
    let guessed: HashSet<Symbol> = guessed.iter().copied().collect();
    let mut listed = HashSet::new();
    let describe = |(source, terms): &(Source, Vec<Term>)| {
        let mut symbols = pool.symbols(terms);
        symbols.retain(|&symbol| listed.insert(symbol));
        symbols.sort_by_key(|symbol| !guessed.contains(symbol));
        let more_symbols = symbols.len().saturating_sub(limits::READ_SYMBOLS);
        let symbol = |&symbol: &Symbol| {
            let (name, sort) = infix::signature_text(pool, symbol);
            let [name, sort] = [name, sort].map(|text| display::cut(text, NAME_CHARS));
            ReadSymbol { name, sort, guessed: guessed.contains(&symbol) }
        };
        let symbols = symbols.iter().take(limits::READ_SYMBOLS).map(symbol).collect();
        let formula = match (source, &terms[..]) {
            (Source::Input | Source::Other, &[term]) => formula(pool, term),
            _ => predicates(pool, terms),
        };
        let formula = display::cut(formula, limits::READ_CHARS);
        AsRead { source: *source, formula, symbols, more_symbols }
    };
    texts.iter().map(describe).collect()
}

fn formula(pool: &mut Pool, term: Term) -> String {
    if pool.size(term) <= PRINTED_NODES {
        return infix::print_grouped(pool, term, WIDTH).text;
    }
    let conjuncts = pool.conjuncts(term);
    match leading(pool, &conjuncts) {
        [] => "…".to_string(),
        first => {
            // A conjunction even if one part is left, so that the part gets its brackets.
            let start = pool.app(Op::And, &[first, &[Term::TRUE]].concat());
            let text = infix::print_grouped(pool, start, WIDTH).text;
            format!("{}…", text.strip_suffix("true").unwrap_or(&text))
        }
    }
}

fn predicates(pool: &Pool, terms: &[Term]) -> String {
    let first = leading(pool, terms);
    let line = |&term| infix::print_grouped(pool, term, usize::MAX / 4).text.replace('\n', " ");
    let rest = (first.len() < terms.len()).then(|| "…".to_string());
    first.iter().map(line).chain(rest).collect::<Vec<_>>().join("\n")
}

/// As many as are worth printing.
fn leading<'t>(pool: &Pool, terms: &'t [Term]) -> &'t [Term] {
    let mut nodes = 0;
    let fits = |term: &&Term| {
        nodes += pool.size(**term);
        nodes <= PRINTED_NODES
    };
    &terms[..terms.iter().take_while(fits).count()]
}
