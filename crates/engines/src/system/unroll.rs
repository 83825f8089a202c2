//! The engines' view of a system: its steps one after the other, in a solver.

use entail_logic::{
    Evaluator, Interpretation, Model, Op, Pool, Sort, Term, TermMap, Value, apply_to_values,
};
use entail_solver::{Context, Solver, SolverModel};
use entail_systems::{Trace, TransitionSystem};

/// Z3 rarely finds a model of a quantified system later than this, and may never stop trying.
const MODEL_ROUNDS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Initial,
    Anywhere,
}

pub(super) struct Unrolling<'s> {
    pub solver: Solver,
    system: &'s TransitionSystem,
    start: Start,
    guarded: bool,
    /// For each step, what the system's terms are there.
    steps: Vec<TermMap<Term>>,
}

impl<'s> Unrolling<'s> {
    pub fn new(
        context: &Context,
        system: &'s TransitionSystem,
        start: Start,
        guarded: bool,
    ) -> Self {
        let mut solver = context.incremental_solver();
        if system.axioms.is_empty() {
            // Tracking which atoms matter costs more on an unrolling than it saves.
            solver.set_number("relevancy", 0);
        } else {
            solver.accept_candidates(MODEL_ROUNDS);
        }
        Unrolling { solver, system, start, guarded, steps: Vec::new() }
    }

    /// With so many steps, and each `if` as a term.
    pub fn of_length(
        context: &Context,
        pool: &mut Pool,
        system: &'s TransitionSystem,
        start: Start,
        length: usize,
    ) -> Self {
        let mut path = Unrolling::new(context, system, start, false);
        (0..length).for_each(|_| path.extend(pool));
        path
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Adds a step. Definitions are put in for their variables, which lets constants propagate.
    pub fn extend(&mut self, pool: &mut Pool) {
        let (system, step) = (self.system, self.steps.len());
        let is_initial = step == 0 && self.start == Start::Initial;
        let mut images: TermMap<Term> =
            if is_initial { fixed_values(pool, system.init) } else { TermMap::default() };
        for variable in system.inputs.iter().copied().chain(system.latch_variables()) {
            images
                .entry(variable)
                .or_insert_with(|| pool.fresh_constant("step", pool.sort(variable).clone()));
        }
        for latch in system.latches.iter().filter(|_| step > 0) {
            let value = self.at(pool, step - 1, latch.next);
            // Naming the others keeps terms shallow, however long the run.
            if pool.args(value).is_empty() {
                images.insert(latch.variable, value);
            } else {
                let link = pool.eq(images[&latch.variable], value);
                self.solver.assert(pool, link);
            }
        }
        self.steps.push(images);
        for &(variable, definition) in &system.definitions {
            let value = self.encode(pool, step, definition, self.guarded);
            self.steps[step].insert(variable, value);
        }
        for &assumption in system.assumptions.iter().chain(is_initial.then_some(&system.init)) {
            self.assume(pool, step, assumption);
        }
    }

    pub fn at(&mut self, pool: &mut Pool, step: usize, term: Term) -> Term {
        self.encode(pool, step, term, false)
    }

    pub fn assume(&mut self, pool: &mut Pool, step: usize, fact: Term) {
        let fact = self.at(pool, step, fact);
        self.solver.assert(pool, fact);
    }

    fn encode(&mut self, pool: &mut Pool, step: usize, term: Term, guarded: bool) -> Term {
        let solver = &mut self.solver;
        pool.rebuild(term, &mut self.steps[step], |pool, op, args| {
            let term = folded(pool, op, args);
            let is_choice = op == Op::Ite && pool.op(term) == op && pool.args(term) == args;
            if !guarded || !is_choice || pool.is_bool(term) {
                return term;
            }
            let value = pool.fresh_constant("if", pool.sort(term).clone());
            for (guard, branch) in [(args[0], args[1]), (pool.not(args[0]), args[2])] {
                let constraint = pool.eq(value, branch);
                let clause = pool.implies(guard, constraint);
                solver.assert(pool, clause);
            }
            value
        })
    }

    pub fn latches(&self, step: usize) -> Vec<Term> {
        self.system.latch_variables().map(|latch| self.steps[step][&latch]).collect()
    }

    /// The two steps disagree on a latch of `part`.
    pub fn differ(&self, pool: &mut Pool, part: &TransitionSystem, a: usize, b: usize) -> Term {
        let same = part.latch_variables().map(|it| pool.eq(self.steps[a][&it], self.steps[b][&it]));
        let same: Vec<Term> = same.collect();
        let same = pool.and(same);
        pool.not(same)
    }

    /// Any two steps do.
    pub fn distinct(&self, pool: &mut Pool, part: &TransitionSystem) -> Term {
        let pairs =
            (0..self.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let differences: Vec<Term> = pairs.map(|(a, b)| self.differ(pool, part, a, b)).collect();
        pool.and(differences)
    }

    /// The first steps of the path in a model.
    pub fn trace(&self, pool: &Pool, model: &mut SolverModel, length: usize) -> Option<Trace> {
        let mut steps = Vec::new();
        for step in 0..length {
            steps.push(self.system.step(pool, steps.last(), self.choices(pool, model, step))?);
        }
        Some(Trace { steps })
    }

    /// One step of the path in a model.
    pub fn state(&self, pool: &Pool, model: &mut SolverModel, step: usize) -> Option<Model> {
        self.system.step(pool, None, self.choices(pool, model, step))
    }

    fn choices<'m>(&self, pool: &Pool, model: &'m mut SolverModel, step: usize) -> Choices<'m> {
        let (mut variables, mut evaluator) = (Model::default(), Evaluator::new(&mut *model));
        for variable in self.system.inputs.iter().copied().chain(self.system.latch_variables()) {
            let value = evaluator.value(pool, self.steps[step][&variable]);
            if let Some((symbol, value)) = pool.as_variable(variable).zip(value) {
                variables.set(symbol, value.clone());
            }
        }
        Choices { variables, model }
    }
}

/// A step's variables under their own names, and the rest as the solver chose it.
struct Choices<'m> {
    variables: Model,
    model: &'m mut SolverModel,
}

impl Interpretation for Choices<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        match op {
            Op::Apply(symbol) if operands.is_empty() => self.variables.get(symbol).cloned(),
            _ => self.model.value(pool, op, operands, sort),
        }
    }
}

/// The variables that a conjunct of the formula sets to a constant.
pub(super) fn fixed_values(pool: &Pool, formula: Term) -> TermMap<Term> {
    let setting = |conjunct: Term| match (pool.op(conjunct), pool.args(conjunct)) {
        (Op::Not, &[variable]) => (variable, Term::FALSE),
        (Op::Eq, &[variable, value]) => (variable, value),
        _ => (conjunct, Term::TRUE),
    };
    let is_fixed = |&(variable, value): &(Term, Term)| {
        pool.as_variable(variable).is_some() && pool.value(value).is_some()
    };
    pool.conjuncts(formula).into_iter().map(setting).filter(is_fixed).collect()
}

fn folded(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    let term = match (op, args) {
        (Op::Not, &[operand]) => return pool.not(operand),
        (Op::And | Op::Or, _) => return pool.junction(op, args.iter().copied()),
        (Op::Implies, &[premise, conclusion]) => return pool.implies(premise, conclusion),
        (Op::Ite, &[condition, then, otherwise]) => return pool.ite(condition, then, otherwise),
        _ => pool.app(op, args),
    };
    let values: Option<Vec<&Value>> = args.iter().map(|&arg| pool.value(arg)).collect();
    let values =
        values.filter(|all| !all.is_empty() && !matches!(op, Op::Apply(_) | Op::ConstArray(_)));
    let value = values.and_then(|values| apply_to_values(op, &values, pool.sort(term)));
    value.map_or(term, |value| pool.literal(value))
}
