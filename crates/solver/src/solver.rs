//! A solver: assertions in scopes, checks under assumptions, models and cores.

use entail_logic::{Model, Pool, Term};
use rustc_hash::FxHashSet;
use z3_sys::*;

use crate::context::{Ast, Counted, Error, Result, c_string, copied, make, pointers, z3};
use crate::{Budget, Context, SolverModel, watchdog};

pub const OUT_OF_TIME: &str = "the time limit was reached";

/// Z3's word, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Sat,
    Unsat,
    Unknown(String),
}

/// After any failed call it answers `unknown` for good, since it may have lost an assertion.
pub struct Solver {
    context: Context,
    state: Result<Counted<_Z3_solver>>,
    /// Of the last check.
    assumptions: Vec<(Term, Ast)>,
    accepts_candidates: bool,
}

impl Context {
    /// Preprocesses heavily for a single check, and turns incremental on `push` or assumptions.
    pub fn solver(&self) -> Solver {
        self.wrap(make!(self, Z3_mk_solver()))
    }

    /// Z3's incremental core alone: the cheapest to make, and to ask many small questions.
    pub fn incremental_solver(&self) -> Solver {
        self.wrap(make!(self, Z3_mk_simple_solver()))
    }

    /// For Booleans alone, and with no preprocessing, which on deep formulas is slower than solving.
    pub fn sat_solver(&self) -> Solver {
        let tactic = self.tactics(&["sat"]);
        self.wrap(tactic.and_then(|it| make!(self, Z3_mk_solver_from_tactic(it.raw()))))
    }

    /// For `QF_BV`, this one bit-blasts into an incremental SAT solver.
    pub fn solver_for(&self, logic: &str) -> Solver {
        self.wrap(self.symbol(logic).and_then(|logic| make!(self, Z3_mk_solver_for_logic(logic))))
    }

    fn wrap(&self, state: Result<Counted<_Z3_solver>>) -> Solver {
        let mut solver = Solver {
            context: self.clone(),
            state,
            assumptions: Vec::new(),
            accepts_candidates: false,
        };
        // Otherwise each check swaps the process's signal handler.
        solver.set_flag("ctrl_c", false);
        solver
    }
}

impl Solver {
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn call<T>(
        &mut self,
        call: impl FnOnce(&Context, Z3_solver) -> Result<T>,
    ) -> Result<T> {
        let result = call(&self.context, self.state.as_ref().map_err(Error::clone)?.raw());
        result.inspect_err(|error| self.state = Err(error.clone()))
    }

    /// For calls whose failure the next check reports.
    fn change(&mut self, call: impl FnOnce(&Context, Z3_solver) -> Result<()>) {
        let _ = self.call(call);
    }

    fn set(&mut self, name: &str, set: impl FnOnce(&Context, Z3_params, Z3_symbol) -> Result<()>) {
        self.change(|context, solver| {
            let parameters = make!(context, Z3_mk_params())?;
            set(context, parameters.raw(), context.symbol(name)?)?;
            z3!(context, Z3_solver_set_params(solver, parameters.raw()))
        });
    }

    pub fn set_flag(&mut self, name: &str, value: bool) {
        self.set(name, |context, parameters, name| {
            z3!(context, Z3_params_set_bool(parameters, name, value))
        });
    }

    pub fn set_number(&mut self, name: &str, value: u32) {
        self.set(name, |context, parameters, name| {
            z3!(context, Z3_params_set_uint(parameters, name, value))
        });
    }

    /// Gives up on quantifiers after so many rounds of looking for a model, and then answers `sat`
    /// with one that may break them. For a caller that has a judge of its own.
    pub fn accept_candidates(&mut self, rounds: u32) {
        self.set_number("mbqi.max_iterations", rounds);
        self.accepts_candidates = true;
    }

    pub(crate) fn set_real(&mut self, name: &str, value: f64) {
        self.set(name, |context, parameters, name| {
            z3!(context, Z3_params_set_double(parameters, name, value))
        });
    }

    pub fn assert(&mut self, pool: &Pool, formula: Term) {
        self.change(|context, solver| {
            let formula = context.ast(pool, formula)?;
            z3!(context, Z3_solver_assert(solver, formula.raw()))
        });
    }

    pub(crate) fn assert_ast(&mut self, formula: &Ast) {
        self.change(|context, solver| z3!(context, Z3_solver_assert(solver, formula.raw())));
    }

    /// Z3 executes what it reads, so the script must be one that we printed.
    pub fn assert_script(&mut self, script: &str) {
        self.change(|context, solver| {
            let script = c_string(script)?;
            z3!(context, Z3_solver_from_string(solver, script.as_ptr()))
        });
    }

    /// Drops every assertion.
    pub fn reset(&mut self) {
        self.change(|context, solver| z3!(context, Z3_solver_reset(solver)));
    }

    pub fn push(&mut self) {
        self.change(|context, solver| z3!(context, Z3_solver_push(solver)));
    }

    pub fn pop(&mut self) {
        self.change(|context, solver| z3!(context, Z3_solver_pop(solver, 1)));
    }

    pub fn check(&mut self, budget: &Budget) -> Answer {
        self.assumptions.clear();
        self.run(&[], budget)
    }

    pub fn check_assuming(&mut self, pool: &Pool, assumptions: &[Term], budget: &Budget) -> Answer {
        match self.context.asts(pool, assumptions) {
            Ok(asts) => {
                self.assumptions = assumptions.iter().copied().zip(asts.clone()).collect();
                self.run(&pointers(&asts), budget)
            }
            Err(error) => Answer::Unknown(error.0),
        }
    }

    pub(crate) fn run(&mut self, assumptions: &[Z3_ast], budget: &Budget) -> Answer {
        if budget.is_spent() {
            return Answer::Unknown(OUT_OF_TIME.into());
        }
        budget.count_calls(1);
        let answer = self.call(|context, solver| {
            let target = watchdog::Target { context: context.raw(), solver: Some(solver) };
            let (count, all) = (assumptions.len() as u32, assumptions.as_ptr());
            let check = || z3!(context, Z3_solver_check_assumptions(solver, count, all));
            Ok(match watchdog::guard(target, budget, check)? {
                Z3_L_TRUE => Answer::Sat,
                Z3_L_FALSE => Answer::Unsat,
                _ => Answer::Unknown(copied(z3!(context, Z3_solver_get_reason_unknown(solver))?)),
            })
        });
        match answer {
            Ok(answer @ (Answer::Sat | Answer::Unsat)) => answer,
            _ if budget.is_spent() => Answer::Unknown(OUT_OF_TIME.into()),
            Ok(Answer::Unknown(reason))
                if self.accepts_candidates
                    && reason.contains("quantifiers")
                    && self.model().is_some() =>
            {
                Answer::Sat
            }
            Ok(Answer::Unknown(reason)) | Err(Error(reason)) => {
                Answer::Unknown(format!("Z3 gave up: {reason}"))
            }
        }
    }

    /// After `sat`.
    pub fn model(&self) -> Option<SolverModel> {
        let solver = self.state.as_ref().ok()?.raw();
        let model = make!(self.context, Z3_solver_get_model(solver)).ok()?;
        Some(SolverModel::new(self.context.clone(), model))
    }

    /// After `sat`: as much of the model as evaluating these terms needs.
    pub fn model_of(&self, pool: &Pool, terms: &[Term]) -> Option<Model> {
        Some(self.model()?.record(pool, terms))
    }

    /// After `unsat`: assumptions that suffice for it, in the order given.
    pub fn core(&self) -> Vec<Term> {
        let context = &self.context;
        let core = self.state.clone().and_then(|solver| {
            context.elements(&make!(context, Z3_solver_get_unsat_core(solver.raw()))?)
        });
        let members: Option<FxHashSet<Z3_ast>> =
            core.as_ref().ok().map(|core| pointers(core).into_iter().collect());
        let is_member =
            |ast: &Ast| members.as_ref().is_none_or(|members| members.contains(&ast.raw()));
        self.assumptions.iter().filter(|(_, ast)| is_member(ast)).map(|&(term, _)| term).collect()
    }
}
