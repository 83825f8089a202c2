//! Evaluation of terms under a model. It shares no code with any solver, so it can check one.

mod bit_vectors;
mod cases;
mod floats;
mod interval;
mod lists;
mod model;
mod numbers;
mod regex;

use std::collections::BTreeSet;

pub use cases::{Cases, Estimate, Scope, Workspace};
pub use interval::Interval;
pub use model::{Interpretation, Model, Recorder, point_text};

use crate::{ArrayValue, Op, Pool, Sort, Term, TermMap, TextOp, Value};

/// Quantifiers are decided by trying every value, up to this many in all.
const ENUMERATED_CASES: u64 = 1 << 16;
/// A case counts once more for each so many subterms that must be evaluated anew.
const TERMS_PER_CASE: usize = 16;

/// What SMT-LIB says of an operator on values.
enum Meaning {
    Value(Value),
    /// Left to the model, as division by zero is.
    Unspecified,
}

/// Remembers what it has computed, so many terms cost no more than their shared graph.
pub struct Evaluator<I> {
    interpretation: I,
    values: TermMap<Option<Value>>,
    cases_left: u64,
}

impl<I: Interpretation> Evaluator<I> {
    pub fn new(interpretation: I) -> Evaluator<I> {
        Evaluator { interpretation, values: TermMap::default(), cases_left: ENUMERATED_CASES }
    }

    pub fn interpretation(&self) -> &I {
        &self.interpretation
    }

    /// Values that were computed before a change stay as they are.
    pub fn interpretation_mut(&mut self) -> &mut I {
        &mut self.interpretation
    }

    pub fn into_interpretation(self) -> I {
        self.interpretation
    }

    pub fn truth(&mut self, pool: &Pool, term: Term) -> Option<bool> {
        self.value(pool, term)?.as_bool()
    }

    /// `None` where the value hangs on a quantifier over too many cases, on a number too large to
    /// compute, or on something that the interpretation does not know.
    pub fn value(&mut self, pool: &Pool, root: Term) -> Option<&Value> {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let waiting = pending.len();
            if !self.values.contains_key(&term) {
                if !pool.op(term).is_quantifier() {
                    pending.extend(
                        pool.args(term).iter().filter(|arg| !self.values.contains_key(arg)),
                    );
                }
                if pending.len() > waiting {
                    continue;
                }
                let value = self.step(pool, term);
                self.values.insert(term, value);
            }
            pending.pop();
        }
        self.values[&root].as_ref()
    }

    fn step(&mut self, pool: &Pool, term: Term) -> Option<Value> {
        let op = pool.op(term);
        if op.is_quantifier() {
            return self.enumerate(pool, term).map(Value::Bool);
        } else if let (Op::Text(TextOp::Matches), &[text, regex]) = (op, pool.args(term)) {
            let value = |term| self.values.get(&term)?.as_ref();
            return regex::matches(pool, value(text)?, regex, value).map(Value::Bool);
        }
        let operands = pool.args(term).iter().map(|arg| self.values[arg].as_ref());
        if let Some(value) =
            pool.value(term).cloned().or_else(|| short_circuit(op, operands.clone()))
        {
            return Some(value);
        }
        let operands: Vec<&Value> = operands.collect::<Option<_>>()?;
        match meaning(op, &operands, pool.sort(term))? {
            Meaning::Value(value) => Some(value),
            Meaning::Unspecified => {
                let value = self.interpretation.value(pool, op, &operands, pool.sort(term))?;
                let allowed =
                    value.sort() == *pool.sort(term) && floats::allows(op, &operands, &value);
                allowed.then_some(value)
            }
        }
    }

    fn enumerate(&mut self, pool: &Pool, quantifier: Term) -> Option<bool> {
        let (&body, variables) = pool.args(quantifier).split_last()?;
        let decisive = pool.op(quantifier) == Op::Exists;
        let cases =
            variables.iter().try_fold(1u64, |n, &v| n.checked_mul(pool.sort(v).cardinality()?))?;
        self.cases_left = self.cases_left.checked_sub(cases)?;

        let dependent = pool.postorder_where(pool.args(quantifier), |term| {
            let loose = pool.loose_variables(term);
            variables.iter().any(|&v| pool.as_variable(v).is_some_and(|s| loose.contains(&s)))
        });
        let surcharge = cases * (dependent.len() / TERMS_PER_CASE) as u64;
        self.cases_left = self.cases_left.checked_sub(surcharge)?;
        let domains = variables.iter().map(|&v| Value::all_of(pool.sort(v), cases));
        let domains: Vec<Vec<Value>> = domains.collect::<Option<_>>()?;
        // The same variables may be bound further out as well.
        let shadowed: Vec<_> =
            dependent.iter().filter_map(|t| self.values.remove_entry(t)).collect();
        let mut verdict = Some(!decisive);
        for mut case in 0..cases as usize {
            for (&variable, domain) in variables.iter().zip(&domains) {
                self.values.insert(variable, Some(domain[case % domain.len()].clone()));
                case /= domain.len();
            }
            let truth = self.truth(pool, body);
            dependent.iter().for_each(|term| drop(self.values.remove(term)));
            if truth != Some(!decisive) {
                verdict = truth;
            }
            if truth == Some(decisive) {
                break;
            }
        }
        self.values.extend(shadowed);
        verdict
    }
}

/// The value of a connective that the known operands already decide.
fn short_circuit<'a>(
    op: Op,
    mut operands: impl Iterator<Item = Option<&'a Value>>,
) -> Option<Value> {
    let is = |operand: Option<&Value>, truth| operand == Some(&Value::Bool(truth));
    match op {
        Op::Pattern | Op::NoPattern => operands.next()?.cloned(),
        Op::And => operands.any(|v| is(v, false)).then_some(Value::Bool(false)),
        Op::Or => operands.any(|v| is(v, true)).then_some(Value::Bool(true)),
        Op::Implies => {
            (is(operands.next()?, false) || is(operands.next()?, true)).then_some(Value::Bool(true))
        }
        Op::Ite => {
            let skipped = usize::from(!operands.next()??.as_bool()?);
            operands.nth(skipped)?.cloned()
        }
        _ => None,
    }
}

/// The value of an operator on values, where SMT-LIB fixes it. `sort` is the result's.
pub fn apply_to_values(op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
    match meaning(op, operands, sort)? {
        Meaning::Value(value) => Some(value),
        Meaning::Unspecified => None,
    }
}

fn meaning(op: Op, operands: &[&Value], sort: &Sort) -> Option<Meaning> {
    let trues = || operands.iter().filter(|value| value.as_bool() == Some(true)).count();
    let value = match (op, operands) {
        (Op::Apply(_), _) => return (*sort != Sort::Regex).then_some(Meaning::Unspecified),
        (Op::Not, _) => Value::Bool(trues() == 0),
        (Op::And, _) => Value::Bool(trues() == operands.len()),
        (Op::Or, _) => Value::Bool(trues() > 0),
        (Op::Xor, _) => Value::Bool(trues() % 2 == 1),
        (Op::Implies, [a, b]) => Value::Bool(!a.as_bool()? || b.as_bool()?),
        (Op::Eq, [a, b]) => Value::Bool(a == b),
        (Op::Distinct, _) => Value::Bool(BTreeSet::from_iter(operands).len() == operands.len()),
        (Op::Ite, &[condition, a, b]) => if condition.as_bool()? { a } else { b }.clone(),
        (Op::Select, [Value::Array(array), index]) => array.select(index).clone(),
        (Op::Store, &[Value::Array(array), index, element]) => {
            ArrayValue::clone(array).store(index.clone(), element.clone())?.into()
        }
        (Op::ConstArray(_), &[element]) => {
            let Sort::Array(parts) = sort else { return None };
            ArrayValue::constant(parts.0.clone(), element.clone()).into()
        }
        (Op::Construct(_, at), _) => {
            Value::data(sort.datatype()?, at, operands.iter().copied().cloned().collect())?
        }
        (Op::Is(at), [Value::Data(data)]) => Value::Bool(data.constructor() == at),
        (Op::Field(at, field), [Value::Data(data)]) if data.constructor() == at => {
            data.fields().get(field as usize)?.clone()
        }
        (Op::Field(..), _) => return Some(Meaning::Unspecified),
        (Op::String(_) | Op::Text(_) | Op::Sequence(_) | Op::Unit | Op::Nth, _) => {
            return lists::meaning(op, operands, sort);
        }
        (Op::Pattern | Op::NoPattern, [body, ..]) => Value::clone(body),
        (Op::Float(op), _) => return floats::meaning(op, operands, sort),
        (_, [Value::Bits(_), ..]) => bit_vectors::value(op, operands)?,
        _ => return numbers::meaning(op, operands),
    };
    Some(Meaning::Value(value))
}
