//! Values that make a formula true: from a solver's model, or as a result prints them.

use std::collections::BTreeMap;

use entail_logic::smtlib::{Syntax, read_value_in};
use entail_logic::{
    Evaluator, Interpretation, Model, Op, Pool, Sort, Term, TermMap, Value, point_text,
};
use entail_solver::{Answer, Budget, Context, SolverModel};

use crate::{Checked, Unproved};

/// Each symbol's value in SMT-LIB.
type Values = BTreeMap<String, String>;

pub enum Decision {
    Satisfied(Checked<Assignment>),
    /// Z3's word, which is no evidence yet.
    Unsatisfiable,
    Unknown(String),
}

pub struct Assignment {
    pub values: Values,
    /// Present if our own evaluator confirmed the values; otherwise Z3's did.
    pub model: Option<Model>,
}

/// Asks Z3 for a model, and checks the one that it gives.
pub fn decide(context: &Context, pool: &Pool, formula: Term, budget: &Budget) -> Decision {
    let mut solver = context.solver();
    solver.assert(pool, formula);
    match solver.check(budget) {
        Answer::Unsat => Decision::Unsatisfiable,
        Answer::Unknown(reason) => Decision::Unknown(reason),
        Answer::Sat => match solver
            .model()
            .and_then(|mut it| satisfying(&mut it, pool, formula, budget))
        {
            Some(assignment) => Decision::Satisfied(assignment),
            None => Decision::Unknown("Z3 found a model, but evaluation did not confirm it".into()),
        },
    }
}

/// The model, if it makes the formula true.
pub fn satisfying(
    found: &mut SolverModel,
    pool: &Pool,
    formula: Term,
    budget: &Budget,
) -> Option<Checked<Assignment>> {
    let (symbols, model) = (pool.symbols(&[formula]), found.record(pool, &[formula]));
    if Evaluator::new(&model).truth(pool, formula) == Some(true) {
        let values = model.describe(pool, &symbols);
        return Some(Checked::bare(Assignment { values, model: Some(model) }));
    }
    let is_beyond_us = Evaluator::new(&mut *found).truth(pool, formula).is_none();
    (is_beyond_us && found.satisfies(pool, formula, budget).ok()?).then_some(())?;
    Some(Checked::bare(Assignment { values: found.describe(pool, &symbols).ok()?, model: None }))
}

/// Whether recorded values make the formula true. Gives how that was found, in words.
pub fn printed_values(
    context: &Context,
    pool: &mut Pool,
    formula: Term,
    values: &Values,
    budget: &Budget,
) -> Result<Checked<&'static str>, Unproved> {
    let wrong = || Unproved::Refuted("The values make the formula true.".into());
    match Evaluator::new(Printed(values)).truth(pool, formula) {
        Some(true) => return Ok(Checked::bare("its values were evaluated on the input")),
        Some(false) => return Err(wrong()),
        None => {}
    }
    // Quantifiers, irrational numbers and declared sorts are beyond the evaluator.
    let mut literals = TermMap::default();
    for constant in pool.constants(&[formula]) {
        let (op, sort) = (pool.op(constant), pool.sort(constant).clone());
        match Printed(values).value(pool, op, &[], &sort) {
            Some(value) if sort.has_literals() => {
                _ = literals.insert(constant, pool.literal(value))
            }
            None if sort.has_literals() && !Sort::parts([&sort]).contains(&&Sort::Real) => {
                return Err(wrong());
            }
            _ => {}
        }
    }
    let instance = pool.substitute(formula, &mut literals);
    match decide(context, pool, instance, budget) {
        Decision::Satisfied(_) => {
            Ok(Checked::bare("its plain values were put in, and Z3 found the others"))
        }
        Decision::Unsatisfiable => Err(wrong()),
        Decision::Unknown(why) => Err(Unproved::Unknown(why)),
    }
}

/// Values as results print them. A symbol that is not named has its sort's default.
struct Printed<'v>(&'v Values);

impl Interpretation for Printed<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let text = match op {
            Op::Apply(symbol) => self.0.get(pool.name(symbol)),
            _ => {
                return read_value_in(pool, self.0.get(&point_text(op, operands))?)
                    .filter(|value| value.sort() == *sort);
            }
        };
        let value = match text {
            None => Value::default_of(sort),
            Some(text) if operands.is_empty() => read_value_in(pool, text)?,
            Some(lambda) => applied(pool, lambda, operands)?,
        };
        (value.sort() == *sort).then_some(value)
    }
}

fn applied(pool: &Pool, lambda: &str, operands: &[&Value]) -> Option<Value> {
    let syntax = Syntax::parse(lambda).ok()?;
    let [_, parameters, body] = syntax.top_level().next()?.items()[..] else { return None };
    let mut bindings = String::new();
    for (parameter, value) in parameters.children().zip(operands) {
        bindings += &format!("({} {value})", parameter.children().next()?.text());
    }
    read_value_in(pool, &format!("(let ({bindings}) {})", body.text()))
}
