//! A machine that takes steps, and what should hold at each.

use entail_logic::{Pool, Term, TermMap, TermSet};

/// A variable that carries a value from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latch {
    pub variable: Term,
    /// Its value at the next step, in terms of this one.
    pub next: Term,
}

/// All variables are constants of the pool, with a value for each step. A run starts where `init`
/// holds, and goes on for as long as there are inputs that satisfy the assumptions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransitionSystem {
    /// Chosen freely at each step.
    pub inputs: Vec<Term>,
    pub latches: Vec<Latch>,
    /// Over the latches alone. One that it leaves out starts with any value.
    pub init: Term,
    /// Each variable with its value, which uses inputs, latches and the definitions before it.
    pub definitions: Vec<(Term, Term)>,
    pub assumptions: Vec<Term>,
    /// Those of the assumptions that only a solver can decide, such as a quantifier over the integers.
    /// Evaluation takes them on trust, so a trace of a system that has some may be no run of it.
    pub axioms: Vec<Term>,
    /// What should hold at each step of each run.
    pub properties: Vec<Term>,
}

impl TransitionSystem {
    pub fn latch_variables(&self) -> impl Iterator<Item = Term> {
        self.latches.iter().map(|latch| latch.variable)
    }

    /// Inputs, latches, then the defined variables.
    pub fn variables(&self) -> impl Iterator<Item = Term> {
        let defined = self.definitions.iter().map(|&(variable, _)| variable);
        self.inputs.iter().copied().chain(self.latch_variables()).chain(defined)
    }

    /// The terms that the roots depend on, at this step or an earlier one, the nearest first.
    pub fn cone(&self, pool: &Pool, roots: &[Term]) -> Vec<Term> {
        let latches = self.latches.iter().map(|latch| (latch.variable, latch.next));
        let sources: TermMap<Term> = self.definitions.iter().copied().chain(latches).collect();
        let mut seen = TermSet::default();
        let mut cone: Vec<Term> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut position = 0;
        while let Some(&term) = cone.get(position) {
            let used = pool.args(term).iter().chain(sources.get(&term));
            cone.extend(used.copied().filter(|&used| seen.insert(used)));
            position += 1;
        }
        cone
    }

    /// The part that these properties depend on. The assumptions all stay, since any of them can
    /// end a run, so a run of the slice is one of the whole with any values for the other inputs.
    pub fn slice(&self, pool: &Pool, properties: &[Term]) -> TransitionSystem {
        let roots = [properties, &self.assumptions, &[self.init]].concat();
        let cone: TermSet = self.cone(pool, &roots).into_iter().collect();
        let mut slice = TransitionSystem { properties: properties.to_vec(), ..self.clone() };
        slice.inputs.retain(|input| cone.contains(input));
        slice.latches.retain(|latch| cone.contains(&latch.variable));
        slice.definitions.retain(|(variable, _)| cone.contains(variable));
        slice
    }
}
