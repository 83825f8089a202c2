//! Checks a derivation by evaluation. No solver takes part.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Interpretation, Model, Op, Pool, Sort, Value};

use entail_systems::{Application, Derivation, HornSystem, Inference, Leap, LongDerivation};

use crate::Checked;

/// A predicate's arguments, as an inference derives them. A query derives none.
pub type Tuple = Vec<Value>;

/// Gives values to constants alone, so that no step can rest on a division by zero.
pub(crate) struct Constants<'m>(pub &'m Model);

impl Interpretation for Constants<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        matches!(op, Op::Apply(_)).then(|| self.0.value(pool, op, operands, sort))?
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derived {
    pub derivation: Derivation,
    /// What each inference derives.
    pub tuples: Vec<Tuple>,
    /// The inferences that stand for many rounds.
    pub leaps: BTreeMap<usize, Leap>,
}

/// Accepted if each inference follows from its clause, and the last one is a query.
pub fn derivation(
    pool: &Pool,
    system: &HornSystem,
    derivation: Derivation,
) -> Result<Checked<Derived>, String> {
    evaluated(pool, system, LongDerivation { derivation, leaps: BTreeMap::new() })
        .map(Checked::bare)
}

/// Checks all but how a leap follows from its premise.
pub(crate) fn evaluated(
    pool: &Pool,
    system: &HornSystem,
    LongDerivation { derivation, leaps }: LongDerivation,
) -> Result<Derived, String> {
    let mut tuples = Vec::new();
    for (step, inference) in derivation.0.iter().enumerate() {
        let premises = if leaps.contains_key(&step) { &[][..] } else { &inference.premises };
        let tuple = conclusion(pool, system, &derivation, (inference, premises), &tuples);
        tuples.push(tuple.map_err(|why| format!("step {} {why}", step + 1))?);
    }
    match derivation.0.last().map(|last| &system.clauses[last.clause].head) {
        Some(None) => Ok(Derived { derivation, tuples, leaps }),
        _ => Err("the derivation does not end in a query".into()),
    }
}

fn conclusion(
    pool: &Pool,
    system: &HornSystem,
    derivation: &Derivation,
    (inference, premises): (&Inference, &[usize]),
    derived: &[Tuple],
) -> Result<Tuple, &'static str> {
    const OPEN: &str = "rests on a division by zero, a selector on the wrong constructor, or another term without a known value";
    let clause = system.clauses.get(inference.clause).ok_or("uses no clause of the system")?;
    if inference.premises.len() != clause.body.len() {
        return Err("has the wrong number of premises");
    }
    let mut evaluator = Evaluator::new(Constants(&inference.values));
    if !evaluator.truth(pool, clause.constraint).ok_or(OPEN)? {
        return Err("breaks its clause's constraint");
    }
    let mut tuple = |application: &Application| -> Result<Tuple, &'static str> {
        let value = |&argument| evaluator.value(pool, argument).cloned().ok_or(OPEN);
        application.arguments.iter().map(value).collect()
    };
    for (application, &premise) in clause.body.iter().zip(premises) {
        let known = derived.get(premise).ok_or("uses a premise that comes after it")?;
        let head = system.clauses[derivation.0[premise].clause].head.as_ref();
        if head.map(|head| head.predicate) != Some(application.predicate)
            || *known != tuple(application)?
        {
            return Err("needs a fact that its premise does not derive");
        }
    }
    clause.head.as_ref().map_or(Ok(Vec::new()), tuple)
}
