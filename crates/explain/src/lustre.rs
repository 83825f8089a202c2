//! The base case or the induction step of a Lustre property, as a formula.
//!
//! Unlike the engines' unrolling, this keeps each equation as it is written, so that the clauses can
//! be told from the program. Stream `x` at step 2 is `x@2`; a lone step needs no index.

use entail_api::InductionCase;
use entail_logic::{Evaluator, Fault, Model, Pool, Span, Term, TermMap};
use entail_lustre::{Lowered, Main};
use entail_systems::{Latch, Trace, TransitionSystem};

use crate::fragment::fold;
use crate::{Problem, limits};

pub struct Unrolled<'m> {
    pub problem: Problem,
    main: &'m Main,
    lowered: Lowered,
    property: usize,
    case: InductionCase,
    /// For each step, what the system's terms are there.
    steps: Vec<TermMap<Term>>,
}

impl<'m> Unrolled<'m> {
    /// The formula is satisfiable if the case fails. `depth` is at least 1.
    pub fn new(
        pool: &mut Pool,
        (main, lowered): (&'m Main, Lowered),
        property: usize,
        case: InductionCase,
        depth: usize,
    ) -> Result<Unrolled<'m>, Fault> {
        let problem = Problem { parts: Vec::new() };
        let mut unrolled = Unrolled { problem, main, lowered, property, case, steps: Vec::new() };
        let system = &unrolled.lowered.system;
        let slice = unrolled.lowered.needed(
            pool,
            &TransitionSystem { properties: vec![system.properties[property]], ..system.clone() },
        );
        let length = depth + usize::from(case == InductionCase::Induction);
        for _ in 0..length {
            unrolled.extend(pool, &slice, length > 1)?;
        }
        match case {
            InductionCase::Base => unrolled.ask_base(pool, &slice),
            InductionCase::Induction => unrolled.ask_induction(pool, &slice),
        }
        Ok(unrolled)
    }

    /// Has the interpreter replay a model of the base case. One of the induction step starts
    /// anywhere, so it is no run of the program.
    pub fn replay(&self, pool: &Pool, model: &Model) -> Result<(), String> {
        if self.case == InductionCase::Induction {
            return Ok(());
        }
        let (system, mut evaluator) = (&self.lowered.system, Evaluator::new(model));
        let mut choices = Trace::default();
        for images in &self.steps {
            let mut step = Model::default();
            for variable in system.inputs.iter().copied().chain(system.latch_variables()) {
                let value = images.get(&variable).and_then(|&image| evaluator.value(pool, image));
                if let Some((symbol, value)) = pool.as_variable(variable).zip(value) {
                    step.set(symbol, value.clone());
                }
            }
            choices.steps.push(step);
            if let Some(run) = system.refute(pool, &choices, system.properties[self.property]) {
                let replayed = self.main.replay(pool, &self.lowered, &run, self.property);
                return replayed.map(drop).map_err(|why| {
                    format!("the interpreter did not confirm the counterexample: {why}")
                });
            }
        }
        Err("the model is no run that breaks the property".into())
    }

    /// Adds a step with its equations.
    fn extend(
        &mut self,
        pool: &mut Pool,
        slice: &TransitionSystem,
        is_indexed: bool,
    ) -> Result<(), Fault> {
        let (step, mut images) = (self.steps.len(), TermMap::default());
        if step > 0 {
            let carried = |latch: &Latch| (latch.variable, self.at(pool, step - 1, latch.next));
            images.extend(slice.latches.iter().map(carried));
        } else if self.case == InductionCase::Base {
            // All that Lustre fixes at the start are the flags that say "first step".
            images.extend(pool.conjuncts(slice.init).into_iter().map(|flag| (flag, Term::TRUE)));
        }
        for variable in slice.variables() {
            images.entry(variable).or_insert_with(|| match pool.as_variable(variable) {
                Some(symbol) if is_indexed => {
                    let name = format!("{}@{step}", pool.name(symbol));
                    pool.fresh_constant(&name, pool.sort(variable).clone())
                }
                _ => variable,
            });
        }
        self.steps.push(images);

        let defined = self.lowered.system.definitions.iter().map(|&(variable, _)| variable);
        let spans: TermMap<Option<Span>> =
            defined.zip(self.lowered.definition_spans.clone()).collect();
        for &(variable, value) in &slice.definitions {
            let equation = pool.eq(variable, value);
            let equation = self.at(pool, step, equation);
            self.problem.parts.push((equation, spans[&variable].unwrap_or(self.span())));
        }
        match self.steps.iter().map(TermMap::len).sum::<usize>() > limits::TERMS {
            true => Err(limits::too_large(self.span(), limits::TERMS, "terms")),
            false => Ok(()),
        }
    }

    /// The property fails at some step. Assumptions bind only the steps up to that one.
    fn ask_base(&mut self, pool: &mut Pool, slice: &TransitionSystem) {
        self.assume(pool, slice, 0);
        let mut fails = Term::FALSE;
        for step in (0..self.steps.len()).rev() {
            let holds = self.at(pool, step, slice.properties[0]);
            let broken = pool.not(holds);
            fails = pool.or([broken, fails]);
            if step > 0 {
                let assumed = pool.and(slice.assumptions.iter().copied());
                let assumed = self.at(pool, step, assumed);
                fails = pool.and([assumed, fails]);
            }
        }
        self.problem.parts.push((fails, self.span()));
    }

    /// The property holds in distinct states at all steps but the last, where it fails.
    fn ask_induction(&mut self, pool: &mut Pool, slice: &TransitionSystem) {
        let last = self.steps.len() - 1;
        for step in 0..=last {
            self.assume(pool, slice, step);
            for earlier in (0..step).filter(|_| step < last) {
                let same = |latch| pool.eq(self.steps[earlier][&latch], self.steps[step][&latch]);
                let equalities: Vec<Term> = slice.latch_variables().map(same).collect();
                let is_same = pool.and(equalities);
                self.problem.parts.push((pool.not(is_same), self.span()));
            }
            let holds = self.at(pool, step, slice.properties[0]);
            self.problem
                .parts
                .push((if step < last { holds } else { pool.not(holds) }, self.span()));
        }
    }

    fn assume(&mut self, pool: &mut Pool, slice: &TransitionSystem, step: usize) {
        let all = self
            .lowered
            .system
            .assumptions
            .iter()
            .copied()
            .zip(self.lowered.assumption_spans.clone());
        let spans: TermMap<Option<Span>> = all.rev().collect();
        for &assumption in &slice.assumptions {
            let span = spans[&assumption];
            let part = (self.at(pool, step, assumption), span.unwrap_or(self.span()));
            self.problem.parts.push(part);
        }
    }

    fn at(&mut self, pool: &mut Pool, step: usize, term: Term) -> Term {
        pool.rebuild(term, &mut self.steps[step], fold)
    }

    fn span(&self) -> Span {
        self.main.properties[self.property].span
    }
}
