//! Holds recorded values and formulas against the input's terms.

use entail_api::ModelValues;
use entail_logic::smtlib::{Syntax, operator_text, read_value};
use entail_logic::{Evaluator, Interpretation, Op, Pool, Sort, Term, TermMap, Value};
use entail_solver::Decision;

use super::{Checked, Doubt, Examiner};

/// Values as results print them. A symbol that is not named has its sort's default.
struct Printed<'v>(&'v ModelValues);

impl Interpretation for Printed<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let text = match op {
            Op::Apply(symbol) => self.0.get(pool.name(symbol)),
            _ => {
                let operands: String = operands.iter().map(|value| format!(" {value}")).collect();
                return read_value(self.0.get(&format!("({}{operands})", operator_text(op)))?)
                    .filter(|value| value.sort() == *sort);
            }
        };
        let value = match text {
            None => Value::default_of(sort),
            Some(text) if operands.is_empty() => read_value(text)?,
            Some(lambda) => applied(lambda, operands)?,
        };
        (value.sort() == *sort).then_some(value)
    }
}

fn applied(lambda: &str, operands: &[&Value]) -> Option<Value> {
    let syntax = Syntax::parse(lambda).ok()?;
    let [_, parameters, body] = syntax.top_level().next()?.items()[..] else { return None };
    let mut bindings = String::new();
    for (parameter, value) in parameters.children().zip(operands) {
        bindings += &format!("({} {value})", parameter.children().next()?.text());
    }
    read_value(&format!("(let ({bindings}) {})", body.text()))
}

impl Examiner {
    /// Whether the values make the formula true.
    pub(super) fn model(&mut self, formula: Term, values: Option<&ModelValues>) -> Checked {
        let values = values.ok_or_else(|| Doubt::refuted("the values are missing"))?;
        let wrong = || Doubt::refuted("its values do not do what the result says");
        match Evaluator::new(Printed(values)).truth(&self.pool, formula) {
            Some(true) => return Ok("its values were evaluated on the input"),
            Some(false) => return Err(wrong()),
            None => {}
        }
        // Quantifiers, irrational numbers and declared sorts are beyond the evaluator.
        let mut literals = TermMap::default();
        for constant in self.pool.constants(&[formula]) {
            let (op, sort) = (self.pool.op(constant), self.pool.sort(constant).clone());
            match Printed(values).value(&self.pool, op, &[], &sort) {
                Some(value) if is_plain(&sort) => {
                    literals.insert(constant, self.pool.literal(value));
                }
                None if is_plain(&sort) && sort != Sort::Real => return Err(wrong()),
                _ => {}
            }
        }
        let instance = self.pool.substitute(formula, &mut literals);
        match self.context.decide(&self.pool, instance, &self.budget.share(0.5)) {
            Decision::Satisfied(_) => Ok("its plain values were put in, and Z3 found the others"),
            Decision::Unsatisfiable => Err(wrong()),
            Decision::Unknown(why) => Err(Doubt::Open(why)),
        }
    }

    /// `otherwise` says what a countermodel means.
    pub(crate) fn prove(&mut self, claim: Term, otherwise: &str) -> Result<(), Doubt> {
        let negation = self.pool.not(claim);
        match self.context.decide(&self.pool, negation, &self.budget.share(0.5)) {
            Decision::Unsatisfiable => Ok(()),
            Decision::Satisfied(_) => Err(Doubt::refuted(otherwise)),
            Decision::Unknown(why) => Err(Doubt::Open(why)),
        }
    }
}

fn is_plain(sort: &Sort) -> bool {
    matches!(sort, Sort::Bool | Sort::Int | Sort::Real | Sort::BitVec(_) | Sort::Float(_))
}
