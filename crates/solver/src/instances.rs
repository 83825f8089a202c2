//! Counts the instances of each quantifier.
//!
//! Z3's own profile goes to standard error. Its log of clauses can be read in the process, and
//! gives each instance the hint `(inst QUANTIFIER ...)`.

use std::cell::RefCell;
use std::ffi::{c_uint, c_void};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use z3_sys::*;

use crate::context::{Ast, Result, z3};
use crate::{Context, Solver};

/// Must outlive the solver that it watches.
pub(crate) struct Instances(Rc<RefCell<Tally>>);

struct Tally {
    context: Context,
    counts: FxHashMap<String, u64>,
    /// An instance may become several clauses in a row, which share their hint.
    last_hint: Option<Ast>,
}

unsafe extern "C" {
    /// Declared here because a hint may be null.
    fn Z3_solver_register_on_clause(
        context: Z3_context,
        solver: Z3_solver,
        state: *const c_void,
        callback: extern "C" fn(*const c_void, Option<Z3_ast>, c_uint, *const c_uint, *mut c_void),
    );
}

impl Instances {
    pub fn watch(solver: &mut Solver) -> Result<Instances> {
        let context = solver.context().clone();
        let tally = Tally { context, counts: FxHashMap::default(), last_hint: None };
        let tally = Rc::new(RefCell::new(tally));
        let state = Rc::as_ptr(&tally).cast();
        solver.call(|context, solver| {
            z3!(context, Z3_solver_register_on_clause(solver, state, on_clause))
        })?;
        Ok(Instances(tally))
    }

    pub fn take(&self) -> Vec<(String, u64)> {
        let mut counts: Vec<_> = self.0.borrow_mut().counts.drain().collect();
        counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        counts
    }
}

extern "C" fn on_clause(
    state: *const c_void,
    hint: Option<Z3_ast>,
    _: c_uint,
    _: *const c_uint,
    _: *mut c_void,
) {
    // SAFETY: `watch` gave this pointer, the tally outlives the solver, and Z3 calls back on the
    // solver's own thread.
    let tally = unsafe { &*state.cast::<RefCell<Tally>>() };
    let _ = tally.borrow_mut().add(hint);
}

impl Tally {
    fn add(&mut self, hint: Option<Z3_ast>) -> Result<()> {
        let context = &self.context;
        if self.last_hint.as_ref().map(Ast::raw) == hint {
            return Ok(());
        }
        let hint = context.hold(hint)?;
        let Some(step) = context.as_application(&hint)? else { return Ok(()) };
        let rule = context.name(z3!(context, Z3_get_decl_name(step.declaration.raw()))?)?;
        if let Some(quantifier) = step.operands.first().filter(|_| rule == "inst") {
            let name = context.name(z3!(context, Z3_get_quantifier_id(quantifier.raw()))?)?;
            *self.counts.entry(name).or_default() += 1;
            self.last_hint = Some(hint);
        }
        Ok(())
    }
}
