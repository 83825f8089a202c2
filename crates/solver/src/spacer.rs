//! Z3's own solver for Horn clauses. Its answers are proposals: none is trusted.

use entail_logic::{Evaluator, Model, Pool, Sort, Symbol, Term, Value};
use rustc_hash::FxHashMap;
use z3_sys::*;

use crate::context::{Ast, Counted, Error, Result, copied, make, z3};
use crate::solver::OUT_OF_TIME;
use crate::{Budget, Context};

/// These change the predicates, and Z3 does not always carry its witnesses back through them.
const TRANSFORMATIONS: [&str; 5] = [
    "xform.slice",
    "xform.inline_linear",
    "xform.inline_eager",
    "xform.subsumption_checker",
    "xform.compress_unbound",
];

pub enum SpacerAnswer {
    /// Formulas that each define one relation.
    Unreachable(Vec<Term>),
    /// The goal's fact is the last.
    Reachable(Vec<DerivedFact>),
}

pub struct DerivedFact {
    pub relation: Symbol,
    /// `None` for an array, and for what else has no literal.
    pub values: Vec<Option<Value>>,
    /// Earlier facts, in no particular order.
    pub premises: Vec<usize>,
}

impl Context {
    /// Whether the rules, which are closed implications, derive `goal`, a relation of no arguments.
    pub fn spacer(
        &self,
        pool: &mut Pool,
        relations: &[Symbol],
        rules: &[Term],
        goal: Symbol,
        (seed, is_guided): (u32, bool),
        budget: &Budget,
    ) -> Result<SpacerAnswer> {
        let held = self.fixedpoint(seed, is_guided)?;
        let engine = held.raw();
        for &relation in relations.iter().chain([&goal]) {
            let relation = self.declaration(pool, relation)?;
            z3!(self, Z3_fixedpoint_register_relation(engine, relation.raw()))?;
        }
        for (number, rule) in self.asts(pool, rules)?.iter().enumerate() {
            let name = self.symbol(&format!("rule{number}"))?;
            z3!(self, Z3_fixedpoint_add_rule(engine, rule.raw(), Some(name)))?;
        }
        let goals = [self.declaration(pool, goal)?.raw()];
        budget.count_calls(1);
        let answer = self.interruptible(budget, || {
            let verdict = z3!(self, Z3_fixedpoint_query_relations(engine, 1, goals.as_ptr()))?;
            if verdict == Z3_L_UNDEF {
                return Err(Error(copied(z3!(self, Z3_fixedpoint_get_reason_unknown(engine))?)));
            }
            Ok((verdict, make!(self, Z3_fixedpoint_get_answer(engine))?))
        });
        match answer {
            Ok((Z3_L_TRUE, proof)) => self.derived_facts(pool, &proof).map(SpacerAnswer::Reachable),
            Ok((_, model)) => {
                let parts = match self.as_application(&model)? {
                    Some(all) if all.kind == DeclKind::And => all.operands,
                    _ => vec![model],
                };
                // Those that fail are about relations that Z3 made up.
                let ours = parts.iter().filter_map(|part| self.term(pool, part).ok());
                Ok(SpacerAnswer::Unreachable(ours.collect()))
            }
            Err(_) if budget.is_spent() => Err(Error(OUT_OF_TIME.into())),
            Err(Error(reason)) => {
                Err(Error(format!("Spacer gave up: {}", reason.lines().next().unwrap_or_default())))
            }
        }
    }

    fn fixedpoint(&self, seed: u32, is_guided: bool) -> Result<Counted<_Z3_fixedpoint>> {
        let (engine, held) = (make!(self, Z3_mk_fixedpoint())?, make!(self, Z3_mk_params())?);
        let (name, value, parameters) =
            (self.symbol("engine")?, self.symbol("spacer")?, held.raw());
        z3!(self, Z3_params_set_symbol(parameters, name, value))?;
        let name = self.symbol("spacer.random_seed")?;
        z3!(self, Z3_params_set_uint(parameters, name, seed))?;
        let name = self.symbol("spacer.global")?;
        z3!(self, Z3_params_set_bool(parameters, name, is_guided))?;
        for name in TRANSFORMATIONS.into_iter().chain(["ctrl_c"]) {
            let name = self.symbol(name)?;
            z3!(self, Z3_params_set_bool(parameters, name, false))?;
        }
        z3!(self, Z3_fixedpoint_set_params(engine.raw(), parameters))?;
        Ok(engine)
    }

    /// The operands of a step of the proof are the proofs of its premises, then its conclusion.
    fn derived_facts(&self, pool: &mut Pool, proof: &Ast) -> Result<Vec<DerivedFact>> {
        let (mut facts, mut pending) = (Vec::new(), vec![proof.clone()]);
        // For each step, the facts of ours that it concludes or passes on.
        let mut yields: FxHashMap<Z3_ast, Vec<usize>> = FxHashMap::default();
        while let Some(step) = pending.pop() {
            if yields.contains_key(&step.raw()) {
                continue;
            }
            let mut operands = self.as_application(&step)?.map_or(Vec::new(), |s| s.operands);
            let conclusion = operands.pop().ok_or(Error("Spacer gave no refutation".into()))?;
            let known = operands.iter().map(|premise| yields.get(&premise.raw()).cloned());
            let Some(premises) = known.collect::<Option<Vec<_>>>() else {
                pending.push(step);
                pending.extend(operands);
                continue;
            };
            let mut premises = premises.concat();
            if let Some(atom) = self.as_application(&conclusion)?
                && let Some(&relation) =
                    self.translation.borrow().symbols.get(&atom.declaration.raw())
            {
                let value = |argument: &Ast| {
                    let term = self.term(pool, argument).ok()?;
                    let is_array = matches!(pool.sort(term), Sort::Array(_));
                    Evaluator::new(Model::default())
                        .value(pool, term)
                        .filter(|_| !is_array)
                        .cloned()
                };
                let values = atom.operands.iter().map(value).collect();
                let premises = std::mem::replace(&mut premises, vec![facts.len()]);
                facts.push(DerivedFact { relation, values, premises });
            }
            yields.insert(step.raw(), premises);
        }
        Ok(facts)
    }
}
