//! Constants that stand in for terms which a search must not look into.

use std::collections::BTreeMap;

use entail_logic::{Pool, Sort, Term, TermMap};

/// Hands out the same constants in the same order each time, so that like terms become one term.
#[derive(Default)]
pub(crate) struct StandIns(BTreeMap<(Sort, usize), Term>);

/// Each stand-in with the term that it stands for.
pub(crate) type Meanings = Vec<(Term, Term)>;

impl StandIns {
    /// The term with a stand-in for each outermost subterm that is hidden.
    pub fn hide(
        &mut self,
        pool: &mut Pool,
        root: Term,
        is_hidden: impl Fn(&Pool, Term) -> bool,
    ) -> (Term, Meanings) {
        let shown = pool.postorder_where(&[root], |term| !is_hidden(pool, term));
        let operands = shown.iter().flat_map(|&term| pool.args(term)).copied().chain([root]);
        let hidden: Vec<Term> = operands.filter(|&term| is_hidden(pool, term)).collect();
        let (mut images, mut meanings) = (TermMap::default(), Vec::new());
        for term in hidden {
            images.entry(term).or_insert_with(|| {
                let (sort, name) = (pool.sort(term).clone(), format!("v{}", self.0.len()));
                let place = self.0.entry((sort.clone(), meanings.len()));
                let constant = *place.or_insert_with(|| pool.fresh_constant(&name, sort));
                meanings.push((constant, term));
                constant
            });
        }
        (pool.substitute(root, &mut images), meanings)
    }
}

pub(crate) fn reveal(pool: &mut Pool, term: Term, meanings: &Meanings) -> Term {
    pool.substitute(term, &mut meanings.iter().copied().collect())
}
