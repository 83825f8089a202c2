//! The runs with little data. A solver finds them more surely, and they are easier to read.

use entail_logic::{Op, Pool, Sort, Term};
use entail_systems::TransitionSystem;

use super::Lowered;

impl Lowered {
    /// Whether a failing run may be one that the interpreter does not confirm, or a needlessly large one.
    pub fn has_large_runs(&self) -> bool {
        !self.system.axioms.is_empty() || !self.sizes.is_empty() || self.guesses != Term::FALSE
    }

    /// Keeps the runs in which no open array size is above `most`, each table that is chosen has
    /// one element at all but so many keys, and no output is guessed.
    pub fn small_runs(
        &self,
        pool: &mut Pool,
        properties: &[Term],
        most: usize,
    ) -> TransitionSystem {
        let mut system =
            TransitionSystem { properties: properties.to_vec(), ..self.system.clone() };
        let limit = pool.int(most);
        system.assumptions.extend(self.sizes.iter().map(|&size| pool.app(Op::Le, &[size, limit])));
        system.assumptions.push(pool.not(self.guesses));
        let mut system = system.slice(pool, properties);
        let inputs = system
            .inputs
            .iter()
            .filter(|it| !self.described.contains(it))
            .map(|&it| (it, Term::TRUE));
        let chosen: Vec<(Term, Term)> =
            inputs.chain(system.latch_variables().map(|it| (it, self.first))).collect();
        for (array, when) in chosen.into_iter().filter(|_| !self.system.axioms.is_empty()) {
            let sort = pool.sort(array).clone();
            if matches!(sort, Sort::Array(_)) {
                let mut new = |pool: &mut Pool, sort: &Sort| {
                    *system.inputs.push_mut(pool.fresh_constant("small", sort.clone()))
                };
                let constant = constant(pool, &sort, &mut new);
                let table = (0..most).fold(constant, |table, _| with_a_cell(pool, table, &mut new));
                let same = pool.eq(array, table);
                let axiom = pool.implies(when, same);
                system.assumptions.push(axiom);
                system.axioms.push(axiom);
            }
        }
        system
    }
}

fn constant(pool: &mut Pool, sort: &Sort, new: &mut impl FnMut(&mut Pool, &Sort) -> Term) -> Term {
    let Sort::Array(parts) = sort else { return new(pool, sort) };
    let element = constant(pool, &parts.1, new);
    pool.const_array(sort.clone(), element)
}

fn with_a_cell(
    pool: &mut Pool,
    table: Term,
    new: &mut impl FnMut(&mut Pool, &Sort) -> Term,
) -> Term {
    let sort = pool.sort(table).clone();
    let Sort::Array(parts) = &sort else { return new(pool, &sort) };
    let key = new(pool, &parts.0);
    let old = pool.app(Op::Select, &[table, key]);
    let element = with_a_cell(pool, old, new);
    pool.app(Op::Store, &[table, key, element])
}
