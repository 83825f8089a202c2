//! The invariants that a program was read with, or that ranges give, as formulas over its predicates' parameters.

use entail_logic::{Pool, Term};
use entail_systems::{Clause, Solution};

use super::cases::{Case, Part};
use super::clauses::{Clauses, Meaning, Role};
use super::encoder::{Encoder, Encoding, Symbolic, Values};
use super::graph::Graph;
use super::order;
use crate::automaton::{Loop, Program};

impl Meaning {
    pub fn as_loop<'p>(&self, program: &'p Program) -> Option<&'p Loop> {
        let loops = &program.functions[self.function].loops;
        loops.iter().find(|it| self.role == Role::Loop(it.head))
    }
}

impl Clauses {
    /// For clauses in [`Encoding::Bits`]. `None` if the predicate is no loop with an invariant.
    pub fn invariant(&self, pool: &mut Pool, graph: &Graph, predicate: usize) -> Option<Term> {
        let (program, meaning) = (&graph.program, &self.meanings[predicate]);
        let invariant = meaning.as_loop(program)?.invariant.as_ref()?;
        let parameters = meaning.variables.iter().zip(&self.rules.predicates[predicate].parameters);
        let values: Values = (parameters.filter(|((_, is_old), _)| !is_old))
            .map(|(&(it, _), &term)| (it, Symbolic::of(term, program.variables[it].scalar)))
            .collect();
        Some(Encoder::new(pool, program, Encoding::Bits).value(&values, invariant).term)
    }

    /// What cases that fit the program say of scalars.
    pub fn of_cases(
        &self,
        pool: &mut Pool,
        graph: &Graph,
        encoding: Encoding,
        cases: &[Case],
    ) -> Solution {
        let (mut encoder, mut formulas) =
            (Encoder::new(pool, &graph.program, encoding), Vec::new());
        for (meaning, predicate) in self.meanings.iter().zip(&self.rules.predicates) {
            let mut any = Vec::new();
            for case in cases.iter().filter(|it| (0, it.node) == meaning.node) {
                let bound = |(&(variable, _), &term): (&(usize, bool), &Term)| {
                    let at = case.bounds.binary_search_by_key(&(variable, Part::Scalar), |it| it.0);
                    let scalar = graph.program.variables[variable].scalar;
                    Some(encoder.is_within(term, scalar, case.bounds[at.ok()?].1))
                };
                let all: Vec<Term> =
                    meaning.variables.iter().zip(&predicate.parameters).filter_map(bound).collect();
                any.push(encoder.pool.and(all));
            }
            formulas.push(encoder.pool.or(any));
        }
        Solution(formulas)
    }

    /// Whether the clause ends a round of a loop, and does not enter it. The round may have passed
    /// an inner loop, whose head is then where the clause starts.
    pub fn returns_to_its_loop(&self, graph: &Graph, clause: &Clause) -> bool {
        let Some((from, to)) = clause.body.first().zip(clause.head.as_ref()) else { return false };
        let [from, to] = [from, to].map(|it| self.meanings[it.predicate].node);
        let procedure = &graph.procedures[from.0];
        let successors: Vec<Vec<_>> =
            procedure.links.iter().map(|links| links.iter().map(|it| it.to).collect()).collect();
        // A head is finished after all that its loop leads to.
        let postorder = order::depth_first(&successors, procedure.entry).postorder;
        postorder.into_iter().find(|&node| node == from.1 || node == to.1) == Some(from.1)
    }
}
