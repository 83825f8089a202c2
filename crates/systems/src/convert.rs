//! Linear Horn clauses as a transition system, each of whose steps uses a clause.

use entail_logic::{Evaluator, Pool, Recorder, Sort, Term};

use crate::{Derivation, HornSystem, Inference, Latch, Trace, TransitionSystem};

/// The latches are the predicates' parameters, and a flag for each predicate that says that they
/// hold a derived fact. The one property is that no query is used.
pub struct Machine {
    pub system: TransitionSystem,
    /// For each clause, the input that says that this step uses it.
    uses: Vec<Term>,
}

impl HornSystem {
    pub fn is_linear(&self) -> bool {
        self.clauses.iter().all(|clause| clause.body.len() <= 1)
    }

    /// `None` unless the clauses are linear.
    pub fn as_machine(&self, pool: &mut Pool) -> Option<Machine> {
        self.is_linear().then_some(())?;
        let mut flags = |stem: &str, count: usize| -> Vec<Term> {
            (0..count).map(|_| pool.fresh_constant(stem, Sort::Bool)).collect()
        };
        let (uses, derived) =
            (flags("use", self.clauses.len()), flags("at", self.predicates.len()));
        let start = pool.fresh_constant("start", Sort::Bool);
        let mut assumptions = vec![pool.or(uses.iter().copied())];
        let mut next: Vec<Vec<Term>> =
            self.predicates.iter().map(|p| p.parameters.clone()).collect();
        let (mut sources, mut queries) = (vec![Vec::new(); derived.len()], Vec::new());
        // Backwards, so that of several clauses for one predicate the first sets its values.
        for (clause, &used) in self.clauses.iter().zip(&uses).rev() {
            let ready = clause.body.first().map_or(start, |premise| derived[premise.predicate]);
            let mut needs = vec![ready, clause.constraint];
            for premise in &clause.body {
                let parameters = &self.predicates[premise.predicate].parameters;
                needs.extend(
                    parameters.iter().zip(&premise.arguments).map(|(&p, &a)| pool.eq(p, a)),
                );
            }
            let needs = pool.and(needs);
            assumptions.push(pool.implies(used, needs));
            let Some(head) = &clause.head else {
                queries.push(used);
                continue;
            };
            sources[head.predicate].push(used);
            for (value, &argument) in next[head.predicate].iter_mut().zip(&head.arguments) {
                *value = pool.ite(used, argument, *value);
            }
        }
        let mut latches = vec![Latch { variable: start, next: Term::FALSE }];
        let mut init = vec![start];
        for (number, predicate) in self.predicates.iter().enumerate() {
            init.push(pool.not(derived[number]));
            latches
                .push(Latch { variable: derived[number], next: pool.or(sources[number].clone()) });
            let values = predicate.parameters.iter().zip(&next[number]);
            latches.extend(values.map(|(&variable, &next)| Latch { variable, next }));
        }
        let terms: Vec<Term> = self.clauses.iter().flat_map(|clause| clause.terms()).collect();
        let inputs = [uses.clone(), pool.constants(&terms)].concat();
        let (init, fails) = (pool.and(init), pool.or(queries));
        let (definitions, properties) = (Vec::new(), vec![pool.not(fails)]);
        let system = TransitionSystem {
            inputs,
            latches,
            init,
            definitions,
            assumptions,
            axioms: Vec::new(),
            properties,
        };
        Some(Machine { system, uses })
    }
}

impl Machine {
    /// The derivation that a counterexample stands for.
    pub fn derivation(&self, pool: &Pool, horn: &HornSystem, trace: &Trace) -> Option<Derivation> {
        let (mut wanted, mut inferences) = (None, Vec::new());
        for (step, state) in trace.steps.iter().enumerate().rev() {
            let clause = (0..horn.clauses.len()).find(|&clause| {
                horn.clauses[clause].head.as_ref().map(|head| head.predicate) == wanted
                    && trace.holds(pool, step, self.uses[clause])
            })?;
            let mut values = Evaluator::new(Recorder::new(state));
            for term in horn.clauses[clause].terms() {
                values.value(pool, term);
            }
            wanted = horn.clauses[clause].body.first().map(|premise| premise.predicate);
            let premises = step.checked_sub(1).into_iter().collect();
            inferences.push(Inference {
                clause,
                premises,
                values: values.into_interpretation().model,
            });
        }
        inferences.reverse();
        Some(Derivation(inferences))
    }
}
