//! Proves a rewriting one operator at a time, for when the solver cannot prove it whole.
//!
//! Each rewritten term gives a lemma: if its operands equal their images, it equals its own. With
//! what the rule did not look into replaced by variables, these are small and mostly alike.

use std::collections::BTreeMap;

use entail_check::{Detour, Instance};
use entail_logic::{Pool, Sort, Term, TermMap, TermSet};
use entail_solver::{Answer, Budget, Context, Solver};
use indexmap::IndexSet;

/// Terms that one lemma spells out below its operands.
const MOST_OPENED: usize = 200;
/// Terms no deeper than this stay in a lemma: first the least that may do, at last everything.
const KEPT_DEPTHS: [usize; 3] = [0, 4, usize::MAX];

/// Lemmas from which it follows, by unit propagation, that the formula equals its last image
/// wherever the variables of `definitions` have their values.
pub fn detour(
    context: &Context,
    pool: &mut Pool,
    mut formula: Term,
    definitions: &[(Term, Term)],
    rounds: &[TermMap<Term>],
    budget: &Budget,
) -> Option<Detour> {
    let (variables, validity) = Default::default();
    let mut finder = Finder { solver: context.incremental_solver(), variables, validity };
    let values: TermMap<Term> = definitions.iter().copied().collect();
    let mut instances = Vec::new();
    for images in rounds {
        let roots: Vec<Term> =
            definitions.iter().map(|&(_, value)| value).chain([formula]).collect();
        for term in pool.postorder(&roots) {
            let Some(&image) = images.get(&term).filter(|&&image| image != term) else { continue };
            if !pool.loose_variables(term).is_empty() {
                continue;
            }
            let operands = match values.get(&term) {
                Some(&value) => IndexSet::from([(term, value), (value, image)]),
                None => operands(pool, term, images),
            };
            let premises: Vec<Term> = operands.iter().map(|&(a, b)| pool.eq(a, b)).collect();
            let (premise, conclusion) = (pool.and(premises), pool.eq(term, image));
            let instance = pool.implies(premise, conclusion);
            instances.push(KEPT_DEPTHS.into_iter().find_map(|depth| {
                let hidden = hidden(pool, &operands, image, depth);
                let found = finder.generalise(pool, instance, &hidden);
                finder.is_valid(pool, found.rule, budget).then_some(found)
            })?);
        }
        formula = images.get(&formula).copied().unwrap_or(formula);
    }
    let equations: Vec<Term> = definitions.iter().map(|&(a, b)| pool.eq(a, b)).collect();
    Some(Detour { instances, equations: pool.and(equations), rewritten: formula })
}

/// The nearest subterms that have an image of their own, each with it.
fn operands(pool: &Pool, term: Term, images: &TermMap<Term>) -> IndexSet<(Term, Term)> {
    let image_of = |t: Term| images.get(&t).filter(|_| pool.loose_variables(t).is_empty());
    let inner = pool.postorder_where(&[term], |t| t == term || image_of(t).is_none());
    let operands = inner.into_iter().flat_map(|t| pool.args(t));
    operands.filter_map(|&operand| Some((operand, *image_of(operand)?))).collect()
}

/// The old operands, and the terms that pass from the new ones into the image as they are.
fn hidden(pool: &Pool, operands: &IndexSet<(Term, Term)>, image: Term, depth: usize) -> TermSet {
    const IN_OPERAND: u8 = 1;
    const IN_IMAGE: u8 = 2;
    let mut hidden: TermSet = operands.iter().filter(|(a, b)| a != b).map(|&(a, _)| a).collect();
    let mut frontier: BTreeMap<Term, u8> = operands.iter().map(|&(_, t)| (t, IN_OPERAND)).collect();
    *frontier.entry(image).or_default() |= IN_IMAGE;
    let mut opened = 0;
    // Youngest first, so that a term's places are all known when its turn comes.
    while let Some((term, places)) = frontier.pop_last() {
        let passes = places == IN_OPERAND | IN_IMAGE || opened >= MOST_OPENED;
        let is_closed = pool.loose_variables(term).is_empty();
        if passes && is_closed && pool.depth(term) > depth && pool.value(term).is_none() {
            hidden.insert(term);
        } else {
            opened += 1;
            pool.args(term).iter().for_each(|&arg| *frontier.entry(arg).or_default() |= places);
        }
    }
    hidden
}

struct Finder {
    solver: Solver,
    /// Handed out in the same order for each lemma, so that like lemmas are one term.
    variables: BTreeMap<(Sort, usize), Term>,
    validity: TermMap<bool>,
}

impl Finder {
    fn generalise(&mut self, pool: &mut Pool, instance: Term, hidden: &TermSet) -> Instance {
        let shown = pool.postorder_where(&[instance], |term| !hidden.contains(&term));
        let is_open = |&term: &Term| {
            hidden.contains(&term) && *pool.sort(term) != Sort::Regex
                || pool.as_variable(term).is_some() && pool.loose_variables(term).is_empty()
        };
        let leaves: IndexSet<Term> =
            shown.iter().flat_map(|&term| pool.args(term)).copied().filter(is_open).collect();
        let mut renaming = TermMap::default();
        for (number, leaf) in leaves.into_iter().enumerate() {
            let (sort, count) = (pool.sort(leaf).clone(), self.variables.len());
            let fresh = || pool.fresh_constant(&format!("v{count}"), sort.clone());
            renaming
                .insert(leaf, *self.variables.entry((sort.clone(), number)).or_insert_with(fresh));
        }
        let terms = renaming.iter().map(|(&leaf, &variable)| (variable, leaf)).collect();
        Instance { rule: pool.substitute(instance, &mut renaming), terms }
    }

    fn is_valid(&mut self, pool: &mut Pool, lemma: Term, budget: &Budget) -> bool {
        *self.validity.entry(lemma).or_insert_with(|| {
            let negated = pool.not(lemma);
            self.solver.push();
            self.solver.assert(pool, negated);
            let answer = self.solver.check(&budget.share(0.3));
            self.solver.pop();
            answer == Answer::Unsat
        })
    }
}
